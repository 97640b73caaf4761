package dev.patience.http;

import dev.patience.Attempt;
import dev.patience.Deadline;
import java.util.Locale;
import java.util.function.BiConsumer;

/** For adapters: one try at a {@link ClientCall}, up to the response's headers. */
public final class ClientAttempt {
  private final Attempt attempt;
  private final ClientPolicy policy;

  // Guarded by this.
  private boolean left;
  private boolean closed;

  ClientAttempt(Attempt attempt, ClientPolicy policy) {
    this.attempt = attempt;
    this.policy = policy;
  }

  /** Returns when the response's headers are due. */
  public Deadline deadline() {
    return attempt.deadline();
  }

  /** Registers a way to close the connection. See {@link Attempt#onTimeout}. */
  public void onTimeout(Runnable cancel) {
    attempt.onTimeout(cancel);
  }

  /** Gives the deadline header for this host, if there is to be one. Replace any stale value. */
  public void stamp(String host, BiConsumer<String, String> setHeader) {
    if (deadline().isBounded() && policy.headerHosts.test(host.toLowerCase(Locale.ROOT))) {
      setHeader.accept(policy.header.sentAs, policy.header.format(deadline().remaining()));
    }
  }

  /**
   * Must be called before the request's first byte is written: until then, it counts as never sent.
   *
   * @return false if the attempt has been given up on, and nothing may be written
   */
  public synchronized boolean tryLeave() {
    left |= !closed;
    return !closed;
  }

  /** Returns whether the request may have left. If not, it now never will. */
  synchronized boolean close() {
    closed = true;
    return left;
  }
}
