package dev.patience.micrometer;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.patience.Listener.Outcome;
import dev.patience.Listener.Work;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The meters of one name. They are kept here, since finding one in a registry allocates. */
final class SourceMeters {
  final Counter retries;
  final Counter lateResults;
  final Timer timeLeft;

  private final MeterRegistry registry;
  private final Tags tags;
  private final Map<Object, Timer> calls = new ConcurrentHashMap<>();
  private final Map<Object, Timer> attempts = new ConcurrentHashMap<>();
  private final Map<Object, Timer> connects = new ConcurrentHashMap<>();
  private volatile int health;

  SourceMeters(MeterRegistry registry, String name) {
    this.registry = registry;
    this.tags = Tags.of("name", name);
    this.retries = counter("patience.retries", "Attempts after the first", tags);
    this.lateResults = counter("patience.late.results", "Successes that came too late", tags);
    this.timeLeft =
        Timer.builder("patience.time.left")
            .description("What was left of the deadline when a call ended")
            .tags(tags)
            .serviceLevelObjectives(ofMillis(10), ofMillis(100), ofSeconds(1), ofSeconds(10))
            .register(registry);
  }

  Timer calls(Enum<?> outcome) {
    return timer(calls, "patience.calls", "Calls, retries included", "outcome", outcome);
  }

  Timer attempts(Outcome outcome) {
    return timer(attempts, "patience.attempts", "Single attempts", "outcome", outcome);
  }

  Timer connects(boolean first) {
    return timer(
        connects, "patience.connects", "Waits for a connection", "state", first ? "first" : "warm");
  }

  Timer overruns() {
    return Timer.builder("patience.would.have.cut")
        .description("How long work ran past a deadline that is only observed")
        .tags(tags)
        .register(registry);
  }

  Counter cancels(Work work) {
    return counter("patience.cancels", "Work stopped in flight", tags.and("work", tag(work)));
  }

  void setHealth(boolean up) {
    health = up ? 1 : 0;
    Gauge.builder("patience.health", () -> health)
        .description("1 while keep-warm's probes succeed, else 0")
        .tags(tags)
        .register(registry);
  }

  private Timer timer(Map<Object, Timer> kept, String name, String help, String key, Object value) {
    Timer timer = kept.get(value);
    if (timer == null) {
      timer =
          Timer.builder(name).description(help).tags(tags.and(key, tag(value))).register(registry);
      kept.put(value, timer);
    }
    return timer;
  }

  private Counter counter(String name, String help, Tags tags) {
    return Counter.builder(name).description(help).tags(tags).register(registry);
  }

  private static String tag(Object value) {
    return value.toString().toLowerCase(Locale.ROOT);
  }
}
