package dev.patience.rig;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/** One client's connection and its twin to the server, with a thread for each direction. */
final class Link {
  private static final int BUFFER_BYTES = 64 * 1024;

  /** Only reading shows that a client has left, and only not reading blocks its writes. */
  private static final int UNDELIVERED_LIMIT = 64 * 1024;

  /** How soon a held link notices that it was released early. */
  private static final long HOLD_POLL_MILLIS = 10;

  private final ProxiedConnection observed = new ProxiedConnection();
  private final Socket client;
  private final Socket server = new Socket();
  private final InetSocketAddress target;
  private final CountDownLatch wasReset = new CountDownLatch(1);
  private final AtomicInteger directionsInUse = new AtomicInteger(2);

  private LongSupplier heldNanos = () -> 0;
  private volatile long lagNanos;
  private volatile boolean dead;
  private volatile boolean answersDropped;

  Link(Socket client, InetSocketAddress target) {
    this.client = client;
    this.target = target;
  }

  ProxiedConnection observed() {
    return observed;
  }

  void holdWhile(LongSupplier nanosLeft) {
    heldNanos = nanosLeft;
  }

  void holdFor(Duration delay) {
    holdWhile(() -> delay.toNanos() - (System.nanoTime() - observed.acceptedAt()));
  }

  void lag(Duration delay) {
    lagNanos = delay.toNanos();
  }

  void dropAnswers() {
    answersDropped = true;
  }

  void kill() {
    dead = true;
  }

  void reset() {
    dead = true;
    observed.wasReset();
    Loopback.reset(client);
    Loopback.reset(server);
    wasReset.countDown();
  }

  void start() {
    Threads.startDaemon("requests-" + client.getPort(), this::serveClient);
  }

  private void serveClient() {
    byte[] buffer = new byte[BUFFER_BYTES];
    try {
      client.setTcpNoDelay(true);
      byte[] early = readWhileHeld(buffer);
      if (!dead) {
        server.setTcpNoDelay(true);
        server.connect(target);
        Threads.startDaemon("answers-" + client.getPort(), this::forwardAnswers);
        sendToServer(early, early.length);
      }
      forwardRequests(buffer);
    } catch (IOException | InterruptedException e) {
      // The client is already accepted, so a reset is the nearest thing to the server's refusal.
      reset();
    }
  }

  private byte[] readWhileHeld(byte[] buffer) throws IOException, InterruptedException {
    ByteArrayOutputStream early = new ByteArrayOutputStream();
    for (long left = heldNanos.getAsLong(); left > 0 && !dead; left = heldNanos.getAsLong()) {
      long millis = Math.min(NANOSECONDS.toMillis(left) + 1, HOLD_POLL_MILLIS);
      if (observed.isOpen() && early.size() < UNDELIVERED_LIMIT) {
        client.setSoTimeout((int) millis);
        early.write(buffer, 0, Math.max(0, readClient(buffer)));
      } else {
        Thread.sleep(millis);
      }
    }
    client.setSoTimeout(0);
    return early.toByteArray();
  }

  private void forwardRequests(byte[] buffer) throws InterruptedException {
    int undelivered = 0;
    for (int count = readClient(buffer); count >= 0; count = readClient(buffer)) {
      if (lagNanos > 0 && wasReset.await(lagNanos, NANOSECONDS)) {
        return;
      }
      if (dead) {
        undelivered += count;
        if (undelivered > UNDELIVERED_LIMIT) {
          return;
        }
      } else {
        sendToServer(buffer, count);
      }
    }
    if (dead) {
      Loopback.close(client);
    } else {
      endDirection(server);
    }
  }

  /** Returns the bytes read: 0 on a timeout, and -1 once the client has left, however it did. */
  private int readClient(byte[] buffer) {
    try {
      int count = client.getInputStream().read(buffer);
      if (count < 0) {
        observed.clientClosed();
      }
      return count;
    } catch (SocketTimeoutException e) {
      return 0;
    } catch (IOException e) {
      observed.clientClosed();
      return -1;
    }
  }

  private void sendToServer(byte[] bytes, int count) {
    try {
      server.getOutputStream().write(bytes, 0, count);
    } catch (IOException e) {
      // The other direction tells the client, after passing on the server's last words.
    }
  }

  private void forwardAnswers() {
    byte[] buffer = new byte[BUFFER_BYTES];
    try {
      int count;
      while ((count = server.getInputStream().read(buffer)) >= 0 && !dead) {
        if (!answersDropped && !sendToClient(buffer, count)) {
          return;
        }
      }
    } catch (IOException e) {
      if (!dead && !answersDropped) {
        reset();
      }
    }
    if (dead) {
      return;
    }
    if (answersDropped) {
      release();
    } else {
      endDirection(client);
    }
  }

  private boolean sendToClient(byte[] bytes, int count) {
    try {
      client.getOutputStream().write(bytes, 0, count);
      return true;
    } catch (IOException e) {
      observed.clientClosed();
      if (!dead) {
        reset();
      }
      return false;
    }
  }

  /** Passes a close on as a half-close, since the other direction may still have bytes to carry. */
  private void endDirection(Socket receiver) {
    try {
      receiver.shutdownOutput();
    } catch (IOException e) {
      // It has gone already.
    }
    release();
  }

  private void release() {
    if (directionsInUse.decrementAndGet() == 0) {
      Loopback.close(client);
      Loopback.close(server);
    }
  }
}
