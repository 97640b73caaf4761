package dev.patience.http.apache5;

import dev.patience.http.ClientDriver;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.DefaultRedirectStrategy;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.ssl.SSLConnectionSocketFactory;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.ProtocolException;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.Timeout;

/** Works Apache HttpClient 5 for the contract. */
public final class Apache5Driver implements ClientDriver {
  @Override
  public Client open(Setup setup) {
    PoolingHttpClientConnectionManagerBuilder pool =
        PoolingHttpClientConnectionManagerBuilder.create().setMaxConnPerRoute(20);
    if (setup.tls != null) {
      pool.setSSLSocketFactory(new SSLConnectionSocketFactory(setup.tls));
    }
    HttpClientBuilder builder = HttpClientBuilder.create().setConnectionManager(pool.build());
    builder.setRedirectStrategy(new NoDowngrade());
    if (!setup.followsRedirects) {
      builder.disableRedirectHandling();
    }
    if (!setup.keepsCookies) {
      builder.disableCookieManagement();
    }
    if (setup.proxy != null) {
      builder.setProxy(new HttpHost(setup.proxy.getHostString(), setup.proxy.getPort()));
    }
    if (setup.login != null) {
      BasicCredentialsProvider logins = new BasicCredentialsProvider();
      logins.setCredentials(
          new AuthScope(null, -1),
          new UsernamePasswordCredentials(setup.login.getUserName(), setup.login.getPassword()));
      builder.setDefaultCredentialsProvider(logins);
    }
    if (setup.ownTimeout != null) {
      builder.setDefaultRequestConfig(
          RequestConfig.custom()
              .setResponseTimeout(Timeout.ofMilliseconds(setup.ownTimeout.toMillis()))
              .build());
    }
    CloseableHttpClient client = DeadlineApache5.build(builder, setup.policy);
    return request -> send(client, request);
  }

  @Override
  public Class<? extends IOException> timeoutType() {
    return SocketTimeoutException.class;
  }

  @Override
  public boolean hasHttp2() {
    return false;
  }

  private static Reply send(CloseableHttpClient client, Request request) throws IOException {
    ClassicRequestBuilder message =
        ClassicRequestBuilder.create(request.method).setUri(request.url);
    request.headers.forEach(message::addHeader);
    if (request.body != null) {
      message.setEntity(
          new EntityTemplate(
              request.length, null, null, out -> request.body.get().transferTo(out)));
    }
    HttpClientContext context = HttpClientContext.create();
    if (request.explicit != null) {
      DeadlineApache5.withDeadline(context, request.explicit);
    }
    CloseableHttpResponse response = client.execute(message.build(), context);
    InputStream body =
        new FilterInputStream(
            response.getEntity() == null
                ? InputStream.nullInputStream()
                : response.getEntity().getContent()) {
          @Override
          public void close() throws IOException {
            response.close();
          }
        };
    int status = response.getCode();
    if (request.streamed) {
      return new Reply(status, false, body);
    }
    try (body) {
      return new Reply(status, false, new ByteArrayInputStream(body.readAllBytes()));
    }
  }

  /** The client's default follows HTTPS to HTTP. */
  private static final class NoDowngrade extends DefaultRedirectStrategy {
    @Override
    public boolean isRedirected(HttpRequest request, HttpResponse response, HttpContext context)
        throws ProtocolException {
      return super.isRedirected(request, response, context)
          && !(HttpClientContext.adapt(context).getHttpRoute().isSecure()
              && response.getFirstHeader("Location").getValue().startsWith("http:"));
    }
  }
}
