package dev.patience.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** How DataSource beans are bounded. */
@ConfigurationProperties("patience.datasource")
public class PatienceDataSourceProperties {
  /** YAML turns a bare {@code off} into {@code false}. */
  private static final Pattern OFF = Pattern.compile("(?i)off|false|no|none");

  /** Whether the database pauses when idle, so that connecting keeps trying for 60s. */
  private boolean serverless;

  /** Longest time for connecting, with a unit. By default 15s, or 60s if serverless. */
  private String limit = "";

  /** Longest time between probes that keep a connection alive, with a unit. Off by default. */
  private String keepWarm = "";

  /** Names of DataSource beans to leave as they are. */
  private List<String> exclude = new ArrayList<>();

  public boolean isServerless() {
    return serverless;
  }

  public void setServerless(Boolean serverless) {
    this.serverless = serverless;
  }

  public String getLimit() {
    return limit;
  }

  public void setLimit(String limit) {
    this.limit = Durations.checked("patience.datasource.limit", limit);
  }

  public String getKeepWarm() {
    return keepWarm;
  }

  public void setKeepWarm(String keepWarm) {
    this.keepWarm =
        OFF.matcher(keepWarm.strip()).matches()
            ? ""
            : Durations.checked("patience.datasource.keep-warm", keepWarm);
  }

  public List<String> getExclude() {
    return exclude;
  }

  public void setExclude(List<String> exclude) {
    this.exclude = exclude.stream().map(String::strip).collect(Collectors.toList());
  }
}
