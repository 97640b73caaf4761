package dev.patience.spring;

import dev.patience.Deadline;
import dev.patience.http.webclient.DeadlineWebClient;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.boot.web.reactive.function.client.WebClientCustomizer;
import org.springframework.core.Ordered;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Gives Boot's WebClient builders one filter, so that they share what it learns of each host. */
final class WebClients implements WebClientCustomizer, Ordered {
  private final Transports transports;
  private final boolean observeOnly;
  private final ExchangeFilterFunction filter;

  WebClients(Transports transports, boolean observeOnly) {
    this.transports = transports;
    this.observeOnly = observeOnly;
    this.filter =
        observeOnly
            ? new AroundFilters(WebClients::observe, AroundFilters.NONE)
            : new AroundFilters(AroundFilters.NONE, DeadlineWebClient.filter(transports.policy));
  }

  /** Another customizer may put a filter first. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public void customize(WebClient.Builder builder) {
    if (!observeOnly) {
      transports.noteClient();
    }
    builder.filters(filters -> filters.add(0, filter));
  }

  private static Mono<ClientResponse> observe(ClientRequest request, ExchangeFunction next) {
    return Mono.defer(
        () -> {
          Deadline deadline = Deadline.current();
          // A body may be subscribed to again, to release it.
          AtomicBoolean reported = new AtomicBoolean();
          Runnable ended =
              () -> {
                if (reported.compareAndSet(false, true)) {
                  deadline.reportIfOverdue("http");
                }
              };
          return next.exchange(request)
              .doOnError(failure -> ended.run())
              .map(
                  response ->
                      response
                          .mutate()
                          .body(body -> body.doOnTerminate(ended).doOnCancel(ended))
                          .build());
        });
  }
}
