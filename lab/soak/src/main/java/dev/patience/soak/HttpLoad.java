package dev.patience.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.patience.OutcomeUnknown;
import dev.patience.rig.Transfer.Outcome;
import dev.patience.soak.Service.Behaviour;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.checkerframework.checker.nullness.qual.Nullable;

/** GETs and POSTs through one client. Each POST has a path of its own, which the server counts. */
final class HttpLoad implements Load {
  private static final AtomicLong lastId = new AtomicLong();
  private static final int LONGEST_PAUSE_MILLIS = 30;
  private static final int LARGEST_BODY = 4096;

  private final Tally tally;
  private final Client client;
  private final Service service;
  private final int port;
  private final Queue<Visit> posts = new ConcurrentLinkedQueue<>();

  HttpLoad(String name, Client client, Service service, int port) {
    this.tally = new Tally(name);
    this.client = client;
    this.service = service;
    this.port = port;
  }

  @Override
  public Tally tally() {
    return tally;
  }

  @Override
  public int callers() {
    return 3;
  }

  @Override
  public void call(Calls calls, Random random) {
    Behaviour[] all = Behaviour.values();
    Behaviour behaviour = random.nextBoolean() ? Behaviour.ANSWER : all[random.nextInt(all.length)];
    Visit visit = new Visit(behaviour, random.nextInt(LONGEST_PAUSE_MILLIS));
    byte[] body = random.nextBoolean() ? new byte[random.nextInt(LARGEST_BODY)] : null;
    // From 1 ms to 1 s, evenly by magnitude. The longest have time for two retries.
    Duration limit = Duration.ofNanos((long) (1e6 * Math.pow(2, 10 * random.nextDouble())));
    calls.within(limit, tally, () -> visit.attempt(body));
    tally.add(visit.outcome(), 1);
    if (body != null) {
      posts.add(visit);
    }
  }

  @Override
  public void audit(Findings findings) {
    for (Visit post = posts.poll(); post != null; post = posts.poll()) {
      int arrivals = service.takeArrivals(post.path);
      if (!post.agreesWith(arrivals)) {
        findings.add(String.format("%s: %s, and arrived %d times", tally.name, post, arrivals));
      }
    }
  }

  @Override
  public void checkAtRest() {
    Visit visit = new Visit(Behaviour.ANSWER, 0);
    visit.attempt(null);
    int leased = client.closeIdle();
    if (visit.outcome() != Outcome.DONE || leased != 0) {
      throw new IllegalStateException(visit + ", with " + leased + " connections still leased");
    }
  }

  /** One call, and what its caller learned. */
  private final class Visit {
    final String path;
    private int status;
    private boolean unknown;
    private String failure = "no failure";

    Visit(Behaviour behaviour, int pauseMillis) {
      path = "/" + lastId.incrementAndGet() + "/" + behaviour + "/" + pauseMillis;
    }

    void attempt(byte @Nullable [] body) {
      try {
        client.send(URI.create("http://127.0.0.1:" + port + path), body, this::read);
      } catch (IOException | InterruptedException e) {
        failure = e.toString();
        // Whoever stops waiting for a future is told nothing about its work.
        unknown = body != null && (OutcomeUnknown.isMarked(e) || e instanceof InterruptedException);
      }
    }

    private void read(int answered, InputStream body) throws IOException {
      status = answered;
      String text = new String(body.readAllBytes(), UTF_8);
      if (status == 200 && !text.equals(path)) {
        throw new AssertionError(tally.name + ": " + path + " got the answer '" + text + "'");
      }
    }

    Outcome outcome() {
      if (status == 200) {
        return Outcome.DONE;
      }
      return unknown ? Outcome.UNKNOWN : Outcome.FAILED;
    }

    /** An error status says nothing about arrival. A failure that is not marked denies it. */
    boolean agreesWith(int arrivals) {
      if (arrivals == 0) {
        return status != 200;
      }
      return arrivals == 1 && (status != 0 || unknown);
    }

    @Override
    public String toString() {
      return path + " was " + outcome() + " (status " + status + ", " + failure + ")";
    }
  }
}
