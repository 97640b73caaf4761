package dev.patience.http;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Comparator.reverseOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.http.ServerContract.Handler;
import dev.patience.http.ServerContract.Server;
import dev.patience.http.jdk.JdkServer;
import dev.patience.http.servlet.Container;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A caller and three services in a row, each on another server and with another client. Over the
 * four rotations, every client and every server takes every place.
 */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(60)
class ChainTest {
  private static final ServerPolicy POLICY = ServerPolicy.internal(ofSeconds(300));
  private static final Duration CALLER_WAITS = ofSeconds(3);
  private static final Duration MARGIN = ofSeconds(2);
  private static final List<ServerKind> SERVERS =
      List.of(JdkServer::serve, Container.TOMCAT::serve, Container.JETTY::serve);

  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  /** In the order that a request passes them. */
  private final List<Service> services = new ArrayList<>();

  @AfterEach
  void closeServers() throws Exception {
    for (AutoCloseable server : open) {
      server.close();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void whenTheLastHopHangsEveryHopStopsByTheFirstCallersDeadline(int rotation) throws Exception {
    RawServer last =
        RawServer.onRequest(
            request -> {
              if (request.number > 1) {
                request.peer.hang();
              }
              request.reply(200, "");
            });
    open.add(last);
    Callable<Integer> call = chain(rotation, true, client(rotation + 3).get(last.url(), true));
    // A cold server's start is time in transit, which no header can count.
    assertThat(call.call()).isEqualTo(200);
    services.forEach(service -> service.timeLeft.clear());

    Deadline late = Deadline.after(CALLER_WAITS.plus(MARGIN));
    Deadline deadline = Deadline.after(CALLER_WAITS);
    try (Deadline.Scope scope = deadline.attach()) {
      assertThat(call.call()).isEqualTo(504);
    } catch (IOException ownDeadline) {
      // The next hop's 504 races with the caller's own deadline. Either is right.
      if (!(ownDeadline.getCause() instanceof DeadlineExceededException)) {
        throw ownDeadline;
      }
    }
    assertThat(deadline.remaining()).as("time unused").isLessThan(CALLER_WAITS.dividedBy(2));
    // A retry may still be on its way to a service, until the deadline.
    await().until(() -> deadline.isExpired() && idle());
    last.awaitAllClosed();
    assertThat(late.isExpired()).as("work went on after the deadline").isFalse();

    assertThat(services)
        .extracting(service -> service.timeLeft.get(0))
        .allMatch(left -> left.compareTo(CALLER_WAITS) < 0)
        .doesNotHaveDuplicates()
        .isSortedAccordingTo(reverseOrder());
    int requests = requests();
    await().during(ofSeconds(1)).until(() -> idle() && requests() == requests);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void whenTheLastHopAnswers503ItSeesFourRequests(int rotation) throws Exception {
    Callable<Integer> call = chain(rotation, true, () -> 503);
    assertThat(Deadline.after(ofSeconds(50)).wrapCallable(call).call()).isEqualTo(503);
    assertThat(services).extracting(Service::requests).containsExactly(1, 1, 4);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void threePlainRetryLayersMakeSixtyFour(int rotation) throws Exception {
    assertThat(chain(rotation, false, () -> 503).call()).isEqualTo(503);
    assertThat(services).extracting(Service::requests).containsExactly(4, 16, 64);
  }

  /**
   * Starts the services, of which the third does that work, and returns the first caller's call.
   */
  private Callable<Integer> chain(int rotation, boolean patient, Callable<Integer> work)
      throws Exception {
    Callable<Integer> next = work;
    for (int place = 2; place >= 0; place--) {
      Service service = new Service(next);
      services.add(0, service);
      Server server =
          SERVERS
              .get((rotation + place) % SERVERS.size())
              .serve(patient ? List.of(POLICY) : List.of(), service);
      open.add(server);
      Callable<Integer> get =
          client(rotation + place).get("http://127.0.0.1:" + server.port(), patient);
      next = patient ? get : withPlainRetries(get);
    }
    return next;
  }

  private int requests() {
    return services.stream().mapToInt(Service::requests).sum();
  }

  private boolean idle() {
    return services.stream().allMatch(service -> service.working.get() == 0);
  }

  private static ChainClient client(int number) {
    return ChainClient.values()[number % ChainClient.values().length];
  }

  private static Callable<Integer> withPlainRetries(Callable<Integer> get) {
    RetryConfig config =
        RetryConfig.<Integer>custom()
            .maxAttempts(4)
            .waitDuration(ofMillis(1))
            .retryOnResult(status -> status == 503)
            .build();
    return Retry.decorateCallable(Retry.of("plain", config), get);
  }

  private interface ServerKind {
    Server serve(List<ServerPolicy> filters, Handler handler) throws Exception;
  }

  /** Answers with the status that its work gives, and lets a failure escape. */
  private static final class Service implements Handler {
    final List<Duration> timeLeft = new CopyOnWriteArrayList<>();
    final AtomicInteger working = new AtomicInteger();

    private final Callable<Integer> work;

    Service(Callable<Integer> work) {
      this.work = work;
    }

    int requests() {
      return timeLeft.size();
    }

    @Override
    public int handle() throws Exception {
      working.incrementAndGet();
      timeLeft.add(Deadline.current().remaining());
      try {
        return work.call();
      } finally {
        working.decrementAndGet();
      }
    }
  }
}
