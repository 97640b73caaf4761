package dev.patience.spring;

import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The settings under {@code patience}. In all of these classes a switch is set as a {@code
 * Boolean}, since Boot then skips an empty value.
 */
@ConfigurationProperties("patience")
public class PatienceProperties {
  /** Whether Patience does anything at all. */
  private boolean enabled = true;

  /** Whether to cut and retry nothing, and only report what would have been cut. */
  private boolean observeOnly;

  public boolean isEnabled() {
    return enabled;
  }

  public void setEnabled(Boolean enabled) {
    this.enabled = enabled;
  }

  public boolean isObserveOnly() {
    return observeOnly;
  }

  public void setObserveOnly(Boolean observeOnly) {
    this.observeOnly = observeOnly;
  }
}
