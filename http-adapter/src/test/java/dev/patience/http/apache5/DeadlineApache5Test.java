package dev.patience.http.apache5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.Deadline;
import dev.patience.OutcomeUnknown;
import dev.patience.http.ApacheContract;
import dev.patience.http.RawServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.hc.client5.http.ClientProtocolException;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.classic.methods.HttpUriRequest;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.RequestFailedException;
import org.apache.hc.client5.http.impl.io.BasicHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ConnectionRequestTimeoutException;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequestInterceptor;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.HttpClientConnection;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.junit.jupiter.api.Test;

class DeadlineApache5Test extends ApacheContract {
  private final HttpClientBuilder builder = HttpClientBuilder.create();
  private CloseableHttpClient client;
  private volatile HttpUriRequest latest;

  @Test
  void interceptorsRunForEachAttemptAndTheRequestIsLeftAsItWas() throws Exception {
    RawServer server = serve(request -> request.reply(request.number == 1 ? 503 : 200, "ok"));
    AtomicInteger runs = new AtomicInteger();
    HttpRequestInterceptor numbering =
        (request, entity, context) -> request.addHeader("Run", "" + runs.incrementAndGet());
    builder.addRequestInterceptorLast(numbering);
    HttpGet request = new HttpGet(server.url());
    assertThat(text(send(request, within(Deadline.after(AMPLE))))).isEqualTo("ok");
    assertThat(server.requests()).extracting(seen -> seen.header("Run")).containsExactly("1", "2");
    assertThat(request.getHeaders()).isEmpty();
    assertThat(request.isAborted()).isFalse();
  }

  @Test
  void theUsersRequestExecutorSeesEachRequestOnce() throws Exception {
    RawServer server = serve(request -> request.reply(200, "ok"));
    List<String> methods = new ArrayList<>();
    builder.setRequestExecutor(
        new HttpRequestExecutor() {
          @Override
          public ClassicHttpResponse execute(
              ClassicHttpRequest request, HttpClientConnection connection, HttpContext context)
              throws IOException, HttpException {
            methods.add(request.getMethod());
            return super.execute(request, connection, context);
          }
        });
    text(send("GET", server.url(), Deadline.none()));
    text(send("POST", server.url(), Deadline.none()));
    assertThat(methods).containsExactly("GET", "POST");
  }

  @Test
  void onlyTheStandardPoolsConnectionsAreProbed() throws Exception {
    RawServer server =
        serve(
            request -> {
              request.reply(200, "ok");
              request.drop();
            });
    BasicHttpClientConnectionManager single = new BasicHttpClientConnectionManager();
    single.setValidateAfterInactivity(TimeValue.ofMinutes(1));
    builder.setConnectionManager(single);
    text(send("GET", server.url(), Deadline.none()));
    server.awaitAllClosed();
    Thread.sleep(200); // Long enough to count as idle.
    assertThatThrownBy(() -> send("POST", server.url(), Deadline.none()))
        .matches(OutcomeUnknown::isMarked);
  }

  @Test
  void theUsersLimitOnWaitingForThePoolHolds() throws Exception {
    RawServer server = serve(request -> request.reply(200, "ok"));
    limitThePoolToOne();
    Answer holder = send("GET", server.url(), Deadline.none());
    HttpGet impatient = new HttpGet(server.url());
    impatient.setConfig(
        RequestConfig.custom().setConnectionRequestTimeout(Timeout.ofMilliseconds(20)).build());
    assertThatThrownBy(() -> send(impatient, within(Deadline.after(AMPLE))))
        .isInstanceOf(ConnectionRequestTimeoutException.class);
    assertThat(text(holder)).isEqualTo("ok");
    assertThat(text(send("GET", server.url(), Deadline.after(AMPLE)))).isEqualTo("ok");
  }

  @Test
  void theUsersRetryStrategyIsReplaced() throws Exception {
    RawServer server = serve(request -> request.reply(503, "busy"));
    builder.setRetryStrategy(new DefaultHttpRequestRetryStrategy(3, TimeValue.ofMilliseconds(1)));
    assertThat(text(send("POST", server.url(), Deadline.none()))).isEqualTo("busy");
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void theUsersFirstExecInterceptorRunsInsideEachAttempt() throws Exception {
    RawServer server = serve(request -> request.reply(request.number == 1 ? 503 : 200, "ok"));
    List<Boolean> bounded = new ArrayList<>();
    builder.addExecInterceptorFirst(
        "mine",
        (request, scope, chain) -> {
          bounded.add(Deadline.current().isBounded());
          return chain.proceed(request, scope);
        });
    assertThat(text(send("GET", server.url(), Deadline.after(AMPLE)))).isEqualTo("ok");
    assertThat(bounded).containsExactly(true, true);
  }

  @Override
  protected CloseableHttpClient build() {
    CloseableHttpClient built = DeadlineApache5.build(builder, policy);
    opened.add(built);
    return built;
  }

  @Override
  protected Answer send(String method, String url, Deadline deadline) throws IOException {
    return send(new HttpUriRequestBase(method, URI.create(url)), within(deadline));
  }

  private Answer send(HttpUriRequest request, HttpClientContext context) throws IOException {
    if (client == null) {
      client = build();
    }
    latest = request;
    CloseableHttpResponse response = client.execute(request, context);
    return new Answer(response.getEntity().getContent(), response);
  }

  @Override
  protected void abortLatest() {
    latest.abort();
  }

  @Override
  protected Class<?> abortType() {
    return RequestFailedException.class;
  }

  @Override
  protected Class<?> protocolFailureType() {
    return ClientProtocolException.class;
  }

  @Override
  protected void limitThePoolToOne() {
    builder.setConnectionManager(
        PoolingHttpClientConnectionManagerBuilder.create().setMaxConnPerRoute(1).build());
  }

  @Override
  protected void useTheBasicConnectionManager() {
    builder.setConnectionManager(new BasicHttpClientConnectionManager());
  }

  @Override
  protected void resolveWith(Supplier<InetAddress[]> addresses) {
    SystemDefaultDnsResolver resolver =
        new SystemDefaultDnsResolver() {
          @Override
          public InetAddress[] resolve(String host) {
            return addresses.get();
          }
        };
    builder.setConnectionManager(
        PoolingHttpClientConnectionManagerBuilder.create().setDnsResolver(resolver).build());
  }

  @Override
  protected void useProxyAt(int port) {
    builder.setProxy(new HttpHost("127.0.0.1", port));
  }

  @Override
  protected void logInAt(int port) {
    BasicCredentialsProvider logins = new BasicCredentialsProvider();
    logins.setCredentials(
        new AuthScope("127.0.0.1", port),
        new UsernamePasswordCredentials("me", "pw".toCharArray()));
    builder.setDefaultCredentialsProvider(logins);
  }

  private static HttpClientContext within(Deadline deadline) {
    return DeadlineApache5.withDeadline(HttpClientContext.create(), deadline);
  }
}
