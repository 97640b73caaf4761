package dev.patience.http.webclient;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.patience.http.Certificates;
import dev.patience.http.ClientDriver;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.timeout.ReadTimeoutException;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.PasswordAuthentication;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.HttpMethod;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.BodyExtractors;
import org.springframework.web.reactive.function.BodyInserters;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientRequest;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.resources.LoopResources;

/** WebClient on Reactor Netty. The contract sees the IOException inside WebClient's exceptions. */
final class WebClientDriver implements ClientDriver {
  static final LoopResources LOOP = LoopResources.create("webclient-test", 1, true);

  /** It uses the JVM's resolver, since Netty's would ask the machine's name servers. */
  static HttpClient netty() {
    return HttpClient.create(ConnectionProvider.create("test", 50))
        .runOn(LOOP)
        .resolver(DefaultAddressResolverGroup.INSTANCE);
  }

  @Override
  public Client open(Setup setup) {
    assumeTrue(setup.proxy == null, "WebClient keeps no cookies, and only tunnels through proxies");
    AtomicBoolean http2 = new AtomicBoolean();
    HttpClient netty =
        configured(setup).doOnResponse((response, to) -> http2.set(to.channel().parent() != null));
    WebClient.Builder builder =
        WebClient.builder()
            .clientConnector(new ReactorClientHttpConnector(netty))
            .filter(DeadlineWebClient.filter(setup.policy));
    if (setup.login != null) {
      builder.filter(answering(setup.login));
    }
    WebClient client = builder.build();
    return request -> {
      try {
        ResponseEntity<Flux<DataBuffer>> response = send(client, request).block();
        InputStream body = new Chunks(response.getBody());
        return new Reply(
            response.getStatusCodeValue(),
            http2.get(),
            request.streamed ? body : new ByteArrayInputStream(body.readAllBytes()));
      } catch (WebClientException failure) {
        throw unwrapped(failure);
      }
    };
  }

  @Override
  public Class<? extends IOException> timeoutType() {
    return SocketTimeoutException.class;
  }

  private static HttpClient configured(Setup setup) {
    HttpClient netty = netty().responseTimeout(setup.ownTimeout);
    if (setup.followsRedirects) {
      netty = netty.followRedirect(WebClientDriver::follows);
    }
    if (setup.http2) {
      netty =
          netty.protocol(
              setup.tls == null ? HttpProtocol.H2C : HttpProtocol.H2, HttpProtocol.HTTP11);
    }
    Consumer<SslContextBuilder> trust = tls -> tls.trustManager(certificate());
    return setup.tls == null
        ? netty
        : netty.secure(
            spec ->
                spec.sslContext(
                    setup.http2
                        ? Http2SslContextSpec.forClient().configure(trust)
                        : Http11SslContextSpec.forClient().configure(trust)));
  }

  private static boolean follows(HttpClientRequest request, HttpClientResponse response) {
    String location = response.responseHeaders().get("Location");
    return location != null
        && !(request.resourceUrl().startsWith("https:") && location.startsWith("http:"));
  }

  private static X509Certificate certificate() {
    try {
      KeyStore store =
          KeyStore.getInstance(Certificates.STORE.toFile(), Certificates.PASSWORD.toCharArray());
      return (X509Certificate) store.getCertificate(store.aliases().nextElement());
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static ExchangeFilterFunction answering(PasswordAuthentication login) {
    return (request, next) -> {
      ClientRequest again =
          ClientRequest.from(request)
              .headers(
                  all -> all.setBasicAuth(login.getUserName(), new String(login.getPassword())))
              .build();
      return next.exchange(request)
          .flatMap(
              first ->
                  first.rawStatusCode() == 401
                      ? first.releaseBody().then(next.exchange(again))
                      : Mono.just(first));
    };
  }

  private static Mono<ResponseEntity<Flux<DataBuffer>>> send(WebClient client, Request request) {
    WebClient.RequestBodySpec spec =
        client.method(HttpMethod.valueOf(request.method)).uri(URI.create(request.url));
    request.headers.forEach(spec::header);
    if (request.explicit != null) {
      spec.attribute(DeadlineWebClient.ATTRIBUTE, request.explicit);
    }
    if (request.body != null) {
      if (request.length >= 0) {
        spec.contentLength(request.length);
      }
      spec.body(
          BodyInserters.fromDataBuffers(
              DataBufferUtils.readInputStream(
                  request.body::get, DefaultDataBufferFactory.sharedInstance, 8192)));
    }
    return spec.retrieve()
        .onRawStatus(status -> true, response -> Mono.empty())
        .toEntityFlux(BodyExtractors.toDataBuffers());
  }

  private static IOException unwrapped(RuntimeException failure) {
    Throwable cause = failure.getCause();
    if (cause instanceof ReadTimeoutException) {
      cause = new SocketTimeoutException();
    }
    if (!(cause instanceof IOException)) {
      return new IOException(failure);
    }
    Stream.of(failure.getSuppressed()).forEach(cause::addSuppressed);
    return (IOException) cause;
  }

  /** A body that is read only as fast as its reader asks. */
  private static final class Chunks extends InputStream {
    private final Stream<byte[]> stream;
    private final Iterator<byte[]> chunks;
    private InputStream chunk = InputStream.nullInputStream();

    Chunks(Flux<DataBuffer> body) {
      stream = body.map(Chunks::bytes).toStream(4);
      chunks = stream.iterator();
    }

    private static byte[] bytes(DataBuffer buffer) {
      byte[] bytes = new byte[buffer.readableByteCount()];
      DataBufferUtils.release(buffer.read(bytes));
      return bytes;
    }

    @Override
    public int read() throws IOException {
      return hasMore() ? chunk.read() : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      return length == 0 ? 0 : hasMore() ? chunk.read(buffer, offset, length) : -1;
    }

    @Override
    public void close() {
      stream.close();
    }

    private boolean hasMore() throws IOException {
      try {
        while (chunk.available() == 0 && chunks.hasNext()) {
          chunk = new ByteArrayInputStream(chunks.next());
        }
        return chunk.available() > 0;
      } catch (RuntimeException failure) {
        throw unwrapped(failure);
      }
    }
  }
}
