package dev.patience.http;

import dev.patience.Attempt;
import dev.patience.Deadline;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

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

  Deadline callDeadline() {
    return attempt.callDeadline();
  }

  /** Registers a way to close the connection. See {@link Attempt#onTimeout}. */
  public void onTimeout(Runnable cancel) {
    attempt.onTimeout(cancel);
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
    return !closed;
  }

  /** Returns whether the request may have left. If not, it now never will. */
  synchronized boolean close() {
    closed = true;
    return left;
  }
}
