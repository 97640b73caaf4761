package dev.patience;

import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a check at once and then at intervals, so that a rarely used dependency stays connected, and
 * trouble is noticed before a person meets it.
 *
 * <pre>{@code
 * KeepWarm warm = KeepWarm.builder("rates", rates::ping).every(Duration.ofSeconds(30)).start();
 * }</pre>
 *
 * <p>Each run of the check is a probe. It runs on a daemon thread, under a {@linkplain
 * Deadline#asProbe probe's deadline}, and the next one waits for it to end. Changes of health go to
 * the log and to {@link Listener#healthChanged}.
 */
public final class KeepWarm implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(KeepWarm.class);

  /** Lets a check that obeys its deadline end by itself, and say why. */
  private static final long GRACE = 500 * Nanos.MILLISECOND;

  private static final long LONGEST_WAIT_WHILE_DOWN = 30 * Nanos.SECOND;
  private static final long LOOK_EVERY = Nanos.SECOND;
  private static final double JITTER = 0.2;

  private final String name;
  private final Check check;
  private final long interval;
  private final long timeout;
  private final Listener listener;
  private final @Nullable BooleanSupplier cold;
  private final Clock clock = Deadline.current().clock;
  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

  // Guarded by this.
  private @Nullable Alarm pending;
  private @Nullable Probe running;
  private @Nullable Boolean up;
  private boolean closed;

  private KeepWarm(Builder settings) {
    this.name = settings.name;
    this.check = settings.check;
    this.interval = settings.interval;
    this.timeout = settings.timeout;
    this.listener = settings.listener;
    this.cold = settings.cold;
  }

  /** Starts from the defaults: a probe every minute, which may take 10 s. */
  public static Builder builder(String name, Check check) {
    return new Builder(name, check);
  }

  /** Stops probing, and interrupts a probe that is running. Nothing is reported afterwards. */
  @Override
  public synchronized void close() {
    closed = true;
    if (pending != null) {
      pending.cancel();
    }
    if (running != null) {
      running.interrupt();
    }
  }

  private void probe() {
    Probe probe = new Probe();
    if (begin(probe)) {
      end(probe, probe.runCheck());
    }
  }

  private synchronized boolean begin(Probe probe) {
    if (!closed) {
      running = probe;
      after(timeout + GRACE, () -> giveUpOn(probe));
    }
    return !closed;
  }

  private synchronized void giveUpOn(Probe probe) {
    if (running == probe) {
      probe.interrupt();
      report("its check gave no answer in " + Nanos.format(timeout));
    }
  }

  private synchronized void end(Probe probe, @Nullable Throwable failure) {
    running = null;
    Objects.requireNonNull(pending).cancel();
    if (probe.interrupted) {
      Thread.interrupted();
    } else {
      report(failure == null ? null : describe(failure));
    }
    boolean healthy = Boolean.TRUE.equals(up);
    long wait = healthy ? interval : Math.min(interval, LONGEST_WAIT_WHILE_DOWN);
    // Only ever shorter, since an interval is chosen to beat someone's idle timeout.
    long due = clock.nanoTime() + (long) (wait * (1 - JITTER * clock.random()));
    // What a probe does not warm would otherwise be probed at every look.
    await(due, healthy && cold != null && !isCold());
  }

  private void await(long due, boolean watching) {
    long left = due - clock.nanoTime();
    if (watching && left > LOOK_EVERY) {
      after(LOOK_EVERY, () -> look(due));
    } else {
      after(Math.max(1, left), this::probe);
    }
  }

  private void look(long due) {
    if (isCold()) {
      probe();
    } else {
      await(due, true);
    }
  }

  private boolean isCold() {
    try {
      return cold != null && cold.getAsBoolean();
    } catch (RuntimeException failure) {
      Guarded.report(failure);
      return false;
    }
  }

  private synchronized void after(long wait, Runnable action) {
    if (!closed) {
      TimerEntry alarm = TimerEntry.of(clock.nanoTime() + wait, action);
      pending = alarm;
      clock.arm(alarm);
    }
  }

  private void report(@Nullable String trouble) {
    Boolean was = up;
    boolean healthy = trouble == null;
    if (closed || (was != null && was == healthy)) {
      return;
    }
    up = healthy;
    if (!healthy) {
      log.warn("{} is down: {}", Text.oneLine(name), trouble);
    } else if (was != null) {
      log.info("{} is up again", Text.oneLine(name));
    }
    listener.healthChanged(name, healthy);
  }

  /** Others' messages may quote a URL or a password, so they go to the debug log only. */
  private String describe(Throwable failure) {
    log.debug("A probe of {} failed", Text.oneLine(name), failure);
    return GaveUp.find(failure)
        .map(GaveUp::getMessage)
        .orElse("its check threw " + failure.getClass().getName());
  }

  /** One run of the check, on the thread that made this. */
  private final class Probe {
    private final Thread thread = Thread.currentThread();
    /** Guarded by the KeepWarm. */
    private boolean interrupted;

    @Nullable Throwable runCheck() {
      Deadline deadline =
          Deadline.unboundedOn(clock).limitedTo(timeout, clock.nanoTime(), "the probe of " + name);
      ClassLoader before = thread.getContextClassLoader();
      thread.setContextClassLoader(loader);
      try (Deadline.Scope scope = ScopeStack.push(deadline.asProbe())) {
        check.run();
        return null;
      } catch (Throwable failure) {
        return failure;
      } finally {
        thread.setContextClassLoader(before);
      }
    }

    void interrupt() {
      interrupted = true;
      thread.interrupt();
    }
  }

  /** A cheap use of a dependency, through the same client as real calls. */
  @FunctionalInterface
  public interface Check {
    /** Returns if the dependency is up, and throws if it is down. */
    void run() throws Exception;
  }

  /** The settings. Each one refuses nonsense when it is set. */
  public static final class Builder {
    private final String name;
    private final Check check;
    private long interval = 60 * Nanos.SECOND;
    private long timeout = 10 * Nanos.SECOND;
    private Listener listener = Listener.all();
    private @Nullable BooleanSupplier cold;

    private Builder(String name, Check check) {
      this.name = Text.checkedName(name);
      this.check = Objects.requireNonNull(check, "check");
    }

    /** Sets the longest wait between probes. While they fail, it is 30 s at most. */
    public Builder every(Duration interval) {
      this.interval = Nanos.positive("interval", interval);
      return this;
    }

    /** Sets each probe's deadline. Half a second past it, the check is interrupted and is down. */
    public Builder timeout(Duration timeout) {
      this.timeout = Nanos.positive("timeout", timeout);
      return this;
    }

    /**
     * Probes early when this turns true after a good probe, as when a pool has dropped its last
     * connection. It is asked once a second, and must not block.
     */
    public Builder soonerWhen(BooleanSupplier cold) {
      this.cold = Objects.requireNonNull(cold, "cold");
      return this;
    }

    /** Adds a listener, which hears of the first result and of each change. */
    public Builder listener(Listener listener) {
      this.listener = Listener.all(this.listener, listener);
      return this;
    }

    /** Starts the first probe, and does not wait for it. */
    public KeepWarm start() {
      KeepWarm warm = new KeepWarm(this);
      warm.clock.execute(warm::probe);
      return warm;
    }
  }
}
