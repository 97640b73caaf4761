package dev.patience.demo;

import static dev.patience.demo.Terminal.seconds;

import com.sun.net.httpserver.Filter;
import dev.patience.demo.Bar.End;
import dev.patience.http.ServerPolicy;
import dev.patience.http.jdk.DeadlineHttpFilter;
import dev.patience.rig.FaultProxy;
import dev.patience.rig.ProxiedConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * One visit to a service of its own, while new connections to the database stay silent for a time.
 * It is made once the browser has left, and the service runs on until it is closed.
 */
final class Replay implements AutoCloseable {
  private final FaultProxy proxy;
  private final DataLayer dataLayer;
  private final Service service;
  private final Duration silence;
  private final Visit visit;

  private Replay(
      FaultProxy proxy, DataLayer dataLayer, List<Filter> filters, Scale scale, Duration silence)
      throws IOException, InterruptedException {
    this.proxy = proxy;
    this.dataLayer = dataLayer;
    this.silence = silence;
    service = new Service(dataLayer.loadPanel, filters);
    visit = Visit.to(service.uri(), scale.browserWaits);
  }

  static Replay old(Target target, Scale scale, Duration silence)
      throws IOException, InterruptedException {
    FaultProxy proxy = target.newProxy();
    proxy.silent(silence);
    return new Replay(proxy, DataLayer.old(target, proxy, scale), List.of(), scale, silence);
  }

  static Replay patient(Target target, Scale scale, Duration silence)
      throws IOException, InterruptedException {
    FaultProxy proxy = target.newProxy();
    proxy.silent(silence);
    Filter deadline = new DeadlineHttpFilter(ServerPolicy.edge(scale.browserWaits));
    return new Replay(proxy, DataLayer.patient(target, proxy), List.of(deadline), scale, silence);
  }

  /** Loads the classes on both paths, so that no scene measures the JVM's start. */
  static void warmUp(Target target) throws Exception {
    old(target, Scale.FULL, Duration.ZERO).close();
    patient(target, Scale.FULL, Duration.ZERO).close();
  }

  Outcome awaitService() {
    return service.work.join();
  }

  /** How long the browser stayed. */
  Duration callerLeft() {
    return since(visit.leftAt);
  }

  Duration age() {
    return since(System.nanoTime());
  }

  long lateAttempts() {
    return proxy.connections().stream().filter(c -> c.acceptedAt() - visit.leftAt > 0).count();
  }

  /** The browser, the service, and each connection that the proxy has seen so far. */
  List<Bar> bars() {
    List<Bar> bars = new ArrayList<>(List.of(browserBar(), serviceBar()));
    int number = 1;
    for (ProxiedConnection connection : proxy.connections()) {
      bars.add(attemptBar("  attempt " + number++, connection));
    }
    return bars;
  }

  @Override
  @SuppressWarnings("try") // Closing a pool is never interrupted here.
  public void close() throws Exception {
    service.close();
    // A pool that is closing waits for its silent handshake.
    proxy.reset();
    proxy.resetLinks();
    try (proxy) {
      dataLayer.pool.close();
    }
  }

  private Bar browserBar() {
    int status = visit.status.orElse(0);
    String what = visit.status.isPresent() ? "got HTTP " + status : "gave up";
    End end = status == 200 ? End.SUCCESS : End.FAILURE;
    return new Bar(
        "browser", Duration.ZERO, callerLeft(), end, what + " at " + seconds(callerLeft()));
  }

  private Bar serviceBar() {
    Outcome work = awaitService();
    Duration from = since(work.startedAt);
    Duration to = since(work.endedAt);
    return work.failure == null
        ? new Bar("service", from, to, End.SUCCESS, "had the data at " + seconds(to))
        : new Bar("service", from, to, End.FAILURE, "failed at " + seconds(to));
  }

  private Bar attemptBar(String label, ProxiedConnection connection) {
    Duration from = since(connection.acceptedAt());
    OptionalLong faultBegan = proxy.faultBeganAt();
    if (faultBegan.isEmpty()
        || connection.acceptedAt() - faultBegan.getAsLong() >= silence.toNanos()) {
      return new Bar(label, from, from, End.SUCCESS, "got through at " + seconds(from));
    }
    OptionalLong closed = connection.closedByClientAt();
    if (closed.isEmpty()) {
      return new Bar(label, from, age(), End.STILL_OPEN, "silent from " + seconds(from));
    }
    Duration to = since(closed.getAsLong());
    String span = seconds(from).replace(" s", " to ") + seconds(to);
    return new Bar(label, from, to, End.FAILURE, "silent, " + span);
  }

  private Duration since(long nanoTime) {
    return Duration.ofNanos(nanoTime - visit.startedAt);
  }
}
