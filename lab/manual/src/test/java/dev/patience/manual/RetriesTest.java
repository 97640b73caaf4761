package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.CallRules;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.Retrier;
import dev.patience.Verdict;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class RetriesTest extends OnTestClock {
  private final List<Integer> timeouts = new ArrayList<>();
  private final List<Response> responses = new ArrayList<>();

  @Test
  void aRetryGetsTheTimeThatIsLeft() throws IOException {
    Retrier panels = Retrier.builder("panels").build();

    try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(3), "GET /panel").attach()) {
      Panel panel = panels.call(attempt -> load(attempt.deadline().timeoutMillis()));
    }

    assertThat(timeouts).hasSize(2).startsWith(3000);
    assertThat(timeouts.get(1)).isBetween(2700, 2800);
  }

  @Test
  void aCancelActionFreesAReadFromASilentServer() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Deadline deadline = Deadline.after(Duration.ofSeconds(3));
      FutureTask<Integer> call =
          new FutureTask<>(deadline.wrapCallable(() -> firstByte(server.getLocalSocketAddress())));
      new Thread(call).start();

      try (Socket silent = server.accept()) {
        clock.advance(Duration.ofSeconds(3));

        assertThatThrownBy(call::get).hasCauseInstanceOf(DeadlineExceededException.class);
      }
    }
  }

  @Test
  void aBusyResultIsReleasedAndItsPauseIsKept() {
    Retrier retrier = Retrier.builder("rates").build();
    String request = "rates";

    CallRules<Response> rules =
        CallRules.<Response>defaults()
            .judgingResults(
                r -> r.isBusy() ? Verdict.retryAfter("busy", r.pause()) : Verdict.accept())
            .releasing(Response::close);

    Response response = retrier.call(Deadline.current(), rules, attempt -> send(request));

    assertThat(response).isSameAs(responses.get(1));
    assertThat(responses).map(each -> each.closed).containsExactly(true, false);
    assertThat(clock.elapsed()).isEqualTo(response.pause());
  }

  @Test
  void aRetrierTakesYourOwnRetryAndLimiter() {
    RetryRegistry registry = RetryRegistry.ofDefaults();
    TimeLimiter limiter = TimeLimiter.of(Duration.ofSeconds(2));

    Retrier retrier = Retrier.builder(registry.retry("orders")).timeLimiter(limiter).build();

    Duration given = retrier.call(attempt -> attempt.deadline().remaining());
    assertThat(given).hasSeconds(2);
    assertThat(
            registry.retry("orders").getMetrics().getNumberOfSuccessfulCallsWithoutRetryAttempt())
        .isOne();
  }

  private int firstByte(SocketAddress address) throws IOException {
    Retrier retrier = Retrier.builder("socket").build();

    int first =
        retrier.call(
            attempt -> {
              try (Socket socket = new Socket()) {
                attempt.onTimeout(() -> closeQuietly(socket));
                socket.connect(address);
                return socket.getInputStream().read();
              }
            });

    return first;
  }

  private static void closeQuietly(Socket socket) {
    try {
      socket.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private Panel load(int timeoutMillis) throws IOException {
    timeouts.add(timeoutMillis);
    if (timeouts.size() == 1) {
      throw new IOException("down");
    }
    return new Panel();
  }

  private Response send(String request) {
    Response response = new Response(responses.isEmpty());
    responses.add(response);
    return response;
  }

  private static final class Panel {}

  private static final class Response {
    private final boolean busy;
    private boolean closed;

    Response(boolean busy) {
      this.busy = busy;
    }

    boolean isBusy() {
      return busy;
    }

    Duration pause() {
      return Duration.ofSeconds(2);
    }

    void close() {
      closed = true;
    }
  }
}
