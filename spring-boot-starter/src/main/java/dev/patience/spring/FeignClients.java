package dev.patience.spring;

import dev.patience.Deadline;
import dev.patience.http.ClientAdapter;
import dev.patience.http.ClientCall;
import feign.Client;
import feign.Feign;
import feign.Request;
import feign.RetryableException;
import feign.Retryer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.util.List;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLSocketFactory;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.cloud.openfeign.FeignBuilderCustomizer;
import org.springframework.core.Ordered;

/** Bounds the transport at the bottom of a Feign client, beneath the load balancer. */
final class FeignClients implements FeignBuilderCustomizer, Ordered {
  private final Transports transports;

  FeignClients(Transports transports) {
    this.transports = transports;
  }

  /** The user's customizers may set a client or a retryer. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public void customize(Feign.Builder builder) {
    transports.noteClient();
    Client bounded = bound(Fields.get(builder, "client", Client.class));
    if (bounded != null) {
      builder
          .client(bounded)
          .retryer(new Restrained(Fields.get(builder, "retryer", Retryer.class)));
    }
  }

  /** Goes by name, since most of these classes may be absent and a subclass may do anything. */
  private @Nullable Client bound(Client client) {
    Object inner;
    switch (client.getClass().getName()) {
      case "feign.Client$Default":
      case "feign.Client$Proxied":
        return new StandIn((Client.Default) client, transports);
      case "org.springframework.cloud.openfeign.loadbalancer.FeignBlockingLoadBalancerClient":
      case "org.springframework.cloud.openfeign.loadbalancer.RetryableFeignBlockingLoadBalancerClient":
        inner = bound(Fields.get(client, "delegate", Client.class));
        return inner == null ? null : Fields.copyWith(client, "delegate", inner);
      case "feign.okhttp.OkHttpClient":
        inner = OkHttpClients.wrap(Fields.get(client, "delegate", Object.class), transports.policy);
        return Fields.copyWith(client, "delegate", inner);
      case "feign.httpclient.ApacheHttpClient":
        inner = Apache4Clients.wrap(Fields.get(client, "client", Object.class), transports.policy);
        if (inner != null) {
          return Fields.copyWith(client, "client", inner);
        }
        break;
      default:
        break;
    }
    transports.cannotBound(
        "the Feign client " + client.getClass().getName(),
        "Use Feign's default, Apache 4 or OkHttp client, or wrap the client that it sends with");
    return null;
  }

  private static final class StandIn extends Client.Default {
    private final Client.Default stock;
    private final Transports transports;
    private final @Nullable Proxy proxy;
    private final @Nullable String credentials;

    StandIn(Client.Default stock, Transports transports) {
      super(
          Fields.find(stock, "sslContextFactory", SSLSocketFactory.class),
          Fields.find(stock, "hostnameVerifier", HostnameVerifier.class),
          Fields.get(stock, "disableRequestBuffering", Boolean.class));
      this.stock = stock;
      this.transports = transports;
      boolean proxied = stock instanceof Client.Proxied;
      this.proxy = proxied ? Fields.get(stock, "proxy", Proxy.class) : null;
      this.credentials = proxied ? ((Client.Proxied) stock).getCredentials() : null;
    }

    @Override
    public HttpURLConnection getConnection(URL url) throws IOException {
      HttpURLConnection connection =
          StandInConnection.replace(stock.getConnection(url), proxy, transports);
      if (credentials != null) {
        connection.setRequestProperty(Client.Proxied.PROXY_AUTHORIZATION, credentials);
      }
      return connection;
    }
  }

  /**
   * Keeps the user's retryer from repeating what the policy has decided on. It still gets the rest,
   * such as a 401 that their error decoder answers with a new token.
   */
  private static final class Restrained implements Retryer {

    private final Retryer users;

    Restrained(Retryer users) {
      this.users = users;
    }

    @Override
    public void continueOrPropagate(RetryableException failure) {
      if (failure.getCause() instanceof IOException
          || ClientCall.isTransient(failure.status())
          || (failure.status() >= 500 && !isIdempotent(failure.request()))
          || Deadline.current().isExpired()) {
        throw failure;
      }
      users.continueOrPropagate(failure);
    }

    /** A request's headers ignore case. */
    private static boolean isIdempotent(Request request) {
      return ClientAdapter.isIdempotent(
          request.httpMethod().name(),
          name -> request.headers().getOrDefault(name, List.of()).stream().findFirst());
    }

    @Override
    public Retryer clone() {
      return new Restrained(users.clone());
    }
  }
}
