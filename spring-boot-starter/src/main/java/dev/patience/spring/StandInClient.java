package dev.patience.spring;

import dev.patience.http.ClientPolicy;
import dev.patience.http.apache5.DeadlineApache5;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.HttpsURLConnection;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.DefaultSchemePortResolver;
import org.apache.hc.client5.http.impl.IdleConnectionEvictor;
import org.apache.hc.client5.http.impl.auth.SystemDefaultCredentialsProvider;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.routing.RoutingSupport;
import org.apache.hc.client5.http.socket.LayeredConnectionSocketFactory;
import org.apache.hc.client5.http.socket.PlainConnectionSocketFactory;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.SSLConnectionSocketFactory;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.TimeValue;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.util.StringUtils;

/**
 * The wrapped client that sends for every {@link StandInConnection}, with that connection's
 * settings. It is Apache's because the JDK's own takes no socket factory, host name verifier or
 * timeout for each read.
 */
final class StandInClient {
  private static final String SETTINGS = HttpsURLConnection.class.getName();
  private static final String PROXY = Proxy.class.getName();

  /** As long as HttpURLConnection keeps an idle connection. */
  private static final long KEEP_ALIVE_SECONDS = 5;

  private final PoolingHttpClientConnectionManager pool =
      PoolingHttpClientConnectionManagerBuilder.create()
          .setSSLSocketFactory(new Tls())
          .setMaxConnTotal(Integer.MAX_VALUE)
          .setMaxConnPerRoute(Integer.MAX_VALUE)
          .build();
  private final IdleConnectionEvictor evictor =
      new IdleConnectionEvictor(pool, TimeValue.ofSeconds(KEEP_ALIVE_SECONDS));
  private final CloseableHttpClient client;
  private volatile boolean pooling = true;

  StandInClient(ClientPolicy policy) {
    client =
        DeadlineApache5.build(
            HttpClients.custom()
                .setConnectionManager(pool)
                .setConnectionReuseStrategy(
                    (request, response, context) ->
                        pooling
                            && DefaultConnectionReuseStrategy.INSTANCE.keepAlive(
                                request, response, context))
                .setRoutePlanner(StandInClient::route)
                .setDefaultCredentialsProvider(new SystemDefaultCredentialsProvider())
                .setUserAgent(
                    (System.getProperty("http.agent", "")
                            + " Java/"
                            + System.getProperty("java.version"))
                        .strip())
                .disableRedirectHandling()
                .disableCookieManagement()
                .disableContentCompression(),
            policy);
    evictor.start();
  }

  CloseableHttpResponse send(ClassicHttpRequest request, Proxy proxy, HttpsURLConnection settings)
      throws IOException {
    HttpClientContext context = HttpClientContext.create();
    context.setAttribute(SETTINGS, settings);
    context.setAttribute(PROXY, proxy);
    // The pool gives a connection only to requests with the same trust and client certificate.
    context.setUserToken(List.of(settings.getSSLSocketFactory(), settings.getHostnameVerifier()));
    context.setRequestConfig(
        RequestConfig.custom()
            .setConnectTimeout(settings.getConnectTimeout(), TimeUnit.MILLISECONDS)
            .setResponseTimeout(settings.getReadTimeout(), TimeUnit.MILLISECONDS)
            .setConnectionKeepAlive(TimeValue.ofSeconds(KEEP_ALIVE_SECONDS))
            .build());
    return client.execute(request, context);
  }

  private static HttpRoute route(HttpHost host, HttpContext context) {
    HttpHost target = RoutingSupport.normalize(host, DefaultSchemePortResolver.INSTANCE);
    boolean secure = target.getSchemeName().equals("https");
    InetSocketAddress proxy = (InetSocketAddress) ((Proxy) context.getAttribute(PROXY)).address();
    return proxy == null
        ? new HttpRoute(target, null, secure)
        : new HttpRoute(
            target,
            null,
            new HttpHost("http", proxy.getAddress(), proxy.getHostString(), proxy.getPort()),
            secure);
  }

  /** Frees the thread and the idle connections. Later calls work, and leave no connection open. */
  void stopPooling() {
    pooling = false;
    evictor.shutdown();
    pool.closeIdle(TimeValue.ZERO_MILLISECONDS);
  }

  private static final class Tls extends PlainConnectionSocketFactory
      implements LayeredConnectionSocketFactory {
    private final HostnameVerifier standard = new DefaultHostnameVerifier();

    @Override
    public Socket connectSocket(
        TimeValue timeout,
        Socket socket,
        HttpHost host,
        InetSocketAddress remote,
        InetSocketAddress local,
        HttpContext context)
        throws IOException {
      Socket plain = super.connectSocket(timeout, socket, host, remote, local, context);
      return createLayeredSocket(plain, host.getHostName(), remote.getPort(), context);
    }

    @Override
    public Socket createLayeredSocket(Socket plain, String target, int port, HttpContext context)
        throws IOException {
      HttpsURLConnection settings = (HttpsURLConnection) context.getAttribute(SETTINGS);
      plain.setSoTimeout(settings.getReadTimeout());
      // HttpsURLConnection asks its verifier only about a name that does not match.
      HostnameVerifier either =
          (host, session) ->
              standard.verify(host, session)
                  || settings.getHostnameVerifier().verify(host, session);
      return new SSLConnectionSocketFactory(
              settings.getSSLSocketFactory(),
              listed("https.protocols"),
              listed("https.cipherSuites"),
              either)
          .createLayeredSocket(plain, target, port, context);
    }

    private static String @Nullable [] listed(String property) {
      String value = System.getProperty(property, "");
      return value.isBlank() ? null : StringUtils.tokenizeToStringArray(value, ",");
    }
  }
}
