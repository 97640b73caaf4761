package dev.patience.micrometer;

import dev.patience.Deadline;
import dev.patience.GaveUp;
import dev.patience.Listener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A listener that keeps Micrometer meters. Give one instance to every builder, and bind it to a
 * registry. Events before that are not counted.
 *
 * <p>Every tag is bounded: after 100 names, further ones count as {@code other}.
 */
public final class PatienceMetrics implements Listener, MeterBinder {
  private static final int MOST_NAMES = 100;

  private final CompositeMeterRegistry registries = new CompositeMeterRegistry();
  private final Map<String, SourceMeters> byName = new ConcurrentHashMap<>();

  /** Starts bound to no registry. */
  public PatienceMetrics() {}

  @Override
  public void bindTo(MeterRegistry registry) {
    registries.add(registry);
  }

  @Override
  public void attemptEnded(String name, int attempt, Outcome outcome, Duration took) {
    of(name).attempts(outcome).record(took);
  }

  @Override
  public void retrying(String name, int nextAttempt, Duration wait) {
    of(name).retries.increment();
  }

  @Override
  public void succeeded(String name, Duration took, Deadline deadline) {
    of(name).calls(Outcome.SUCCEEDED).record(took);
    recordTimeLeft(name, deadline);
  }

  @Override
  public void gaveUp(String name, GaveUp why, Duration took, Deadline deadline) {
    of(name).calls(why.reason()).record(took);
    recordTimeLeft(name, deadline);
  }

  @Override
  public void lateResult(String name) {
    of(name).lateResults.increment();
  }

  @Override
  public void cancelled(String name, Work work) {
    of(name).cancels(work).increment();
  }

  @Override
  public void connected(String name, Duration took, boolean first) {
    of(name).connects(first).record(took);
  }

  @Override
  public void healthChanged(String name, boolean up) {
    of(name).setHealth(up);
  }

  @Override
  public void wouldHaveCut(String name, Duration overrun) {
    of(name).overruns().record(overrun);
  }

  private void recordTimeLeft(String name, Deadline deadline) {
    if (deadline.isBounded()) {
      of(name).timeLeft.record(deadline.remaining());
    }
  }

  private SourceMeters of(String name) {
    SourceMeters known = byName.get(name);
    return known != null ? known : admit(name);
  }

  private synchronized SourceMeters admit(String name) {
    return byName.computeIfAbsent(
        byName.size() < MOST_NAMES || byName.containsKey(name) ? name : "other",
        tag -> new SourceMeters(registries, tag));
  }
}
