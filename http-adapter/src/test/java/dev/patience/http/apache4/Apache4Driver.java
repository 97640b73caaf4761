package dev.patience.http.apache4;

import dev.patience.http.ClientDriver;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.ProtocolException;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.entity.EntityTemplate;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.DefaultRedirectStrategy;
import org.apache.http.impl.client.HttpClientBuilder;
import org.apache.http.protocol.HttpContext;

/** Works Apache HttpClient 4 for the contract. */
public final class Apache4Driver implements ClientDriver {
  @Override
  public Client open(Setup setup) {
    HttpClientBuilder builder = HttpClientBuilder.create().setMaxConnPerRoute(20);
    builder.setRedirectStrategy(new NoDowngrade()).setSSLContext(setup.tls);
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
          AuthScope.ANY,
          new UsernamePasswordCredentials(
              setup.login.getUserName(), new String(setup.login.getPassword())));
      builder.setDefaultCredentialsProvider(logins);
    }
    if (setup.ownTimeout != null) {
      builder.setDefaultRequestConfig(
          RequestConfig.custom().setSocketTimeout((int) setup.ownTimeout.toMillis()).build());
    }
    CloseableHttpClient client = DeadlineApache4.build(builder, setup.policy);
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
    RequestBuilder message = RequestBuilder.create(request.method).setUri(request.url);
    request.headers.forEach(message::addHeader);
    if (request.body != null) {
      message.setEntity(
          new EntityTemplate(out -> request.body.get().transferTo(out)) {
            @Override
            public long getContentLength() {
              return request.length;
            }
          });
    }
    HttpClientContext context = HttpClientContext.create();
    if (request.explicit != null) {
      DeadlineApache4.withDeadline(context, request.explicit);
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
    int status = response.getStatusLine().getStatusCode();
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
