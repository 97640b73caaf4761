package dev.patience.spring;

import org.springframework.boot.context.properties.ConfigurationProperties;

/** The settings under {@code patience}. */
@ConfigurationProperties("patience")
public class PatienceProperties {
  /** Whether Patience does anything at all. */
  private boolean enabled = true;

  /** Whether to cut and retry nothing, and only report what would have been cut. */
  private boolean observeOnly;

  public boolean isEnabled() {
    return enabled;
  }

  public void setEnabled(boolean enabled) {
    this.enabled = enabled;
  }

  public boolean isObserveOnly() {
    return observeOnly;
  }

  public void setObserveOnly(boolean observeOnly) {
    this.observeOnly = observeOnly;
  }
}
