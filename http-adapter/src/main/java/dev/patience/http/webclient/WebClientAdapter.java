package dev.patience.http.webclient;

import dev.patience.Deadline;
import dev.patience.http.ClientAdapter;
import dev.patience.http.ClientCall;
import dev.patience.http.ClientPolicy;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.Objects;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.web.reactive.function.BodyExtractors;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** The filter: it starts a call for each subscription, and reads WebClient's responses. */
final class WebClientAdapter extends ClientAdapter<ClientResponse>
    implements ExchangeFilterFunction {
  /** The attribute of a request that is an attempt already, which a second filter lets pass. */
  static final String IS_ATTEMPT = WebClientAdapter.class.getName();

  WebClientAdapter(ClientPolicy policy) {
    super(policy);
  }

  @Override
  public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
    return request.attribute(IS_ATTEMPT).isPresent()
        ? next.exchange(request)
        : Mono.deferContextual(
            context -> new Exchange(callFor(request, context), request, next).start());
  }

  static Deadline deadlineIn(ContextView context) {
    return context.<Deadline>getOrEmpty(Deadline.class).orElse(Deadline.none());
  }

  /** A name with an underscore has an authority but no host, and a relative URI has neither. */
  static String hostOf(URI uri) {
    return uri.getHost() != null
        ? uri.getHost()
        : Objects.toString(uri.getRawAuthority(), "").replaceAll("^.*@|:\\d*$", "");
  }

  private ClientCall<ClientResponse> callFor(ClientRequest request, ContextView context) {
    Object explicit = request.attribute(DeadlineWebClient.ATTRIBUTE).orElse(Deadline.none());
    if (!(explicit instanceof Deadline)) {
      throw new IllegalArgumentException(
          "DeadlineWebClient.ATTRIBUTE must hold a Deadline, not a "
              + explicit.getClass().getName());
    }
    // Whether the body can be replayed shows only once it is written: see WatchedRequest.
    return newCall(
        deadlineIn(context).earliest((Deadline) explicit),
        request.method().name(),
        hostOf(request.url()),
        request.url().getPort(),
        name -> Optional.ofNullable(request.headers().getFirst(name)),
        /* replayable= */ true);
  }

  @Override
  protected int status(ClientResponse response) {
    return response.rawStatusCode();
  }

  @Override
  protected @Nullable String header(ClientResponse response, String name) {
    return response.headers().asHttpHeaders().getFirst(name);
  }

  @Override
  protected void release(ClientResponse response) {
    BoundedBody.discard(response.body(BodyExtractors.toDataBuffers()));
  }

  @Override
  protected IOException newTimeout(String message) {
    return new SocketTimeoutException(message);
  }
}
