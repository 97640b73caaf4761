package dev.patience.http.okhttp;

import static dev.patience.http.okhttp.OkHttpDriver.enqueue;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.DeadlineExceededException;
import dev.patience.http.RawServer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call behaves alike whether it or a clone makes the attempts. */
@Execution(ExecutionMode.CONCURRENT)
class OkHttpCallsTest extends OkHttpFixture {
  /** Callbacks often ignore the failure of a cancelled call, as Retrofit's for RxJava does. */
  @ParameterizedTest
  @ValueSource(strings = {"headers", "body"})
  void anEnqueuedCallThatRunsOutDoesNotLookCancelled(String phase) throws IOException {
    try (RawServer server = stallingIn(phase)) {
      Call call = newCall(SHORT, wrapped(), to(server));
      assertThat(catchThrowable(() -> enqueue(call).get().body().string()))
          .hasStackTraceContaining(DeadlineExceededException.class.getName());
      server.awaitAllClosed();
      assertThat(call.isCanceled()).isFalse();
    }
  }

  @Test
  void anInterceptorAheadOfOursRunsOnceForAnEnqueuedCall() throws Exception {
    AtomicInteger runs = new AtomicInteger();
    OkHttpClient.Builder builder = wrapped().newBuilder();
    builder
        .interceptors()
        .add(
            0,
            chain -> {
              runs.incrementAndGet();
              return chain.proceed(chain.request());
            });
    try (RawServer server = RawServer.onRequest(request -> request.reply(200, ""))) {
      enqueue(newCall(AMPLE, builder.build(), to(server))).get().close();
      assertThat(runs).hasValue(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTimeoutSetOnTheCallItselfCoversTheBody(boolean attemptTimeout) throws IOException {
    try (RawServer server = stallingIn("body")) {
      Call call = newCall(AMPLE, wrapped(attemptTimeout), to(server));
      call.timeout().timeout(SHORT.toMillis(), TimeUnit.MILLISECONDS);
      assertThatThrownBy(() -> call.execute().body().string())
          .isExactlyInstanceOf(InterruptedIOException.class);
    }
  }

  @Test
  void aCallWhoseTimeoutWasLiftedOutlastsTheClients() throws IOException {
    OkHttpClient client = wrapped(true).newBuilder().callTimeout(ofMillis(50)).build();
    try (RawServer server =
        RawServer.onRequest(
            request -> {
              Thread.sleep(300);
              request.reply(200, "ok");
            })) {
      Call call = newCall(AMPLE, client, to(server));
      call.timeout().clearTimeout();
      assertThat(call.execute().body().string()).isEqualTo("ok");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCancelByAnInterceptorIsNotRetried(boolean attemptTimeout) throws IOException {
    AtomicInteger runs = new AtomicInteger();
    Interceptor cancelling =
        chain -> {
          runs.incrementAndGet();
          chain.call().cancel();
          return chain.proceed(chain.request());
        };
    OkHttpClient client = wrapped(attemptTimeout).newBuilder().addInterceptor(cancelling).build();
    try (RawServer server = stallingIn("headers")) {
      assertThatThrownBy(() -> text(client, to(server))).hasMessage("Canceled");
      assertThat(runs).hasValue(1);
    }
  }

  @Test
  void aFailureOfAnInterceptorsSecondRequestIsRetried() throws IOException {
    Interceptor loggingIn =
        chain -> {
          chain.proceed(chain.request()).close();
          return chain.proceed(chain.request());
        };
    OkHttpClient client = wrap(new OkHttpClient.Builder().addInterceptor(loggingIn), retries());
    try (RawServer server =
        RawServer.onRequest(
            request -> {
              if (request.number == 2) {
                request.drop();
              }
              request.reply(200, "ok");
            })) {
      assertThat(text(client, to(server))).isEqualTo("ok");
    }
  }
}
