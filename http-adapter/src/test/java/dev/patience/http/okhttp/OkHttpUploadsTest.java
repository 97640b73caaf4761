package dev.patience.http.okhttp;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.patience.http.RawServer;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.Dns;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;
import okio.BufferedSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Request bodies that are streams. */
@Execution(ExecutionMode.CONCURRENT)
class OkHttpUploadsTest extends OkHttpFixture {
  private static RequestBody streamOf(String text, boolean oneShot) {
    Buffer stream = new Buffer().writeUtf8(text);
    return new RequestBody() {
      @Override
      public MediaType contentType() {
        return null;
      }

      @Override
      public long contentLength() {
        return oneShot ? text.length() : -1;
      }

      @Override
      public boolean isOneShot() {
        return oneShot;
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        sink.writeAll(stream);
      }
    };
  }

  private static RequestBody formWith(RequestBody file) {
    return new MultipartBody.Builder("boundary")
        .setType(MultipartBody.FORM)
        .addFormDataPart("title", "first")
        .addFormDataPart("file", "order.txt", file)
        .build();
  }

  /** As an interceptor that signs the body must. */
  private static Response buffering(Interceptor.Chain chain) throws IOException {
    Buffer copy = new Buffer();
    chain.request().body().writeTo(copy);
    return chain.proceed(
        chain.request().newBuilder().post(RequestBody.create(copy.readByteArray())).build());
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "false, true", "true, true"})
  void aStreamThatAnInterceptorHasReadIsNotSentEmpty(boolean oneShot, boolean asPart)
      throws IOException {
    RequestBody stream = streamOf("order", oneShot);
    RequestBody body = asPart ? formWith(stream) : stream;
    AtomicInteger lookups = new AtomicInteger();
    Dns failingOnce =
        host -> {
          if (lookups.incrementAndGet() == 1) {
            throw new UnknownHostException(host);
          }
          return LOOPBACK;
        };
    OkHttpClient client =
        wrap(
            new OkHttpClient.Builder()
                .dns(failingOnce)
                .addInterceptor(OkHttpUploadsTest::buffering),
            retries());
    try (RawServer server = RawServer.onRequest(request -> request.reply(200, "ok"))) {
      assertThatThrownBy(() -> text(client, byName(server).post(body)))
          .isInstanceOf(UnknownHostException.class);
      assertThat(server.requests()).isEmpty();
    }
  }

  @Test
  void aFormWithAOneShotPartArrivesWholeAndIsNotResent() throws IOException {
    RequestBody form = formWith(streamOf("order", true));
    try (RawServer server = RawServer.onRequest(request -> request.reply(503, "busy"))) {
      assertThat(text(wrapped(), to(server).put(form))).isEqualTo("busy");
      assertThat(server.requests())
          .extracting(seen -> seen.bodyLength)
          .containsExactly(form.contentLength());
      assertThat(server.requests().get(0).header("Content-Type"))
          .isEqualTo("multipart/form-data; boundary=boundary");
    }
  }

  @Test
  void aStreamThatAnInterceptorHasReadGetsPastAClosedPooledConnectionWhole() throws IOException {
    OkHttpClient client =
        wrap(new OkHttpClient.Builder().addInterceptor(OkHttpUploadsTest::buffering), retries());
    try (RawServer server = RawServer.onConnection(peer -> peer.next().reply(200, "ok"))) {
      text(client, to(server).post(streamOf("first", true)));
      await().pollDelay(ofMillis(200)).until(() -> true); // Long enough to be probed.
      text(client, to(server).post(streamOf("order", true)));
      assertThat(server.requests()).extracting(seen -> seen.bodyLength).containsExactly(5L, 5L);
    }
  }

  @Test
  void aDuplexRequestEndsAtTheDeadlineThoughItsResponseIsUnread() throws IOException {
    CompletableFuture<BufferedSink> upload = new CompletableFuture<>();
    RequestBody duplex =
        new RequestBody() {
          @Override
          public MediaType contentType() {
            return null;
          }

          @Override
          public boolean isDuplex() {
            return true;
          }

          @Override
          public void writeTo(BufferedSink sink) {
            upload.complete(sink);
          }
        };
    OkHttpClient client =
        wrap(new OkHttpClient.Builder().protocols(List.of(Protocol.H2_PRIOR_KNOWLEDGE)), retries());
    try (RawServer server = RawServer.onConnection(OkHttpUploadsTest::answerOneHttp2Stream);
        Response response = newCall(SHORT, client, to(server).post(duplex)).execute()) {
      await()
          .until(
              () -> catchThrowable(() -> upload.get().writeByte(1).flush()) instanceof IOException);
      assertThatThrownBy(response.body()::string).isInstanceOf(SocketTimeoutException.class);
    }
  }

  /**
   * Awaits a HEADERS frame, sends empty SETTINGS and status 200 on stream 3, and leaves it open.
   */
  private static void answerOneHttp2Stream(RawServer.Peer peer) throws IOException {
    DataInputStream in = new DataInputStream(peer.socket.getInputStream());
    in.readNBytes(24);
    int lengthAndType;
    do {
      lengthAndType = in.readInt();
      in.readNBytes(5 + (lengthAndType >>> 8));
    } while ((lengthAndType & 0xff) != 1);
    peer.write("\0\0\0\4\0\0\0\0\0" + "\0\0\1\1\4\0\0\0\3\210");
    peer.hang();
  }
}
