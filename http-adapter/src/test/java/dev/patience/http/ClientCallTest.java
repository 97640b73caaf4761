package dev.patience.http;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.BudgetAudit;
import dev.patience.Budgeted;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.GaveUp;
import dev.patience.GaveUp.Reason;
import dev.patience.Listener;
import dev.patience.OutcomeUnknown;
import dev.patience.Retrier;
import dev.patience.TestClock;
import dev.patience.http.FakeClient.Response;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The rules for sending a request again, on the fake clock. The contracts show each real client.
 */
class ClientCallTest {
  private static final long IDLE = Long.MAX_VALUE;

  private final List<Long> startMillis = new ArrayList<>();
  private final List<Reason> gaveUp = new ArrayList<>();
  private final List<String> cancelled = new ArrayList<>();
  private FakeClient client = client(retrier());
  private TestClock clock;

  @BeforeEach
  void attachClock() {
    clock = TestClock.attach();
  }

  @AfterEach
  void detachClock() {
    clock.close();
  }

  @ParameterizedTest
  @CsvSource({"200,1", "404,1", "408,4", "429,4", "500,1", "502,4", "503,4", "504,4"})
  void onlyTransientStatusesAreRetriedAndTheCallerGetsTheLast(int status, int attempts)
      throws Exception {
    assertThat(call("GET").mayRetry(status)).isEqualTo(attempts > 1);
    assertThat(call("POST").mayRetry(status)).isFalse();
    Response last = send(call("GET"), attempt -> new Response(status));
    assertThat(last.status).isEqualTo(status);
    assertThat(startMillis).hasSize(attempts);
    assertThat(client.released).hasSize(attempts - 1).doesNotContain(last);
    assertThat(gaveUp).hasSize(attempts > 1 ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource({
    "GET,,true,4",
    "get,,true,1",
    "HEAD,,true,4",
    "OPTIONS,,true,4",
    "TRACE,,true,4",
    "PUT,,true,4",
    "DELETE,,true,4",
    "PUT,,false,1",
    "POST,,true,1",
    "PATCH,,true,1",
    "POST,' ',true,1",
    "POST,key,true,4",
    "POST,key,false,1"
  })
  void aRequestThatLeftIsResentOnlyIfIdempotentAndReplayable(
      String method, String key, boolean replayable, int attempts) throws Exception {
    ClientCall<Response> call =
        client.newCall(
            Deadline.none(),
            method,
            "host",
            -1,
            name -> Optional.ofNullable(name.equals("Idempotency-Key") ? key : null),
            replayable);
    send(call, attempt -> new Response(503));
    assertThat(startMillis).hasSize(attempts);
    assertThat(gaveUp)
        .containsExactly(attempts == 1 ? Reason.NOT_RETRYABLE : Reason.ATTEMPTS_EXHAUSTED);
  }

  @Test
  void doNotRetryStopsAnyErrorAndMeansNothingOnASuccess() throws Exception {
    for (int status : new int[] {200, 500, 503}) {
      send(call("GET"), attempt -> new Response(status, Map.of("Do-Not-Retry", "quota-spent")));
    }
    assertThat(startMillis).hasSize(3);
    assertThat(gaveUp).containsExactly(Reason.ALREADY_RETRIED, Reason.ALREADY_RETRIED);
  }

  @Test
  void retryAfterCountsFromTheServersOwnDateAndEndsTheCallIfItDoesNotFit() throws Exception {
    Map<String, String> headers =
        Map.of(
            "Retry-After",
            "Sun, 06 Nov 1994 08:49:37 GMT",
            "Date",
            "Sun, 06 Nov 1994 08:49:30 GMT");
    send(call("GET", in(10_000)), attempt -> new Response(429, headers));
    assertThat(startMillis).containsExactly(0L, 7000L);
    assertThat(clock.elapsed()).isEqualTo(ofSeconds(7));
  }

  @ParameterizedTest
  @CsvSource({"GET,true,4,false", "GET,false,4,false", "POST,false,4,false", "POST,true,1,true"})
  void aWriteThatLeftFailsAsOutcomeUnknownAndAnyOtherIsRetried(
      String method, boolean leaves, int attempts, boolean unknown) {
    Throwable failure =
        failureOf(
            call(method),
            attempt -> {
              if (leaves) {
                attempt.tryLeave();
              }
              throw new IOException("reset");
            });
    assertThat(failure).hasMessage("reset");
    assertThat(startMillis).hasSize(attempts);
    assertThat(OutcomeUnknown.isMarked(failure)).isEqualTo(unknown);
  }

  @Test
  void aBodyThatCameUpShortIsNotSentAgain() {
    ClientCall<Response> call = call("PUT");
    Throwable failure =
        failureOf(
            call,
            attempt -> {
              attempt.tryLeave();
              call.forbidResending();
              throw new IOException();
            });
    assertThat(startMillis).hasSize(1);
    assertThat(OutcomeUnknown.isMarked(failure)).isFalse();
  }

  @Test
  void aFailureThatWillNotPassIsNotRetried() {
    for (Exception failure :
        List.of(
            new ProtocolException(),
            new IOException(new CertificateException()),
            new IllegalStateException())) {
      assertThat(
              failureOf(
                  call("GET"),
                  attempt -> {
                    throw failure;
                  }))
          .isSameAs(failure);
    }
    assertThat(startMillis).hasSize(3);
  }

  @Test
  void anUncheckedFailureIsJudgedByTheIoFailureBehindIt() {
    Throwable failure =
        failureOf(
            call("GET"),
            attempt -> {
              attempt.failsBecauseOf(new IOException());
              throw new IllegalStateException();
            });
    assertThat(failure).isInstanceOf(IllegalStateException.class);
    assertThat(startMillis).hasSize(4);
  }

  @Test
  void aClosedPooledConnectionIsFreeOnceAndLaterOnesAreProbed() {
    List<Integer> probedAt = new ArrayList<>();
    failureOf(
        call("GET"),
        attempt -> {
          attempt.mayReuse(IDLE, () -> probedAt.add(startMillis.size()));
          attempt.tryLeave();
          throw new IOException();
        });
    assertThat(startMillis).containsExactly(0L, 0L, 100L, 200L, 300L);
    assertThat(probedAt).containsExactly(2, 3, 4, 5);
  }

  @Test
  void aWriteGoesPastEveryConnectionThatFailsItsProbe() throws Exception {
    Response response =
        send(
            call("POST"),
            attempt -> {
              if (!attempt.mayReuse(IDLE, () -> startMillis.size() > 5)) {
                throw new IOException();
              }
              return new Response(201);
            });
    assertThat(response.status).isEqualTo(201);
    assertThat(startMillis).hasSize(6).containsOnly(0L);
  }

  @ParameterizedTest
  @CsvSource({
    "POST,java.io.IOException",
    "GET,java.net.ProtocolException",
    "GET,java.net.SocketTimeoutException"
  })
  void otherFailuresOnAPooledConnectionAreNotResentAtOnce(
      String method, Class<? extends IOException> type) {
    failureOf(
        call(method),
        attempt -> {
          attempt.mayReuse(0, () -> true);
          attempt.tryLeave();
          throw type.getConstructor().newInstance();
        });
    assertThat(startMillis).containsOnlyOnce(0L);
  }

  @Test
  void runningOutOfTimeThrowsTheClientsTimeoutAndResendsNothing() {
    Throwable failure =
        failureOf(
            call("GET", in(1000)),
            attempt -> {
              attempt.mayReuse(0, () -> true);
              clock.advance(ofSeconds(1));
              throw new IOException();
            });
    assertThat(failure)
        .isInstanceOf(SocketTimeoutException.class)
        .hasCauseInstanceOf(DeadlineExceededException.class)
        .hasMessage(GaveUp.find(failure).orElseThrow().getMessage());
    assertThat(startMillis).hasSize(1);
  }

  @Test
  void anInterruptedWaitIsAnIoFailureAndKeepsTheFlag() {
    Deadline.after(ofMillis(50)).onExpiry(Thread.currentThread()::interrupt);
    Throwable failure = failureOf(call("GET"), attempt -> new Response(503));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(failure).isExactlyInstanceOf(InterruptedIOException.class);

    Exception own = new CancellationException();
    assertThat(
            failureOf(
                call("GET"),
                attempt -> {
                  throw own;
                }))
        .isSameAs(own);
  }

  @Test
  void asyncAttemptsNeverOverlap() {
    client = client(retrier().overlap());
    List<CompletableFuture<Response>> sent = new ArrayList<>();
    CompletableFuture<Response> result = sendAsync(sent);
    clock.advance(ofSeconds(1));
    assertThat(sent).hasSize(1);
    Response ok = new Response(200);
    sent.get(0).complete(ok);
    assertThat(result).isCompletedWithValue(ok);
    assertThat(client.released).isEmpty();
  }

  @Test
  void cancellingAnAsyncCallStopsItAndReleasesALateResponse() {
    List<CompletableFuture<Response>> sent = new ArrayList<>();
    sendAsync(sent).cancel(true);
    Response late = new Response(503);
    sent.get(0).complete(late);
    clock.advance(ofSeconds(1));
    assertThat(sent).hasSize(1);
    assertThat(client.released).containsExactly(late);
  }

  @Test
  void aResponseThatArrivesDuringTheCancelIsReleased() {
    List<CompletableFuture<Response>> sent = new ArrayList<>();
    CompletableFuture<Response> result = sendAsync(sent);
    Response late = new Response(200);
    result.whenComplete((response, failure) -> sent.get(0).complete(late));
    result.cancel(true);
    assertThat(client.released).containsExactly(late);
  }

  @Test
  void anAsyncCallThatEndsOnItsAttemptTimeoutFailsWithTheClientsTimeout() {
    client = client(retrier().attemptTimeout(ofSeconds(1)));
    CompletableFuture<Response> result = sendAsync(new ArrayList<>());
    clock.advance(ofSeconds(5));
    assertThat(catchThrowable(() -> result.getNow(null)))
        .cause()
        .isInstanceOf(SocketTimeoutException.class)
        .hasCauseInstanceOf(TimeoutException.class);
  }

  @Test
  void theBodyGetsTheTotalLimitAndNotTheAttemptTimeout() throws Exception {
    client = client(retrier().attemptTimeout(ofSeconds(1)).totalLimit(ofSeconds(5)));
    ClientCall<Response> call = call("GET", in(9000));
    assertThat(call.bodyDeadline().remaining()).isEqualTo(ofSeconds(9));
    send(call, attempt -> new Response(200));
    assertThat(call.bodyDeadline().remaining()).isEqualTo(ofSeconds(5));
  }

  @Test
  void aLateBodyIsReportedOnceAndLeavesAWritesOutcomeUnknown() {
    ClientCall<Response> read = call("GET", in(0));
    IOException first = read.bodyTimeout();
    assertThat(cancelled).hasSize(1);
    assertThat(Stream.of(first, read.bodyTimeout()))
        .allMatch(timeout -> timeout instanceof SocketTimeoutException)
        .allMatch(timeout -> timeout.getCause() instanceof DeadlineExceededException)
        .noneMatch(OutcomeUnknown::isMarked);
    assertThat(cancelled).containsExactly("api BODY");

    assertThat(OutcomeUnknown.isMarked(call("POST", in(0).asProbe()).bodyTimeout())).isTrue();
    assertThat(cancelled).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"-1,api host ran", "0,api host:0 ran", "8080,api host:8080 ran"})
  void aFailureNamesTheHostAndAnyPort(int port, String start) {
    ClientCall<Response> call =
        client.newCall(in(0), "GET", "HOST", port, name -> Optional.empty(), true);
    assertThat(call.bodyTimeout()).hasMessageStartingWith(start);
  }

  @Test
  void theAuditListsTheClientsOwnTimeoutsIfItHasAny() {
    assertThat(audit(client.worstCase(Map.of("read", 0L, "connect", 1L))))
        .contains("sooner: connect 1 ms, read not set.");
    assertThat(audit(client.worstCase(Map.of()))).contains("unbounded").doesNotContain("sooner");
  }

  private static String audit(Budgeted request) {
    return BudgetAudit.callerWaits(ofSeconds(1)).add("api", request).toString();
  }

  private static Retrier.Builder retrier() {
    return Retrier.builder("api").backoff(ofMillis(100), 1);
  }

  private FakeClient client(Retrier.Builder retrier) {
    Listener listener =
        new Listener() {
          @Override
          public void gaveUp(String name, GaveUp why, Duration took, Deadline deadline) {
            gaveUp.add(why.reason());
          }

          @Override
          public void cancelled(String name, Work work) {
            cancelled.add(name + " " + work);
          }
        };
    return new FakeClient(ClientPolicy.defaults().retrier(retrier.build()).listener(listener));
  }

  private static Deadline in(long millis) {
    return Deadline.after(ofMillis(millis));
  }

  private ClientCall<Response> call(String method) {
    return call(method, Deadline.none());
  }

  private ClientCall<Response> call(String method, Deadline deadline) {
    return client.newCall(deadline, method, "host", -1, name -> Optional.empty(), true);
  }

  private Response send(ClientCall<Response> call, ClientCall.Send<Response, Exception> server)
      throws Exception {
    return call.execute(
        attempt -> {
          startMillis.add(clock.elapsed().toMillis());
          return server.run(attempt);
        });
  }

  private Throwable failureOf(
      ClientCall<Response> call, ClientCall.Send<Response, Exception> server) {
    return catchThrowable(() -> send(call, server));
  }

  private CompletableFuture<Response> sendAsync(List<CompletableFuture<Response>> sent) {
    return call("GET")
        .executeAsync(
            attempt -> {
              CompletableFuture<Response> answer = new CompletableFuture<>();
              sent.add(answer);
              return answer;
            });
  }
}
