package dev.patience.http;

import dev.patience.Listener;
import dev.patience.Retrier;
import java.util.Objects;
import java.util.function.Predicate;

/** How a wrapped HTTP client retries, and whom it tells its deadline. Immutable. */
public final class ClientPolicy {
  final Retrier retrier;
  final DeadlineHeader header;
  final Predicate<String> headerHosts;
  final Listener listener;

  private ClientPolicy(
      Retrier retrier, DeadlineHeader header, Predicate<String> headerHosts, Listener listener) {
    this.listener = listener;
    this.retrier = Objects.requireNonNull(retrier, "retrier");
    this.header = Objects.requireNonNull(header, "header");
    this.headerHosts = Objects.requireNonNull(headerHosts, "hosts");
  }

  /** Returns a {@link Retrier}'s default retries, and {@code Request-Timeout-Ms} for all hosts. */
  public static ClientPolicy defaults() {
    return new ClientPolicy(
        Retrier.builder("http").build(),
        DeadlineHeader.REQUEST_TIMEOUT_MS,
        host -> true,
        Listener.all());
  }

  /**
   * Takes attempts, waits and the attempt timeout from this retrier. Each host gets its own cost
   * and quota. The retrier can narrow which failures are retried, but never widen that.
   */
  public ClientPolicy retrier(Retrier retrier) {
    return new ClientPolicy(retrier, header, headerHosts, listener);
  }

  /** Chooses the header that carries the time left. */
  public ClientPolicy header(DeadlineHeader header) {
    return new ClientPolicy(retrier, header, headerHosts, listener);
  }

  /** Sends that header only to hosts that pass. The name is in lower case, and has no port. */
  public ClientPolicy headerOnlyTo(Predicate<String> hosts) {
    return new ClientPolicy(retrier, header, hosts, listener);
  }

  /** Adds a listener. It hears the retrier's name, which is "http" by default, for all hosts. */
  public ClientPolicy listener(Listener listener) {
    return new ClientPolicy(retrier, header, headerHosts, Listener.all(this.listener, listener));
  }
}
