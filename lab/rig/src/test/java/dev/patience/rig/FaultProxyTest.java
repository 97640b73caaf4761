package dev.patience.rig;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each test plays both the client and the server. */
class FaultProxyTest {
  private static final int PATIENT_MILLIS = 20_000;
  private static final int QUIET_MILLIS = 100;
  private static final Duration WINDOW = ofMillis(200);

  private final ServerSocket listener = Loopback.listen(50);
  private final FaultProxy proxy = FaultProxy.to(listener.getLocalPort());
  private final List<Socket> sockets = new ArrayList<>();

  @AfterEach
  void closingEndsEveryThread() {
    proxy.close();
    await().until(() -> Thread.getAllStackTraces().keySet().stream().noneMatch(this::isProxys));
    sockets.forEach(Loopback::close);
    Loopback.close(listener);
  }

  @Test
  void forwardsEveryByteAndAnAnswerAfterAHalfClose() throws Exception {
    byte[] request = new byte[3_000_000];
    new Random(1).nextBytes(request);
    Socket client = dial();
    Socket server = accept();
    FutureTask<byte[]> received = new FutureTask<>(server.getInputStream()::readAllBytes);
    Threads.startDaemon("reader", received);

    client.getOutputStream().write(request);
    client.shutdownOutput();

    assertThat(received.get()).isEqualTo(request);
    assertCarries(server, client);
    server.close();
    assertThat(client.getInputStream().read()).isEqualTo(-1);
  }

  @Test
  void aSilentConnectionOutlastsTheFaultAndItsCloseIsNoticed() throws Exception {
    proxy.silent();
    long before = System.nanoTime();
    Socket client = dial();
    proxy.heal();
    client.getOutputStream().write(1);

    assertQuiet(client);
    assertServerIsNotDialled();
    assertThat(proxy.openConnections()).isOne();
    ProxiedConnection seen = proxy.connections().get(0);
    assertThat(seen.acceptedAt() - before).isPositive();
    assertThat(seen.closedByClientAt()).isEmpty();

    long leaving = System.nanoTime();
    client.close();
    await().until(() -> proxy.openConnections() == 0);
    assertThat(seen.closedByClientAt().getAsLong() - leaving).isPositive();
    assertCarries(dial(), accept());
  }

  @Test
  void aWindowBeginsWithTheFirstConnectionAndEndsByItself() throws Exception {
    proxy.silent(WINDOW);
    await().during(WINDOW.multipliedBy(2)).until(() -> proxy.faultBeganAt().isEmpty());

    Socket first = dial();
    assertThat(proxy.faultBeganAt()).hasValue(proxy.connections().get(0).acceptedAt());
    await().until(() -> since(proxy.faultBeganAt().getAsLong()).compareTo(WINDOW) > 0);

    assertCarries(dial(), accept());
    assertQuiet(first);
  }

  @Test
  void resetsNewConnectionsAndSparesOldOnes() throws Exception {
    Socket old = dial();
    Socket server = accept();
    proxy.reset();

    assertNewConnectionIsReset();
    assertCarries(old, server);
    assertThat(proxy.openConnections()).isOne();
    assertThat(proxy.connections().get(1).closedByClientAt()).isEmpty();
  }

  @Test
  void aHeldConnectionIsForwardedWhenTheWindowEnds() throws Exception {
    proxy.hold(WINDOW);
    dial().getOutputStream().write(7);

    assertThat(accept().getInputStream().read()).isEqualTo(7);
    assertThat(since(proxy.faultBeganAt().getAsLong())).isGreaterThanOrEqualTo(WINDOW);
  }

  @Test
  void healingReleasesHeldConnections() throws Exception {
    proxy.hold();
    Socket client = dial();
    assertServerIsNotDialled();
    proxy.heal();
    assertCarries(client, accept());
  }

  @Test
  void eachSlowHandshakeTakesItsOwnDelay() throws Exception {
    Iterator<Duration> delays = List.of(ofHours(1), WINDOW).iterator();
    proxy.slowHandshake(delays::next);
    dial().getOutputStream().write(1);
    dial().getOutputStream().write(2);

    assertThat(accept().getInputStream().read()).isEqualTo(2);
    assertThat(since(proxy.connections().get(1).acceptedAt())).isGreaterThanOrEqualTo(WINDOW);
  }

  @Test
  void aDelayedRequestArrivesAfterItsClientHasLeft() throws Exception {
    proxy.hold();
    try (Socket client = dial()) {
      client.getOutputStream().write(7);
    }
    await().until(() -> proxy.openConnections() == 0);
    proxy.heal();
    assertThat(accept().getInputStream().readAllBytes()).containsExactly(7);
  }

  @Test
  void aDeadLinkCarriesNeitherBytesNorTheServersClose() throws Exception {
    Socket client = dial();
    Socket server = accept();
    proxy.killLinks();

    client.getOutputStream().write(1);
    server.getOutputStream().write(1);
    assertQuiet(server);
    server.close();
    assertQuiet(client);
    assertThat(proxy.openConnections()).isOne();
    assertCarries(dial(), accept());
  }

  @Test
  void aClientsCloseOnADeadLinkIsCountedButNotPassedOn() throws Exception {
    Socket client = dial();
    Socket server = accept();
    proxy.killLinks();

    client.close();
    await().until(() -> proxy.openConnections() == 0);
    assertQuiet(server);
    proxy.resetLinks();
    assertReset(server);
  }

  @Test
  void writesToADeadLinkBlock() throws Exception {
    Socket client = dial();
    accept();
    proxy.killLinks();
    AtomicLong megabytes = new AtomicLong();
    FutureTask<Void> writer =
        new FutureTask<>(
            () -> {
              while (true) {
                client.getOutputStream().write(new byte[1 << 20]);
                megabytes.incrementAndGet();
              }
            });
    Threads.startDaemon("writer", writer);

    AtomicLong last = new AtomicLong(-1);
    await().during(WINDOW).until(() -> last.getAndSet(megabytes.get()) == last.get());
    assertThat(writer).isNotDone();
    proxy.resetLinks();
    assertThatThrownBy(writer::get).hasCauseInstanceOf(SocketException.class);
  }

  @Test
  void resettingALinkResetsBothEnds() throws Exception {
    Socket client = dial();
    Socket server = accept();
    assertCarries(client, server);
    proxy.resetLinks();

    assertReset(client);
    assertReset(server);
    assertThat(proxy.openConnections()).isZero();
  }

  @Test
  void lagDelaysOnlyTheRequestsOfExistingLinks() throws Exception {
    Socket client = dial();
    Socket server = accept();
    proxy.lag(WINDOW);
    long sent = System.nanoTime();
    assertCarries(client, server);
    assertThat(since(sent)).isGreaterThanOrEqualTo(WINDOW);

    proxy.lag(ofHours(1));
    client.getOutputStream().write(1);
    assertCarries(server, client);
    assertCarries(dial(), accept());
  }

  @Test
  void requestsStillArriveWhileAnswersAreDropped() throws Exception {
    Socket client = dial();
    Socket server = accept();
    proxy.dropAnswers();

    server.getOutputStream().write(1);
    assertCarries(client, server);
    server.close();
    assertQuiet(client);
  }

  @Test
  void aServerThatIsDownShowsAsAReset() throws Exception {
    listener.close();
    assertNewConnectionIsReset();
  }

  private boolean isProxys(Thread thread) {
    return thread.getName().matches("rig-(proxy|requests|answers)-.*");
  }

  private Socket dial() throws IOException {
    int earlier = proxy.connections().size();
    Socket client = track(new Socket(Loopback.HOST, proxy.port()));
    await().pollInterval(ofMillis(1)).until(() -> proxy.connections().size() > earlier);
    return client;
  }

  private Socket accept() throws IOException {
    listener.setSoTimeout(PATIENT_MILLIS);
    return track(listener.accept());
  }

  private Socket track(Socket socket) throws IOException {
    sockets.add(socket);
    socket.setSoTimeout(PATIENT_MILLIS);
    return socket;
  }

  private void assertServerIsNotDialled() throws IOException {
    listener.setSoTimeout(QUIET_MILLIS);
    assertThatThrownBy(listener::accept).isInstanceOf(SocketTimeoutException.class);
  }

  private void assertNewConnectionIsReset() {
    assertThatThrownBy(() -> dial().getInputStream().read()).hasMessageContaining("reset");
  }

  private static void assertReset(Socket socket) {
    assertThatThrownBy(() -> socket.getInputStream().read()).hasMessageContaining("reset");
  }

  private static void assertCarries(Socket from, Socket to) throws IOException {
    from.getOutputStream().write(42);
    assertThat(to.getInputStream().read()).isEqualTo(42);
  }

  private static void assertQuiet(Socket socket) throws IOException {
    socket.setSoTimeout(QUIET_MILLIS);
    assertThatThrownBy(() -> socket.getInputStream().read())
        .isInstanceOf(SocketTimeoutException.class);
    socket.setSoTimeout(PATIENT_MILLIS);
  }

  private static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }
}
