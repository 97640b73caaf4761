package dev.patience.spring;

import dev.patience.http.ServerPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** What deadline each request gets. */
@ConfigurationProperties("patience.server")
public class PatienceServerProperties implements InitializingBean {
  /** Time that each request gets, with a unit, as in 30s. */
  private String budget = "";

  /** Whether a caller's deadline header may shorten the budget. Never where strangers can call. */
  private boolean trustHeaders;

  /** Time kept for writing the answer, with a unit. By default a tenth, up to 50ms. */
  private String reserve = "";

  /** Other budgets, each for a path and all below it. */
  private List<PathBudget> paths = new ArrayList<>();

  /** Paths that have no budget, with all below them. */
  private List<String> noBudget = new ArrayList<>();

  public String getBudget() {
    return budget;
  }

  public void setBudget(String budget) {
    this.budget = Durations.checked("patience.server.budget", budget);
  }

  public boolean isTrustHeaders() {
    return trustHeaders;
  }

  public void setTrustHeaders(Boolean trustHeaders) {
    this.trustHeaders = trustHeaders;
  }

  public String getReserve() {
    return reserve;
  }

  public void setReserve(String reserve) {
    this.reserve = Durations.checkedOrZero("patience.server.reserve", reserve);
  }

  public List<PathBudget> getPaths() {
    return paths;
  }

  public void setPaths(List<PathBudget> paths) {
    this.paths = paths;
  }

  public List<String> getNoBudget() {
    return noBudget;
  }

  public void setNoBudget(List<String> noBudget) {
    this.noBudget = noBudget;
  }

  /** Refuses contradictions at start-up, even where there is no web server. */
  @Override
  public void afterPropertiesSet() {
    policy();
  }

  ServerPolicy policy() {
    ServerPolicy policy =
        Durations.of(budget).map(ServerPolicy::internal).orElseGet(ServerPolicy::internal);
    if (!trustHeaders) {
      policy =
          Durations.of(budget).map(ServerPolicy::edge).orElse(policy.trusting(request -> false));
    }
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < paths.size(); i++) {
      PathBudget entry = paths.get(i);
      policy =
          with(
              policy,
              "paths[" + i + "]",
              so -> so.budget(once(entry.path, seen), entry.required()));
    }
    for (String path : noBudget) {
      policy = with(policy, "no-budget", so -> so.noBudget(once(path, seen)));
    }
    return with(policy, "reserve", so -> Durations.of(reserve).map(so::reserve).orElse(so));
  }

  private static ServerPolicy with(
      ServerPolicy policy, String property, UnaryOperator<ServerPolicy> setting) {
    try {
      return setting.apply(policy);
    } catch (IllegalArgumentException wrong) {
      throw new IllegalArgumentException("patience.server." + property + ": " + wrong.getMessage());
    }
  }

  private static String once(String path, Set<String> seen) {
    if (!seen.add(path.strip().replaceAll("[/*]+$", ""))) {
      throw new IllegalArgumentException(path + " is listed twice in paths and no-budget");
    }
    return path;
  }

  /** The budget of one path. */
  public static class PathBudget {
    /** Path within the application, as in /reports. */
    private String path = "";

    /** Time that each request for it gets, with a unit. */
    private String budget = "";

    public String getPath() {
      return path;
    }

    public void setPath(String path) {
      this.path = path;
    }

    public String getBudget() {
      return budget;
    }

    public void setBudget(String budget) {
      this.budget = Durations.checked("patience.server.paths[].budget", budget);
    }

    private Duration required() {
      return Durations.of(budget)
          .orElseThrow(() -> new IllegalArgumentException("budget is missing"));
    }
  }
}
