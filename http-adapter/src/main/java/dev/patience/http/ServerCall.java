package dev.patience.http;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.GaveUp;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** For adapters: one request that a server is answering. Make it once, on arrival. Thread-safe. */
public final class ServerCall {
  /** The response header whose value {@link #doNotRetry} gives. */
  public static final String DO_NOT_RETRY = DoNotRetry.HEADER;

  /** The status for a request that has run out of time, or that had on arrival. */
  public static final int OUT_OF_TIME = 504;

  private final boolean enforced;
  private final Deadline deadline;
  private volatile GaveUp.@Nullable Reason spentRetries;

  /** Starts the request's clock. */
  public ServerCall(ServerPolicy policy, IncomingRequest request) {
    this.enforced = policy.enforces();
    this.deadline = policy.deadlineFor(request).observingGiveUps(this::heard);
  }

  /** Returns the deadline to attach around the handler, even if it is unbounded. */
  public Deadline deadline() {
    return deadline;
  }

  /** Returns the value of {@link #DO_NOT_RETRY} for a response with this status, if it gets one. */
  public Optional<String> doNotRetry(int status) {
    return DoNotRetry.appliesTo(status)
        ? Optional.ofNullable(spentRetries).map(DoNotRetry::value)
        : Optional.empty();
  }

  /**
   * Judges a failure that escaped the handler: 504 for lack of time, 500 after spent retries, and
   * empty if it is none of our business.
   */
  public Optional<Integer> statusFor(Throwable failure) {
    GaveUp.find(failure).ifPresent(this::heard);
    return enforced && Failures.causedBy(failure, DeadlineExceededException.class)
        ? Optional.of(OUT_OF_TIME)
        : statusForNoAnswer();
  }

  /** As {@link #statusFor}, for a handler that ends the request with no answer and no failure. */
  public Optional<Integer> statusForNoAnswer() {
    if (deadline.isExpired()) {
      return Optional.of(OUT_OF_TIME);
    }
    return spentRetries == null ? Optional.empty() : Optional.of(500);
  }

  /** Call it when the handler is done, for a policy that only observes. */
  public void ended() {
    deadline.reportIfOverdue("server");
  }

  private void heard(GaveUp gaveUp) {
    if (enforced && gaveUp.spentRetries()) {
      spentRetries = gaveUp.reason();
    }
  }
}
