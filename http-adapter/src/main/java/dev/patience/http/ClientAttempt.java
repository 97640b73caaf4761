package dev.patience.http;

import dev.patience.Attempt;
import dev.patience.Deadline;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/** For adapters: one try at a {@link ClientCall}, up to the response's headers. */
public final class ClientAttempt {
  private static final long PROBE_AFTER_IDLE = TimeUnit.MILLISECONDS.toNanos(100);

  private final Attempt attempt;
  private final ClientPolicy policy;
  private final boolean probes;

  // Guarded by this.
  private boolean left;
  private boolean unwatched;
  private boolean closed;
  private boolean reused;
  private boolean failedProbe;
  private @Nullable IOException underlying;

  ClientAttempt(Attempt attempt, ClientPolicy policy, boolean probes) {
    this.attempt = attempt;
    this.policy = policy;
    this.probes = probes;
  }

  /** Returns when the response's headers are due. */
  public Deadline deadline() {
    return attempt.deadline();
  }

  Deadline callDeadline() {
    return attempt.callDeadline();
  }

  /** Registers a way to close the connection. See {@link Attempt#onTimeout}. */
  public void onTimeout(Runnable cancel) {
    attempt.onTimeout(cancel);
  }

  /** For a client that returns only after the body: the headers of the final response are here. */
  public void answered() {
    attempt.answered();
  }

  /**
   * Sets the deadline header if this host gets one, or removes a stale one if there is no deadline.
   */
  public void stamp(
      String host, BiConsumer<String, String> setHeader, Consumer<String> removeHeader) {
    if (!policy.headerHosts.test(host.toLowerCase(Locale.ROOT))) {
      return;
    }
    if (deadline().isBounded()) {
      setHeader.accept(policy.header.sentAs, policy.header.format(deadline().remaining()));
    } else {
      removeHeader.accept(policy.header.sentAs);
    }
  }

  /**
   * Must be called before the request's first byte is written: until then, it counts as never sent.
   *
   * @return false if the attempt has been given up on, and nothing may be written
   */
  public synchronized boolean tryLeave() {
    left |= !closed;
    failedProbe = false; // The client has connected again, and what fails now may have arrived.
    return !closed;
  }

  /**
   * Says whether the request could leave without {@link #tryLeave}. While it could, a failure
   * counts as one of a request that has left.
   */
  public synchronized void mayLeaveUnseen(boolean may) {
    unwatched = may;
  }

  /**
   * Call this before writing to a connection that has been used before, if the client does not
   * notice by itself that the server has closed one. It probes only where that is worth its cost.
   *
   * @return false if the probe failed. Close the connection. Then connect again, or throw an
   *     IOException, after which a blocking call tries again at once.
   */
  public boolean mayReuse(long idleNanos, BooleanSupplier isOpen) {
    boolean usable = !probes || idleNanos < PROBE_AFTER_IDLE || isOpen.getAsBoolean();
    synchronized (this) {
      reused = usable;
      failedProbe = !usable && !left;
    }
    return usable;
  }

  /**
   * For a client that reports I/O failures inside an unchecked exception: names what is behind the
   * one that this attempt is about to fail with. The caller still gets the client's own.
   */
  public synchronized void failsBecauseOf(IOException failure) {
    underlying = failure;
  }

  synchronized Throwable judgedAs(Throwable failure) {
    return underlying == null ? failure : underlying;
  }

  synchronized boolean reusedConnection() {
    return reused;
  }

  synchronized boolean failedProbe() {
    return failedProbe;
  }

  /** Returns whether the request may have left. If not, it now never will. */
  synchronized boolean close() {
    closed = true;
    return left || unwatched;
  }
}
