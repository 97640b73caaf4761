package dev.patience.http;

import dev.patience.Deadline;
import dev.patience.RateLimitedLog;
import dev.patience.Retrier;
import dev.patience.WorstCase;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * For adapters: one wrapped client. A subclass reads that client's responses, and sends each
 * request through a {@link ClientCall}, which makes every decision.
 *
 * @param <R> a response whose headers have arrived, and whose body is unread
 */
public abstract class ClientAdapter<R> {
  final ClientPolicy policy;
  final HostMap<Retrier> retriers;
  final RateLimitedLog log = new RateLimitedLog(Retrier.class);

  /** Starts with nothing learned about any host. */
  protected ClientAdapter(ClientPolicy policy) {
    this.policy = Objects.requireNonNull(policy, "policy");
    Retrier model = policy.retrier.reportingTo(policy.listener);
    this.retriers = new HostMap<>(target -> model.forTarget(model.name() + " " + target));
  }

  /**
   * Describes one request for the audit. Only a deadline or a total limit bounds it, since a body
   * can trickle for ever.
   *
   * @param ownTimeouts the client's own timeouts in milliseconds, by name; 0 or less is none
   */
  public final WorstCase worstCase(Map<String, Long> ownTimeouts) {
    WorstCase request =
        WorstCase.unbounded("attempts and the response's body")
            .endingAtDeadline()
            .underTotalLimitOf(policy.retrier);
    String own =
        new TreeMap<>(ownTimeouts)
            .entrySet().stream()
                .map(
                    each ->
                        each.getKey()
                            + " "
                            + (each.getValue() > 0 ? each.getValue() + " ms" : "not set"))
                .collect(Collectors.joining(", "));
    return own.isEmpty()
        ? request
        : request.noting("The client's own timeouts may end it sooner: " + own + ".");
  }

  /**
   * Prepares a call, under the earlier of this deadline and the current one.
   *
   * @param port negative for the scheme's default
   * @param headers gives a request header's first value, in any letter case
   * @param replayable whether there is no body, or one of known length that can be sent again
   */
  public final ClientCall<R> newCall(
      Deadline deadline,
      String method,
      String host,
      int port,
      Function<String, Optional<String>> headers,
      boolean replayable) {
    String name = host.toLowerCase(Locale.ROOT);
    return new ClientCall<>(
        this,
        retriers.get(port < 0 ? name : name + ":" + port),
        Deadline.current().earliest(deadline),
        isIdempotent(method, headers),
        replayable);
  }

  /** Returns the response's status code. */
  protected abstract int status(R response);

  /** Returns the first value of a response header in any letter case, or null. */
  protected abstract @Nullable String header(R response, String name);

  /** Frees a response that the caller will not get. It must not wait for the body. */
  protected abstract void release(R response);

  /** Returns the client's own timeout type, with no cause set. */
  protected abstract IOException newTimeout(String message);

  /** Returns whether this is the client's way to say that the caller aborted, or must give up. */
  protected boolean isPermanent(Throwable failure) {
    return false;
  }

  /** Returns whether a request may be sent again once it has left. A method's case matters. */
  public static boolean isIdempotent(String method, Function<String, Optional<String>> headers) {
    switch (method) {
      case "GET":
      case "HEAD":
      case "OPTIONS":
      case "TRACE":
      case "PUT":
      case "DELETE":
        return true;
      default:
        return !headers.apply("Idempotency-Key").orElse("").isBlank();
    }
  }
}
