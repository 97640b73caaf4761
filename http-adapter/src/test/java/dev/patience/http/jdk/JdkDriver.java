package dev.patience.http.jdk;

import dev.patience.Deadline;
import dev.patience.http.ClientDriver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.CookieManager;
import java.net.PasswordAuthentication;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;

/** Works the JDK's client through {@code send} or {@code sendAsync}. */
final class JdkDriver implements ClientDriver {
  private final boolean async;

  JdkDriver(boolean async) {
    this.async = async;
  }

  @Override
  public Class<? extends IOException> timeoutType() {
    return HttpTimeoutException.class;
  }

  @Override
  public int getsPerAttempt() {
    return 2;
  }

  @Override
  public Client open(Setup setup) {
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(setup.http2 ? HttpClient.Version.HTTP_2 : HttpClient.Version.HTTP_1_1)
            .followRedirects(
                setup.followsRedirects ? HttpClient.Redirect.NORMAL : HttpClient.Redirect.NEVER)
            .proxy(ProxySelector.of(setup.proxy));
    Optional.ofNullable(setup.tls).ifPresent(builder::sslContext);
    if (setup.keepsCookies) {
      builder.cookieHandler(new CookieManager());
    }
    if (setup.login != null) {
      builder.authenticator(
          new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
              return setup.login;
            }
          });
    }
    DeadlineHttpClient client = DeadlineHttpClient.wrap(builder.build(), setup.policy);
    return request -> send(client, translate(request, setup), request);
  }

  private static HttpRequest translate(Request request, Setup setup) {
    HttpRequest.Builder builder = HttpRequest.newBuilder(URI.create(request.url));
    request.headers.forEach(builder::header);
    Optional.ofNullable(setup.ownTimeout).ifPresent(builder::timeout);
    if (request.body != null) {
      BodyPublisher body = BodyPublishers.ofInputStream(request.body);
      builder.method(
          request.method,
          request.length < 0 ? body : BodyPublishers.fromPublisher(body, request.length));
    } else if (!request.method.equals("GET")) {
      builder.method(request.method, BodyPublishers.noBody());
    }
    return builder.build();
  }

  private Reply send(DeadlineHttpClient client, HttpRequest translated, Request request)
      throws Exception {
    BodyHandler<InputStream> handler =
        request.streamed
            ? BodyHandlers.ofInputStream()
            : head ->
                BodySubscribers.mapping(BodySubscribers.ofByteArray(), ByteArrayInputStream::new);
    Deadline deadline = Objects.requireNonNullElse(request.explicit, Deadline.none());
    try {
      HttpResponse<InputStream> response =
          async
              ? client.sendAsync(deadline, translated, handler).get()
              : client.send(deadline, translated, handler);
      boolean http2 = response.version() == HttpClient.Version.HTTP_2;
      return new Reply(response.statusCode(), http2, response.body());
    } catch (ExecutionException failed) {
      throw (Exception) failed.getCause();
    }
  }
}
