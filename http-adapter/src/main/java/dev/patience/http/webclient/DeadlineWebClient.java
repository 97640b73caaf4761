package dev.patience.http.webclient;

import dev.patience.Budgeted;
import dev.patience.Deadline;
import dev.patience.WorstCase;
import dev.patience.http.ClientPolicy;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import reactor.util.context.Context;

/**
 * Makes Spring's {@code WebClient} obey deadlines, and retry within them.
 *
 * <p>Each subscription is one call. It runs under the earliest of the subscribing thread's
 * deadline, the one {@link #under in the Reactor context}, and the request's {@link #ATTRIBUTE}.
 * Running out of time is a {@code WebClientRequestException}, caused by a {@code
 * SocketTimeoutException}.
 */
public final class DeadlineWebClient {
  /** The name of the request attribute that holds an explicit {@link Deadline}. */
  public static final String ATTRIBUTE = "dev.patience.Deadline";

  private DeadlineWebClient() {}

  /** Returns a filter with the default policy. */
  public static ExchangeFilterFunction filter() {
    return filter(ClientPolicy.defaults());
  }

  /**
   * Returns a filter for {@code WebClient.Builder.filter}. Add it last: later filters run once for
   * each attempt, and may hide that a request never left. If a client has several of these, only
   * the first acts.
   */
  public static ExchangeFilterFunction filter(ClientPolicy policy) {
    return new WebClientAdapter(policy);
  }

  /**
   * For {@code contextWrite}: bounds every call above it in the chain, on whichever thread that is
   * subscribed. It can only shorten a deadline that the context has already.
   */
  public static Function<Context, Context> under(Deadline deadline) {
    Objects.requireNonNull(deadline, "deadline");
    return context ->
        context.put(Deadline.class, WebClientAdapter.deadlineIn(context).earliest(deadline));
  }

  /** Describes one request through a filter, for an audit. Another filter than ours is unknown. */
  public static Budgeted budgeted(ExchangeFilterFunction filter) {
    return filter instanceof WebClientAdapter
        ? ((WebClientAdapter) filter).worstCase(Map.of())
        : WorstCase.unknown("a filter that DeadlineWebClient did not make");
  }
}
