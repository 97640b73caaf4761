package dev.patience.http.apache4;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.Deadline;
import dev.patience.GaveUp;
import dev.patience.OutcomeUnknown;
import dev.patience.http.ApacheContract;
import dev.patience.http.RawServer;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.http.HttpClientConnection;
import org.apache.http.HttpException;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpRequestInterceptor;
import org.apache.http.HttpResponse;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.client.ClientProtocolException;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.client.methods.HttpPut;
import org.apache.http.client.methods.HttpRequestWrapper;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.entity.FileEntity;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.DefaultServiceUnavailableRetryStrategy;
import org.apache.http.impl.client.HttpClientBuilder;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.impl.conn.BasicHttpClientConnectionManager;
import org.apache.http.impl.execchain.RequestAbortedException;
import org.apache.http.protocol.HttpContext;
import org.apache.http.protocol.HttpRequestExecutor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeadlineApache4Test extends ApacheContract {
  private final HttpClientBuilder builder = HttpClientBuilder.create();
  private CloseableHttpClient client;
  private volatile HttpUriRequest latest;

  @Test
  void interceptorsRunForEachAttemptAndTheRequestIsLeftAsItWas() throws Exception {
    RawServer server = serve(request -> request.reply(request.number == 1 ? 503 : 200, "ok"));
    AtomicInteger runs = new AtomicInteger();
    HttpRequestInterceptor numbering =
        (request, context) -> request.addHeader("Run", "" + runs.incrementAndGet());
    builder.addInterceptorLast(numbering);
    HttpGet request = new HttpGet(server.url());
    assertThat(text(send(request, within(Deadline.after(AMPLE))))).isEqualTo("ok");
    assertThat(server.requests()).extracting(seen -> seen.header("Run")).containsExactly("1", "2");
    assertThat(request.getAllHeaders()).isEmpty();
    assertThat(request.isAborted()).isFalse();
  }

  @Test
  void interceptorsSeeStandInsForTheRequestAndTheContext() throws Exception {
    RawServer server = serve(request -> request.reply(200, "ok"));
    List<Object> seen = new ArrayList<>();
    HttpRequestInterceptor noting =
        (request, context) -> {
          seen.addAll(List.of(((HttpRequestWrapper) request).getOriginal(), context));
          context.setAttribute("noted", true);
        };
    builder.addInterceptorLast(noting);
    HttpGet request = new HttpGet(server.url());
    HttpClientContext context = within(Deadline.after(AMPLE));
    text(send(request, context));
    assertThat(seen).hasSize(2).doesNotContain(request, context);
    assertThat(context.getAttribute("noted")).isEqualTo(true);
  }

  @Test
  void theUsersRetryHandlersAreReplaced() throws Exception {
    RawServer server =
        serve(
            request -> {
              if (request.path.equals("/drop")) {
                request.drop();
              }
              request.reply(503, "busy");
            });
    builder.setRetryHandler((failure, count, context) -> count < 3);
    builder.setServiceUnavailableRetryStrategy(new DefaultServiceUnavailableRetryStrategy(3, 1));
    assertThat(text(send("POST", server.url(), Deadline.none()))).isEqualTo("busy");
    assertThatThrownBy(() -> send("POST", server.url() + "/drop", Deadline.none()))
        .matches(OutcomeUnknown::isMarked);
    assertThat(server.requests()).hasSize(2);
  }

  @Test
  void theUsersRequestExecutorRunsForEachAttempt() throws Exception {
    RawServer server = serve(request -> request.reply(request.number == 1 ? 503 : 200, "ok"));
    builder.setRequestExecutor(
        new HttpRequestExecutor() {
          @Override
          public HttpResponse execute(
              HttpRequest request, HttpClientConnection connection, HttpContext context)
              throws IOException, HttpException {
            request.addHeader("Executor", "mine");
            return super.execute(request, connection, context);
          }
        });
    assertThat(text(send("GET", server.url(), Deadline.after(AMPLE)))).isEqualTo("ok");
    assertThat(server.requests())
        .hasSize(2)
        .allMatch(seen -> "mine".equals(seen.header("Executor")) && seen.header(HEADER) != null);
  }

  @Override
  protected CloseableHttpClient build() {
    CloseableHttpClient built = DeadlineApache4.build(builder, policy);
    opened.add(built);
    return built;
  }

  @Override
  protected Answer send(String method, String url, Deadline deadline) throws IOException {
    return send(RequestBuilder.create(method).setUri(url).build(), within(deadline));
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
    return RequestAbortedException.class;
  }

  @Override
  protected Class<?> protocolFailureType() {
    return ClientProtocolException.class;
  }

  @Override
  protected void limitThePoolToOne() {
    builder.setMaxConnPerRoute(1);
  }

  @Override
  protected void useTheBasicConnectionManager() {
    builder.setConnectionManager(new BasicHttpClientConnectionManager());
  }

  @Override
  protected void resolveWith(Supplier<InetAddress[]> addresses) {
    builder.setDnsResolver(host -> addresses.get());
  }

  @Override
  protected void useProxyAt(int port) {
    builder.setProxy(new HttpHost("127.0.0.1", port));
  }

  @Override
  protected void logInAt(int port) {
    BasicCredentialsProvider logins = new BasicCredentialsProvider();
    logins.setCredentials(
        new AuthScope("127.0.0.1", port), new UsernamePasswordCredentials("me", "pw"));
    builder.setDefaultCredentialsProvider(logins);
  }

  private static HttpClientContext within(Deadline deadline) {
    return DeadlineApache4.withDeadline(HttpClientContext.create(), deadline);
  }

  @Test
  void aBodyWhoseFileIsMissingIsNotRetried(@TempDir File directory) throws IOException {
    try (RawServer server = RawServer.onRequest(request -> request.reply(200, ""));
        CloseableHttpClient client = DeadlineApache4.build(HttpClients.custom())) {
      HttpPut put = new HttpPut(server.url());
      put.setEntity(new FileEntity(new File(directory, "missing")));

      Throwable failure = catchThrowable(() -> client.execute(put));

      assertThat(failure).isInstanceOf(FileNotFoundException.class);
      assertThat(GaveUp.find(failure).orElseThrow().attempts()).isEqualTo(1);
    }
  }
}
