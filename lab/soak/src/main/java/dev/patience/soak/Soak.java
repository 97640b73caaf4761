package dev.patience.soak;

import static java.time.Duration.ofSeconds;

import dev.patience.Deadline;
import dev.patience.rig.Crowd;
import dev.patience.rig.Database;
import dev.patience.rig.MariaDb;
import dev.patience.rig.Postgres;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One run: warm up, measure at rest, storm in audited rounds, and measure at rest again. */
final class Soak {
  private static final Duration WARM_UP = ofSeconds(2);
  private static final Duration ROUND = ofSeconds(30);
  /** For all that is not a call: starting servers, the end of a round, and coming to rest. */
  private static final Duration CHORE = ofSeconds(90);
  /** Covers the limit of 15 s on connecting, and the threads' idle time after it. */
  private static final Duration TO_REST = ofSeconds(30);

  /** For caches, and the classes that only faults load. */
  private static final long HEAP_TOLERANCE = 2 << 20;

  private static final int LONGEST_THINK_MILLIS = 100;

  private final Random seeds;
  private final Watchdog watchdog;
  private final Findings findings;
  private final PrintWriter out;
  private final Calls calls;
  private final List<Load> loads = new ArrayList<>();
  private final List<Storm> storms = new ArrayList<>();

  Soak(long seed, Watchdog watchdog, Findings findings, PrintWriter out) {
    this.seeds = new Random(seed);
    this.watchdog = watchdog;
    this.findings = findings;
    this.out = out;
    this.calls = new Calls(watchdog, findings);
  }

  /** The servers and pools that it starts end with the JVM. */
  void run(Duration duration) throws Exception {
    try (Watchdog.Watch watch = watchdog.watch("starting the servers", CHORE)) {
      setUp();
    }
    round(WARM_UP, false);
    Census before = comeToRest(null);
    long heapBefore = Census.liveHeap();
    out.printf("Before: %s, %.1f MB of heap%n", before, megabytes(heapBefore));

    long start = System.nanoTime();
    Duration cpuBefore = cpuTime();
    Duration passed = Duration.ZERO;
    while (passed.compareTo(duration) < 0 && findings.isEmpty()) {
      round(Collections.min(List.of(ROUND, duration.minus(passed))), true);
      passed = Duration.ofNanos(System.nanoTime() - start);
      long made = loads.stream().mapToLong(load -> load.tally().calls()).sum();
      out.printf("%5d s: %d calls audited%n", passed.toSeconds(), made);
    }
    double cores = (double) cpuTime().minus(cpuBefore).toNanos() / Math.max(1, passed.toNanos());

    Census after = comeToRest(before);
    long heapAfter = Census.liveHeap();
    out.printf("After:  %s, %.1f MB of heap%n%n", after, megabytes(heapAfter));
    if (heapAfter > heapBefore + HEAP_TOLERANCE) {
      findings.add(String.format("The heap grew by %.1f MB", megabytes(heapAfter - heapBefore)));
    }
    out.println(Tally.HEADING);
    loads.forEach(load -> out.println(load.tally()));
    out.println();
    storms.forEach(out::println);
    out.printf("Interrupts: %d. This JVM used %.2f cores.%n%n", calls.interrupts(), cores);
  }

  private void setUp() throws Exception {
    Postgres postgres = Postgres.create();
    add(postgres, postgres::stop, postgres::start);
    MariaDb mariaDb = MariaDb.create();
    add(mariaDb, mariaDb::stop, mariaDb::start);

    Service service = new Service();
    Storm storm = new Storm("HTTP", service.port(), null);
    storms.add(storm);
    int port = storm.proxy.port();
    loads.add(new HttpLoad("JDK send", new JdkClient(false), service, port));
    loads.add(new HttpLoad("JDK sendAsync", new JdkClient(true), service, port));
    loads.add(new HttpLoad("OkHttp", new OkClient(), service, port));
    loads.add(new HttpLoad("Apache 4", new Apache4Client(), service, port));
    loads.add(new HttpLoad("Apache 5", new Apache5Client(), service, port));
  }

  private void add(Database database, Runnable stop, Runnable start) throws SQLException {
    Runnable restart =
        () -> {
          stop.run();
          start.run();
        };
    Storm storm = new Storm(database.toString(), database.port(), restart);
    storms.add(storm);
    loads.add(JdbcLoad.hikari(database, storm.proxy.port()));
    loads.add(JdbcLoad.dbcp2(database, storm.proxy.port()));
  }

  private void round(Duration length, boolean stormy) throws Exception {
    try (Watchdog.Watch watch = watchdog.watch("a round", length.plus(CHORE))) {
      long end = System.nanoTime() + length.toNanos();
      // The storms stop first, so that callers meet the whole of every fault.
      try (Crowd callers = new Crowd(seeds.nextLong());
          Crowd trouble = new Crowd(seeds.nextLong())) {
        for (Load load : loads) {
          callers.add(load.callers(), afterThinking(random -> load.call(calls, random)));
        }
        if (stormy) {
          storms.forEach(storm -> trouble.add(1, storm::strike));
          trouble.add(1, afterThinking(calls::interruptOne));
        }
        while (end - System.nanoTime() > 0 && !callers.isOver() && !trouble.isOver()) {
          Thread.sleep(50);
        }
      }
      storms.forEach(storm -> storm.proxy.forgetLinks());
      for (Load load : loads) {
        load.audit(findings);
      }
    }
  }

  /** Paces a step, so that the load leaves the machine room to keep time. */
  private static Crowd.Step afterThinking(Crowd.Step step) {
    return random -> {
      Thread.sleep(random.nextInt(LONGEST_THINK_MILLIS));
      step.take(random);
    };
  }

  /** Waits until all works and nothing exceeds the baseline or, with none, the previous look. */
  private Census comeToRest(@Nullable Census baseline) throws Exception {
    try (Watchdog.Watch watch = watchdog.watch("coming to rest", CHORE)) {
      for (Load load : loads) {
        awaitRecovery(load);
      }
      // The last storm is HTTP's. Only this end can close the idle connections of the JDK's client.
      storms.get(storms.size() - 1).proxy.forgetLinks();
      long end = System.nanoTime() + TO_REST.toNanos();
      Census previous = new Census();
      while (true) {
        Thread.sleep(250);
        Census now = new Census();
        List<String> excess = now.beyond(baseline == null ? previous : baseline);
        boolean steady = baseline != null || previous.beyond(now).isEmpty();
        if ((steady && excess.isEmpty()) || System.nanoTime() - end > 0) {
          excess.forEach(findings::add);
          return now;
        }
        previous = now;
      }
    }
  }

  private void awaitRecovery(Load load) throws InterruptedException {
    long end = System.nanoTime() + TO_REST.toNanos();
    while (true) {
      try (Deadline.Scope scope = Deadline.after(ofSeconds(3)).attach()) {
        load.checkAtRest();
        return;
      } catch (Exception failure) {
        if (System.nanoTime() - end > 0) {
          findings.add(load.tally().name + " did not recover", failure);
          return;
        }
      }
      Thread.sleep(100);
    }
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private static double megabytes(long bytes) {
    return bytes / (double) (1 << 20);
  }
}
