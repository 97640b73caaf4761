package dev.patience.rig;

import static java.util.stream.Collectors.toUnmodifiableList;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * A TCP proxy on 127.0.0.1 that breaks connections the way networks do.
 *
 * <p>One <em>mode</em> at a time decides what happens to new connections. A mode that is given a
 * window ends by itself. The window begins with the first connection to arrive, so a JVM that is
 * still warming up cannot miss it.
 *
 * <p>{@link #killLinks}, {@link #resetLinks}, {@link #lag} and {@link #dropAnswers} act on the
 * connections that exist at that moment, and leave the mode alone.
 */
public final class FaultProxy implements AutoCloseable {
  private static final int BACKLOG = 1024;

  private final InetSocketAddress target;
  private final ServerSocket listener;
  private final List<Link> links = new ArrayList<>();
  private Mode mode = Mode.healthy();

  private FaultProxy(InetSocketAddress target, ServerSocket listener) {
    this.target = target;
    this.listener = listener;
  }

  /** Starts a healthy proxy to a port of 127.0.0.1. */
  public static FaultProxy to(int port) {
    return to(new InetSocketAddress(Loopback.HOST, port));
  }

  /** Starts a healthy proxy to a server. */
  public static FaultProxy to(InetSocketAddress target) {
    FaultProxy proxy = new FaultProxy(target, Loopback.listen(BACKLOG));
    Threads.startDaemon("proxy-" + proxy.port(), proxy::acceptUntilClosed);
    return proxy;
  }

  /** The port of 127.0.0.1 that clients connect to. */
  public int port() {
    return listener.getLocalPort();
  }

  /** Accepts new connections and never answers them, not even after {@link #heal}. */
  public void silent() {
    silent(Mode.FOREVER);
  }

  /** Connections that arrive within the window stay silent for ever. */
  public void silent(Duration window) {
    enter(new Mode(window, (link, current) -> link.kill()));
  }

  /** Resets new connections. */
  public void reset() {
    reset(Mode.FOREVER);
  }

  /** Resets the connections that arrive within the window. */
  public void reset(Duration window) {
    enter(new Mode(window, (link, current) -> link.reset()));
  }

  /** Holds new connections until the mode changes, then forwards them. */
  public void hold() {
    hold(Mode.FOREVER);
  }

  /** Holds new connections until the window ends or the mode changes, then forwards them. */
  public void hold(Duration window) {
    enter(new Mode(window, (link, current) -> link.holdWhile(current::nanosLeft)));
  }

  /** Delays every new connection. */
  public void slowHandshake(Duration delay) {
    slowHandshake(() -> delay);
  }

  /**
   * Delays each new connection by its own amount, drawn on one thread in order of arrival. What a
   * client sent arrives even if it has left meanwhile, as a late cancel request does.
   */
  public void slowHandshake(Supplier<Duration> delays) {
    enter(new Mode(Mode.FOREVER, (link, current) -> link.holdFor(delays.get())));
  }

  /** Forwards new connections again, and releases held ones. Other broken links stay broken. */
  public void heal() {
    enter(Mode.healthy());
  }

  /**
   * Makes the existing links dead. Nothing more passes either way, not even a close, and a client
   * that keeps writing blocks. The server keeps its sessions until {@link #resetLinks} or {@link
   * #close}.
   */
  public synchronized void killLinks() {
    links.forEach(Link::kill);
  }

  /** Resets the existing links at both ends, dead and silent ones too. */
  public synchronized void resetLinks() {
    links.forEach(Link::reset);
  }

  /**
   * Delays what clients send on the existing links; zero ends that. Each burst of up to 64 KiB
   * waits its turn, so this limits throughput too.
   */
  public synchronized void lag(Duration delay) {
    links.forEach(link -> link.lag(delay));
  }

  /** Loses all that the server sends on the existing links from now on. Requests still arrive. */
  public synchronized void dropAnswers() {
    links.forEach(Link::dropAnswers);
  }

  /** Resets the existing links and drops their records, which would fill a long run's heap. */
  public synchronized void forgetLinks() {
    resetLinks();
    links.clear();
  }

  /** Every connection so far, in order of arrival. */
  public synchronized List<ProxiedConnection> connections() {
    return links.stream().map(Link::observed).collect(toUnmodifiableList());
  }

  /** How many connections are {@linkplain ProxiedConnection#isOpen open}. */
  public int openConnections() {
    return (int) connections().stream().filter(ProxiedConnection::isOpen).count();
  }

  /**
   * The {@link System#nanoTime} at which the first connection met the current mode, even if its
   * window has run out since. Empty until then, and after {@link #heal}.
   */
  public synchronized OptionalLong faultBeganAt() {
    return mode.beganAt();
  }

  /** Stops listening and resets every link. */
  @Override
  public synchronized void close() {
    Loopback.close(listener);
    resetLinks();
  }

  private synchronized void enter(Mode next) {
    mode.end();
    mode = next;
  }

  private void acceptUntilClosed() {
    try {
      while (true) {
        admit(listener.accept());
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw new UncheckedIOException(e);
      }
    } finally {
      // A proxy that failed must not pass for a silent one.
      close();
    }
  }

  private synchronized void admit(Socket client) {
    Link link = new Link(client, target);
    links.add(link);
    mode.applyTo(link);
    link.start();
  }
}
