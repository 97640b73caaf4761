package dev.patience.spring;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.boot.web.client.RestTemplateCustomizer;
import org.springframework.core.Ordered;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.AbstractClientHttpRequestFactoryWrapper;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.OkHttp3ClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestTemplate;

/**
 * Bounds the transport at the bottom of a RestTemplate. Retrying in an interceptor instead would
 * skip the interceptors after it.
 */
final class RestTemplates implements RestTemplateCustomizer, Ordered {
  private static final String FACTORY = "requestFactory";

  private final Transports transports;
  private final boolean observeOnly;

  RestTemplates(Transports transports, boolean observeOnly) {
    this.transports = transports;
    this.observeOnly = observeOnly;
  }

  /** The user's customizers may set a factory. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  /** Templates may share a factory, so this can meet one that is bounded already. */
  @Override
  public void customize(RestTemplate template) {
    template.setRequestFactory(
        beneathWrappers(Fields.get(template, FACTORY, ClientHttpRequestFactory.class)));
  }

  private ClientHttpRequestFactory beneathWrappers(ClientHttpRequestFactory factory) {
    if (factory instanceof AbstractClientHttpRequestFactoryWrapper) {
      Fields.set(
          factory,
          FACTORY,
          beneathWrappers(Fields.get(factory, FACTORY, ClientHttpRequestFactory.class)));
      return factory;
    }
    return observeOnly ? RestObserver.around(factory) : bound(factory);
  }

  private ClientHttpRequestFactory bound(ClientHttpRequestFactory factory) {
    transports.noteClient();
    if (factory.getClass() == SimpleClientHttpRequestFactory.class) {
      StandInFactory standIn = new StandInFactory(transports);
      Fields.copy(SimpleClientHttpRequestFactory.class, factory, standIn);
      return standIn;
    }
    if (!wrapClientOf(factory)) {
      transports.cannotBound(
          "the request factory " + factory.getClass().getName(),
          "Use Spring's Simple, HttpComponents or OkHttp3 factory, or wrap the client that it sends with");
    }
    return factory;
  }

  private boolean wrapClientOf(ClientHttpRequestFactory factory) {
    if (factory instanceof OkHttp3ClientHttpRequestFactory) {
      Fields.set(
          factory,
          "client",
          OkHttpClients.wrap(Fields.get(factory, "client", Object.class), transports.policy));
      return true;
    }
    if (factory instanceof HttpComponentsClientHttpRequestFactory) {
      Object client =
          Apache4Clients.wrap(Fields.get(factory, "httpClient", Object.class), transports.policy);
      if (client != null) {
        Fields.set(factory, "httpClient", client);
        // A subclass may supply another.
        return ((HttpComponentsClientHttpRequestFactory) factory).getHttpClient() == client;
      }
    }
    return factory instanceof StandInFactory;
  }

  /** Still Spring's stock factory, so code that casts it to change a timeout works as before. */
  private static final class StandInFactory extends SimpleClientHttpRequestFactory {
    private static final Set<HttpMethod> UPLOADS = Set.of(HttpMethod.POST, HttpMethod.PUT);

    private final Transports transports;

    StandInFactory(Transports transports) {
      this.transports = transports;
    }

    @Override
    public ClientHttpRequest createRequest(URI uri, HttpMethod method) throws IOException {
      if (!UPLOADS.contains(method) || Fields.get(this, "bufferRequestBody", Boolean.class)) {
        return super.createRequest(uri, method);
      }
      // The stand-in would hold in memory what the user asked to have streamed.
      transports.cannotBound(
          "an unbuffered upload through HttpURLConnection", "Add Apache HttpClient 4 to the build");
      SimpleClientHttpRequestFactory stock = new SimpleClientHttpRequestFactory();
      Fields.copy(SimpleClientHttpRequestFactory.class, this, stock);
      return stock.createRequest(uri, method);
    }

    @Override
    protected HttpURLConnection openConnection(URL url, @Nullable Proxy proxy) throws IOException {
      return StandInConnection.replace(super.openConnection(url, proxy), proxy, transports);
    }
  }
}
