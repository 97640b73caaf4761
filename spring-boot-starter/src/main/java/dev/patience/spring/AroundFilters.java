package dev.patience.spring;

import dev.patience.Deadline;
import dev.patience.http.webclient.DeadlineWebClient;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;

/**
 * Stands first among a WebClient's filters, and takes in the later ones. Above them it reads the
 * caller's deadline, since they may change threads. Beneath them it sends.
 *
 * <p>A builder has no last place to offer, but it joins its filters by {@link #andThen}.
 */
final class AroundFilters implements ExchangeFilterFunction {
  static final ExchangeFilterFunction NONE = (request, next) -> next.exchange(request);

  private final ExchangeFilterFunction between;
  private final ExchangeFilterFunction last;

  AroundFilters(ExchangeFilterFunction between, ExchangeFilterFunction last) {
    this.between = between;
    this.last = last;
  }

  @Override
  public ExchangeFilterFunction andThen(ExchangeFilterFunction later) {
    boolean usersOwn = later.getClass().getPackage().equals(DeadlineWebClient.class.getPackage());
    // The last filter must be handed WebClient's own last step, to know that nothing follows it.
    return new AroundFilters(between.andThen(later), usersOwn ? NONE : last);
  }

  @Override
  public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
    Mono<ClientResponse> call =
        Mono.defer(() -> between.filter(request, last.equals(NONE) ? next : last.apply(next)));
    return new Mono<>() {
      @Override
      public void subscribe(CoreSubscriber<? super ClientResponse> subscriber) {
        Deadline deadline = RequestBudget.forCallOf(subscriber);
        Mono<ClientResponse> bounded =
            call.contextWrite(DeadlineWebClient.under(deadline.earliest(explicit(request))));
        deadline.wrapRunnable(() -> bounded.subscribe(subscriber)).run();
      }
    };
  }

  /** A filter that makes a new request drops the attribute. */
  private static Deadline explicit(ClientRequest request) {
    return request
        .attribute(DeadlineWebClient.ATTRIBUTE)
        .filter(Deadline.class::isInstance)
        .map(Deadline.class::cast)
        .orElse(Deadline.none());
  }
}
