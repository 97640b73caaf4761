package dev.patience.http.okhttp;

import static dev.patience.http.okhttp.OkHttpDriver.enqueue;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.GaveUp;
import dev.patience.Listener;
import dev.patience.http.ClientPolicy;
import dev.patience.http.RawServer;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import okhttp3.CacheControl;
import okhttp3.Call;
import okhttp3.Dns;
import okhttp3.EventListener;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to OkHttp. */
@Execution(ExecutionMode.CONCURRENT)
class DeadlineOkHttpTest extends OkHttpFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDerivedClientKeepsTheRetriesAndAddsItsOwnSettings(boolean attemptTimeout) throws Exception {
    try (RawServer server =
        RawServer.onRequest(
            request -> {
              if (request.number == 1) {
                request.peer.hang();
              }
              request.reply(200, "ok");
            })) {
      OkHttpClient derived =
          wrapped(attemptTimeout)
              .newBuilder()
              .readTimeout(SHORT)
              .addInterceptor(
                  chain ->
                      chain.proceed(chain.request().newBuilder().addHeader("Late", "yes").build()))
              .build();
      assertThat(text(derived, to(server))).isEqualTo("ok");
      assertThat(server.requests())
          .hasSize(2)
          .allMatch(seen -> "yes".equals(seen.header("Late")) && seen.header(HEADER) != null);
    }
  }

  @ParameterizedTest
  @CsvSource({"false, try 4", "true, try 2"})
  void wrappingTwiceRetriesOnceUnderTheLastPolicyGiven(boolean newPolicy, String last)
      throws Exception {
    OkHttpClient once = wrapped();
    OkHttpClient twice =
        newPolicy ? wrap(once.newBuilder(), retries().maxAttempts(2)) : DeadlineOkHttp.wrap(once);
    try (RawServer server = RawServer.onRequest(r -> r.reply(503, "try " + r.number))) {
      assertThat(text(twice, to(server))).isEqualTo(last);
    }
    assertThat(twice.interceptors()).hasSameSizeAs(once.interceptors());
    assertThat(twice.networkInterceptors()).hasSameSizeAs(once.networkInterceptors());
  }

  @Test
  void theUsersInterceptorsSeeEachAttemptAfresh() throws Exception {
    AtomicInteger runs = new AtomicInteger();
    Interceptor signer =
        chain ->
            chain.proceed(
                chain.request().newBuilder().addHeader("Run", "" + runs.incrementAndGet()).build());
    OkHttpClient client =
        wrap(
            new OkHttpClient.Builder().addInterceptor(signer).addNetworkInterceptor(signer),
            retries());
    try (RawServer server = RawServer.onRequest(r -> r.reply(r.number == 1 ? 503 : 200, "ok"))) {
      assertThat(text(client, to(server))).isEqualTo("ok");
      assertThat(server.requests())
          .extracting(seen -> seen.header("Run"))
          .containsExactly("1,2", "3,4");
    }
  }

  @Test
  void aCallMadeEarlierObeysTheDeadlineAtExecute() throws Exception {
    try (RawServer server = stallingIn("headers")) {
      Call call = newCall(AMPLE, wrapped(), to(server));
      try (Deadline.Scope scope = Deadline.after(SHORT).attach()) {
        assertThatThrownBy(call::execute).hasCauseInstanceOf(DeadlineExceededException.class);
      }
      assertThat(call.isCanceled()).as("as after a callTimeout").isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "headers, false",
    "headers, true",
    "body, false",
    "body, true",
    "wait, false",
    "wait, true"
  })
  void theUsersCancelEndsTheCallInAnyPhase(String phase, boolean attemptTimeout) throws Exception {
    try (RawServer server = stallingIn(phase)) {
      Call call =
          newCall(
              AMPLE, wrapped(attemptTimeout).newBuilder().readTimeout(AMPLE).build(), to(server));
      CompletableFuture<Long> cancelled =
          CompletableFuture.supplyAsync(
              () -> {
                await().pollDelay(ofMillis(300)).until(() -> server.requests().size() == 1);
                call.cancel();
                return System.nanoTime();
              },
              task -> new Thread(task).start());
      assertThatThrownBy(() -> call.execute().body().string())
          .isInstanceOf(IOException.class)
          .isNotInstanceOf(InterruptedIOException.class);
      assertThat(Thread.interrupted()).isFalse();
      assertThat(Duration.ofNanos(System.nanoTime() - cancelled.get())).isLessThan(ofSeconds(10));
      assertThat(server.requests()).hasSize(1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "headers, false",
    "headers, true",
    "body, false",
    "body, true",
    "wait, false",
    "wait, true"
  })
  void theUsersCallTimeoutCoversAllAttempts(String phase, boolean attemptTimeout) throws Exception {
    try (RawServer server = stallingIn(phase)) {
      OkHttpClient client = wrapped(attemptTimeout).newBuilder().callTimeout(SHORT).build();
      long start = System.nanoTime();
      assertThatThrownBy(() -> text(client, to(server)))
          .isInstanceOf(InterruptedIOException.class)
          .hasMessage("timeout");
      assertThat(Thread.interrupted()).isFalse();
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(ofSeconds(9));
      assertThat(server.requests()).hasSize(1);
    }
  }

  @Test
  void aMissOnAnOnlyIfCachedRequestIsNotRetried() throws Exception {
    AtomicInteger attempts = new AtomicInteger();
    Interceptor offline =
        chain -> {
          attempts.incrementAndGet();
          return chain.proceed(
              chain.request().newBuilder().cacheControl(CacheControl.FORCE_CACHE).build());
        };
    OkHttpClient client = wrap(new OkHttpClient.Builder().addInterceptor(offline), retries());
    try (RawServer server = stallingIn("headers");
        Response miss = newCall(AMPLE, client, to(server)).execute()) {
      assertThat(miss.code()).isEqualTo(504);
      assertThat(attempts).hasValue(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"408, Server: test,", "503, Retry-After: 0, 0", "503, Retry-After: +5, +5"})
  void theCallerSeesRetryAfterAsItWasSent(int status, String header, String wait) throws Exception {
    try (RawServer server = RawServer.onRequest(request -> request.reply(status, "", header));
        Response response =
            newCall(AMPLE, wrapped(), to(server).post(RequestBody.create(new byte[1]))).execute()) {
      assertThat(response.headers("Retry-After"))
          .isEqualTo(wait == null ? List.of() : List.of(wait))
          .isEqualTo(response.networkResponse().headers("Retry-After"));
    }
  }

  @Test
  void aPostFollowsA307WithItsBodyAndWithoutItsCredentials() throws Exception {
    try (RawServer other = RawServer.onRequest(request -> request.reply(200, "ok"));
        RawServer first = RawServer.onRequest(r -> r.reply(307, "", "Location: " + other.url()))) {
      Request.Builder post =
          to(first).header("Authorization", "mine").post(RequestBody.create(new byte[5]));
      assertThat(text(wrapped(), post)).isEqualTo("ok");
      assertThat(other.requests().get(0).bodyLength).isEqualTo(5);
      assertThat(other.requests().get(0).header("Authorization")).isNull();
    }
  }

  @Test
  void aRedirectToAFilteredHostCarriesNoHeader() throws Exception {
    OkHttpClient client =
        DeadlineOkHttp.wrap(
            new OkHttpClient.Builder().dns(host -> LOOPBACK).build(),
            ClientPolicy.defaults().headerOnlyTo("service.test"::equals));
    try (RawServer other = RawServer.onRequest(request -> request.reply(200, "ok"));
        RawServer first = RawServer.onRequest(r -> r.reply(302, "", "Location: " + other.url()))) {
      assertThat(text(client, byName(first))).isEqualTo("ok");
      assertThat(first.requests().get(0).header(HEADER)).isNotNull();
      assertThat(other.requests().get(0).header(HEADER)).isNull();
    }
  }

  @ParameterizedTest
  @CsvSource({"false, 1", "true, 3"})
  void theUsersListenerHearsOfEachClone(boolean attemptTimeout, int expected) throws Exception {
    AtomicInteger starts = new AtomicInteger();
    EventListener listener =
        new EventListener() {
          @Override
          public void callStart(Call call) {
            starts.incrementAndGet();
          }
        };
    OkHttpClient client =
        DeadlineOkHttp.wrap(wrapped(attemptTimeout).newBuilder().eventListener(listener).build());
    try (RawServer server = RawServer.onRequest(r -> r.reply(r.number == 1 ? 503 : 200, "ok"))) {
      assertThat(enqueue(newCall(AMPLE, client, to(server))).get().body().string()).isEqualTo("ok");
      assertThat(server.requests()).allMatch(seen -> seen.header(HEADER) != null);
      assertThat(starts).hasValue(expected);
    }
  }

  @Test
  void aCallThatExpiresInTheQueueSendsNothingButReportsOnlyOnceDequeued() throws Exception {
    OkHttpClient client = wrapped().newBuilder().readTimeout(AMPLE).build();
    client.dispatcher().setMaxRequests(1);
    try (RawServer server = stallingIn("headers")) {
      Call holder = newCall(AMPLE, client, to(server));
      Future<Response> unused = enqueue(holder);
      await().until(() -> server.requests().size() == 1);
      Future<Response> queued = enqueue(newCall(ofMillis(1), client, to(server)));
      await().during(ofMillis(300)).until(() -> !queued.isDone());
      holder.cancel();
      assertThatThrownBy(queued::get).hasCauseInstanceOf(SocketTimeoutException.class);
      assertThat(server.connections()).isEqualTo(1);
    }
  }

  @Test
  void aLaterListenerLosesTheAttachedDeadlineOfAnEnqueuedCallButNotItsTag() throws Exception {
    OkHttpClient client = wrapped().newBuilder().eventListener(EventListener.NONE).build();
    try (RawServer server = RawServer.onRequest(request -> request.reply(200, ""))) {
      enqueue(newCall(AMPLE, client, to(server))).get().close();
      enqueue(client.newCall(to(server).tag(Deadline.class, Deadline.after(AMPLE)).build()))
          .get()
          .close();
      assertThat(server.requests())
          .extracting(seen -> seen.header(HEADER) != null)
          .containsExactly(false, true);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLaterResolverIsBoundedOnlyIfTheClientIsWrappedAgain(boolean again) throws Exception {
    CompletableFuture<List<InetAddress>> answer = new CompletableFuture<>();
    Dns stuck = host -> answer.join();
    OkHttpClient derived = wrapped().newBuilder().dns(stuck).build();
    OkHttpClient client = again ? DeadlineOkHttp.wrap(derived) : derived;
    try (RawServer server = stallingIn("headers")) {
      Future<Response> result = enqueue(newCall(SHORT, client, byName(server)));
      await().pollDelay(SHORT.plusMillis(300)).until(() -> result.isDone() == again);
      answer.complete(LOOPBACK);
      assertThatThrownBy(() -> result.get(10, TimeUnit.SECONDS))
          .hasCauseInstanceOf(SocketTimeoutException.class);
      assertThat(server.requests()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLaterInterceptorSeesDisguisedFailuresUnlessTheClientIsWrappedAgain(boolean again)
      throws Exception {
    List<IOException> seen = new CopyOnWriteArrayList<>();
    OkHttpClient derived =
        wrapped()
            .newBuilder()
            .addInterceptor(
                chain -> {
                  try {
                    return chain.proceed(chain.request());
                  } catch (IOException failure) {
                    seen.add(failure);
                    throw failure;
                  }
                })
            .build();
    try (RawServer server = RawServer.onRequest(RawServer.Request::drop)) {
      assertThatThrownBy(() -> text(again ? DeadlineOkHttp.wrap(derived) : derived, to(server)))
          .isExactlyInstanceOf(IOException.class);
      assertThat(seen)
          .hasSize(4)
          .allMatch(failure -> (failure instanceof ProtocolException) != again);
    }
  }

  /** An interceptor holds the response past the deadline, on one side of ours or the other. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aResponseThatArrivesAtTheDeadlineEndsAsATimeout(boolean outsideOurs) throws IOException {
    try (RawServer server = stallingIn("body")) {
      OkHttpClient.Builder builder = wrapped().newBuilder();
      builder
          .interceptors()
          .add(
              outsideOurs ? 0 : 1,
              chain -> {
                Response response = chain.proceed(chain.request());
                server.awaitAllClosed();
                return response;
              });
      Call call = newCall(SHORT.multipliedBy(2), builder.build(), to(server));

      assertThat(catchThrowable(() -> call.execute().body().string()))
          .isInstanceOf(SocketTimeoutException.class)
          .hasCauseInstanceOf(DeadlineExceededException.class);
    }
  }

  @Test
  void whatAnInterceptorThrowsAtAResponseIsNotRetried() throws IOException {
    IOException refusal = new IOException("Not found");
    Interceptor refusing =
        chain -> {
          chain.proceed(chain.request());
          throw refusal;
        };
    OkHttpClient client = wrap(new OkHttpClient.Builder().addInterceptor(refusing), retries());
    try (RawServer server = RawServer.onRequest(request -> request.reply(404, "no"))) {
      assertThat(catchThrowable(() -> text(client, to(server)))).isSameAs(refusal);
      assertThat(server.requests()).hasSize(1);
    }
  }

  @Test
  void aRedirectLoopIsNotRetried() throws IOException {
    try (RawServer server = RawServer.onRequest(request -> request.reply(302, "", "Location: /"))) {
      assertThat(catchThrowable(() -> text(wrapped(), to(server))))
          .isInstanceOf(ProtocolException.class);
      assertThat(server.requests()).hasSize(21);
    }
  }

  @Test
  void aPostsRedirectToAClosedPooledConnectionIsFollowed() throws IOException {
    OkHttpClient client = wrapped();
    try (RawServer result =
            RawServer.onRequest(
                request -> {
                  request.reply(200, "done");
                  throw new EOFException(); // Closes the connection.
                });
        RawServer form =
            RawServer.onRequest(
                request -> {
                  Thread.sleep(200); // Long enough for the other connection to be probed.
                  request.reply(303, "", "Location: " + result.url());
                })) {
      text(client, to(result));

      assertThat(text(client, to(form).post(RequestBody.create(new byte[1])))).isEqualTo("done");
      assertThat(form.requests()).hasSize(1);
    }
  }

  @Test
  void aResponseThatIsNeverClosedCanBeCollected() throws IOException {
    try (RawServer server = stallingIn("body")) {
      WeakReference<Call> call =
          new WeakReference<>(leak(wrapped(true).newCall(to(server).build())));
      await()
          .until(
              () -> {
                System.gc();
                return call.get() == null;
              });
    }
  }

  private static Call leak(Call call) throws IOException {
    call.execute();
    return call;
  }

  @Test
  void aTimeoutThatIsSlowToReportIsNotTakenForTheUsersCancel() throws IOException {
    Listener slow =
        new Listener() {
          @Override
          public void gaveUp(String name, GaveUp why, Duration took, Deadline deadline) {
            LockSupport.parkNanos(ofMillis(200).toNanos());
          }
        };
    OkHttpClient client = wrap(new OkHttpClient.Builder(), retries().listener(slow));
    try (RawServer server = stallingIn("headers")) {
      assertThatThrownBy(newCall(SHORT, client, to(server))::execute)
          .isInstanceOf(SocketTimeoutException.class);
    }
  }
}
