package dev.patience.jdbc;

import dev.patience.Budgeted;
import dev.patience.Deadline;
import dev.patience.Listener;
import dev.patience.Retrier;
import dev.patience.WorstCase;
import java.time.Duration;
import org.checkerframework.checker.nullness.qual.Nullable;

/** How hard one DataSource tries to connect. */
final class Profile {
  private static final Duration PROVISIONED_LIMIT = Duration.ofSeconds(15);
  private static final Duration SERVERLESS_LIMIT = Duration.ofSeconds(60);
  private static final Duration SERVERLESS_LONGEST_WAIT = Duration.ofSeconds(2);
  private static final Duration LONGEST_WAIT_FOR_WAITERS = Duration.ofMillis(500);

  final String name;
  final Listener listener;
  final boolean observesOnly;
  final Retrier retrier;
  /**
   * For a pool that callers are waiting on. Its attempts serve them all, so they run under no one
   * deadline, and stay close together.
   */
  final Retrier forWaiters;

  final Duration limit;
  private final String limitOrigin;

  Profile(
      String name,
      boolean serverless,
      @Nullable Duration limit,
      @Nullable Retrier usersOwn,
      Listener listener,
      boolean observesOnly) {
    this.observesOnly = observesOnly;
    this.listener = listener;
    this.name = name;
    this.limit = limit != null ? limit : serverless ? SERVERLESS_LIMIT : PROVISIONED_LIMIT;
    this.limitOrigin = "the connect limit of " + name;
    if (usersOwn != null) {
      this.retrier = usersOwn.reportingTo(listener);
      this.forWaiters = retrier;
    } else if (serverless) {
      this.retrier = persistent(SERVERLESS_LONGEST_WAIT);
      this.forWaiters = retrier;
    } else {
      this.retrier = Retrier.builder(name).overlap().listener(listener).build();
      this.forWaiters = persistent(LONGEST_WAIT_FOR_WAITERS);
    }
  }

  /** Returns the limit, counted from now. */
  Deadline startLimit() {
    return Deadline.after(limit, limitOrigin);
  }

  /** Returns the limit, for the audit. */
  WorstCase worstCase() {
    return Budgeted.timeout("connect limit", limit).worstCase().endingAtDeadline();
  }

  /** Returns a retrier that only reports, for a caller whose retries happen in a pool. */
  Retrier once() {
    Retrier.Builder once = Retrier.builder(name).maxAttempts(1);
    return (isHeard() ? once.listener(SourceReporter.endsOnly(listener)) : once).build();
  }

  /** Returns the deadline to obey in place of the caller's. */
  Deadline enforced(Deadline callers) {
    return observesOnly && !callers.isProbe() ? callers.observedOnly(listener) : callers;
  }

  /** Returns whether a waiter who is about to leave may bring a pool's next attempt forward. */
  boolean hurriesForWaiters() {
    return !forWaiters.equals(retrier);
  }

  boolean isHeard() {
    return !listener.equals(Listener.all());
  }

  private Retrier persistent(Duration longestWait) {
    return Retrier.builder(name)
        .maxAttempts(Integer.MAX_VALUE)
        .longestWait(longestWait)
        .listener(listener)
        .overlap()
        .build();
  }
}
