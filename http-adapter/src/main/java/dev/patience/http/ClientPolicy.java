package dev.patience.http;

import dev.patience.Retrier;
import java.util.Objects;
import java.util.function.Predicate;

/** How a wrapped HTTP client retries, and whom it tells its deadline. Immutable. */
public final class ClientPolicy {
  final Retrier retrier;
  final DeadlineHeader header;
  final Predicate<String> headerHosts;

  private ClientPolicy(Retrier retrier, DeadlineHeader header, Predicate<String> headerHosts) {
    this.retrier = Objects.requireNonNull(retrier, "retrier");
    this.header = Objects.requireNonNull(header, "header");
    this.headerHosts = Objects.requireNonNull(headerHosts, "hosts");
  }

  /** Returns a {@link Retrier}'s default retries, and {@code Request-Timeout-Ms} for all hosts. */
  public static ClientPolicy defaults() {
    return new ClientPolicy(
        Retrier.builder("http").build(), DeadlineHeader.REQUEST_TIMEOUT_MS, host -> true);
  }

  /**
   * Takes attempts, waits and the attempt timeout from this retrier. Each host gets its own cost
   * and quota. The retrier can narrow which failures are retried, but never widen that.
   */
  public ClientPolicy retrier(Retrier retrier) {
    return new ClientPolicy(retrier, header, headerHosts);
  }

  /** Chooses the header that carries the time left. */
  public ClientPolicy header(DeadlineHeader header) {
    return new ClientPolicy(retrier, header, headerHosts);
  }

  /** Sends that header only to hosts that pass. The name is in lower case, and has no port. */
  public ClientPolicy headerOnlyTo(Predicate<String> hosts) {
    return new ClientPolicy(retrier, header, hosts);
  }
}
