package dev.patience.spring;

import org.springframework.boot.context.properties.ConfigurationProperties;

/** The comparison of worst cases with the caller's patience, at start-up. */
@ConfigurationProperties("patience.audit")
public class PatienceAuditProperties {
  /** Time after which the caller leaves, with a unit. By default the server's budget. */
  private String callerWaits = "";

  /** Whether start-up fails unless everything fits. */
  private boolean fail;

  public String getCallerWaits() {
    return callerWaits;
  }

  public void setCallerWaits(String callerWaits) {
    this.callerWaits = Durations.checked("patience.audit.caller-waits", callerWaits);
  }

  public boolean isFail() {
    return fail;
  }

  public void setFail(Boolean fail) {
    this.fail = fail;
  }
}
