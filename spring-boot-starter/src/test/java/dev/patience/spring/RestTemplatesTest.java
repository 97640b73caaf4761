package dev.patience.spring;

import static dev.patience.spring.ClientApp.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.patience.Deadline;
import dev.patience.http.ClientPolicy;
import dev.patience.http.DeadlineHeader;
import dev.patience.http.apache4.DeadlineApache4;
import dev.patience.http.okhttp.DeadlineOkHttp;
import java.io.IOException;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.http.HttpStatus;
import org.springframework.http.client.BufferingClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.OkHttp3ClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestTemplate;

/** The user's settings survive, above all where HttpURLConnection is replaced. */
@ExtendWith(OutputCaptureExtension.class)
class RestTemplatesTest {
  private final Downstream server = new Downstream();
  private final SimpleClientHttpRequestFactory stock = new SimpleClientHttpRequestFactory();

  RestTemplatesTest() throws IOException {}

  @AfterEach
  void stop() {
    server.close();
  }

  private void withBuilder(ThrowingConsumer<RestTemplateBuilder> test) {
    ClientApp.base()
        .withBean(ClientPolicy.class, ClientApp::quickRetries)
        .run(
            context ->
                test.accept(
                    context.getBean(RestTemplateBuilder.class).requestFactory(() -> stock)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTemplateStillWorksAfterItsContextHasClosed(boolean usedBefore) {
    List<RestTemplate> kept = new ArrayList<>();
    withBuilder(
        builder -> {
          kept.add(builder.build());
          if (usedBefore) {
            kept.get(0).getForObject(server.url("/ok"), String.class);
          }
        });
    assertThat(kept.get(0).postForObject(server.url("/ok"), "bye", String.class)).isEqualTo("ok");
  }

  @Test
  void wrappersInterceptorsAndTheProxyAreKept() throws IOException {
    try (Downstream proxy = new Downstream()) {
      stock.setProxy(new Proxy(Proxy.Type.HTTP, proxy.address()));
      AtomicInteger intercepted = new AtomicInteger();
      withBuilder(
          builder -> {
            RestTemplate template =
                builder
                    .requestFactory(() -> new BufferingClientHttpRequestFactory(stock))
                    .interceptors(
                        (request, body, next) -> {
                          intercepted.incrementAndGet();
                          return next.execute(request, body);
                        })
                    .build();
            assertThat(template.getForObject(server.url("/blip"), String.class)).isEqualTo("ok");
          });
      assertThat(proxy.requests).hasSize(2).containsOnly("GET " + server.url("/blip"));
      assertThat(intercepted).hasValue(1);
    }
  }

  @Test
  void theReadTimeoutHoldsFromTheBuilderOrThroughACast() {
    withBuilder(
        builder -> {
          RestTemplate built = builder.setReadTimeout(Duration.ofMillis(100)).build();
          assertThatThrownBy(() -> built.postForObject(server.url("/hang"), "", String.class))
              .hasCauseInstanceOf(SocketTimeoutException.class);
          RestTemplate cast = builder.setReadTimeout(Duration.ofHours(1)).build();
          ((SimpleClientHttpRequestFactory) cast.getRequestFactory()).setReadTimeout(100);
          assertThatThrownBy(() -> cast.getForObject(server.url("/stall"), String.class))
              .hasRootCauseInstanceOf(SocketTimeoutException.class);
        });
  }

  @Test
  void onlyAGetIsRedirectedAndCredentialsStayWithTheirHost() throws IOException {
    try (Downstream other = new Downstream()) {
      withBuilder(
          builder -> {
            RestTemplate template =
                builder.basicAuthentication("me", "secret").defaultHeader("Host", "copied").build();
            String moved = server.url("/moved?" + other.url("/there"));
            assertThat(template.postForEntity(moved, "order", String.class).getStatusCode())
                .isEqualTo(HttpStatus.FOUND);
            assertThat(template.getForObject(moved, String.class)).isEqualTo("ok");
          });
      assertThat(other.requests).containsExactly("GET /there");
      assertThat(other.headers.get(0).getFirst("Authorization")).isNull();
      assertThat(server.headers.get(1).getFirst("Authorization")).startsWith("Basic ");
      assertThat(server.headers.get(1).getFirst("Host")).startsWith("127.0.0.1:");
    }
  }

  @Test
  void oddAddressesArriveAsTheyWereWritten() {
    withBuilder(
        builder -> {
          builder.build().getForObject(URI.create(server.url("?a=1")), String.class);
          builder
              .build()
              .getForObject(URI.create(server.url("/a//b%2Fc;d?e=%7C+f&g")), String.class);

          builder.build().getForObject(URI.create(server.url("/moved?/c")), String.class);
        });
    assertThat(server.requests)
        .containsExactly("GET /?a=1", "GET /a//b%2Fc;d?e=%7C+f&g", "GET /moved?/c", "GET /c");
  }

  @Test
  void theJvmsTlsDefaultsDecideForEachRequest(@TempDir Path directory) throws Exception {
    SSLContext tls = selfSigned(directory.resolve("keys.p12"));
    HttpsServer https = HttpsServer.create();
    https.setHttpsConfigurator(new HttpsConfigurator(tls));
    SSLSocketFactory usualSockets = HttpsURLConnection.getDefaultSSLSocketFactory();
    HostnameVerifier usualVerifier = HttpsURLConnection.getDefaultHostnameVerifier();
    try (Downstream secure = new Downstream(https)) {
      String right = secure.url("/").replace("http:", "https:");
      String wrongName = right.replace("127.0.0.1", "localhost");
      withBuilder(
          builder -> {
            RestTemplate template = builder.build();
            HttpsURLConnection.setDefaultSSLSocketFactory(tls.getSocketFactory());
            assertThat(template.getForObject(right, String.class)).isEqualTo("ok");
            assertThatThrownBy(() -> template.getForObject(wrongName, String.class))
                .hasCauseInstanceOf(SSLException.class);
            HttpsURLConnection.setDefaultHostnameVerifier(
                (host, session) -> host.equals("localhost"));
            assertThat(template.getForObject(wrongName, String.class)).isEqualTo("ok");
            HttpsURLConnection.setDefaultSSLSocketFactory(usualSockets);
            assertThatThrownBy(() -> template.getForObject(right, String.class))
                .as("the pooled connection was made with other trust")
                .hasCauseInstanceOf(SSLException.class);
          });
    } finally {
      HttpsURLConnection.setDefaultSSLSocketFactory(usualSockets);
      HttpsURLConnection.setDefaultHostnameVerifier(usualVerifier);
    }
  }

  private static SSLContext selfSigned(Path file) throws Exception {
    String options =
        "keytool -genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass unused -keystore";
    List<String> command = new ArrayList<>(List.of(options.split(" ")));
    command.add(file.toString());
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), "unused".toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, "unused".toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return tls;
  }

  @Test
  void aFactoryThatCannotBeBoundedIsKeptAndNamedOnce(CapturedOutput log) {
    ClientHttpRequestFactory own = new SimpleClientHttpRequestFactory() {};
    withBuilder(
        builder -> {
          builder.requestFactory(() -> own).build();
          assertThat(builder.requestFactory(() -> own).build().getRequestFactory()).isSameAs(own);
        });
    assertThat(log.getAll())
        .containsOnlyOnce("cannot bound the request factory " + own.getClass().getName());
  }

  @Test
  void anUnbufferedUploadStillStreams(CapturedOutput log) {
    withBuilder(
        builder ->
            assertThat(
                    builder
                        .setBufferRequestBody(false)
                        .build()
                        .postForObject(server.url("/"), "order", String.class))
                .isEqualTo("ok"));
    assertThat(log.getAll()).contains("cannot bound an unbuffered upload");
  }

  @Test
  void aClientThatTheUserWrappedKeepsItsPolicy() {
    ClientPolicy grpc = ClientPolicy.defaults().header(DeadlineHeader.GRPC);
    withBuilder(
        builder -> {
          try (Deadline.Scope scope = within(60_000)) {
            for (ClientHttpRequestFactory own :
                List.of(
                    new OkHttp3ClientHttpRequestFactory(
                        DeadlineOkHttp.wrap(new okhttp3.OkHttpClient(), grpc)),
                    new HttpComponentsClientHttpRequestFactory(
                        DeadlineApache4.build(
                            org.apache.http.impl.client.HttpClients.custom(), grpc)))) {
              builder.requestFactory(() -> own).build().getForObject(server.url("/"), String.class);
            }
          }
        });
    assertThat(server.headers)
        .hasSize(2)
        .allMatch(
            sent -> sent.containsKey("grpc-timeout") && !sent.containsKey("Request-Timeout-Ms"));
  }
}
