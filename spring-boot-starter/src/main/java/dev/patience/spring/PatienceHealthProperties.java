package dev.patience.spring;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** How long the health endpoint waits for databases. */
@ConfigurationProperties("patience.health")
public class PatienceHealthProperties {
  private static final String DEFAULT_BUDGET = "2s";

  /** Time after which a database that has not answered is down, with a unit. */
  private String budget = DEFAULT_BUDGET;

  public String getBudget() {
    return budget;
  }

  public void setBudget(String budget) {
    this.budget = Durations.checked("patience.health.budget", budget);
  }

  Duration duration() {
    return Durations.of(budget.isEmpty() ? DEFAULT_BUDGET : budget).orElseThrow();
  }
}
