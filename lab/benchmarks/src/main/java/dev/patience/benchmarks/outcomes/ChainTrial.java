package dev.patience.benchmarks.outcomes;

import static java.util.stream.Collectors.toList;

import dev.patience.rig.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Three services in a row. The last slows to half the rate of its callers, and then recovers. */
final class ChainTrial implements Trial {
  private static final int CALLS_PER_SECOND = 60;
  private static final Duration CALLER_WAITS = Duration.ofSeconds(1);
  private static final int RELAY_WORKERS = 200;
  private static final int LAST_WORKERS = 3;
  /** So the last service can take 120 calls a second, and 30 while it is slow. */
  private static final Duration HEALTHY_WORK = Duration.ofMillis(25);

  private static final Duration SLOW_WORK = Duration.ofMillis(100);
  private static final Duration NORMAL_ANSWER = Duration.ofMillis(250);

  private final List<Caller> callers = new CopyOnWriteArrayList<>();
  private final Duration overload;
  private final double[] effort;
  private final Service last;
  private final Service middle;
  private final Service first;
  private volatile long slowsAt;

  /** The overload comes after a quarter of its length, and is followed by as long again. */
  ChainTrial(Contender contender, Duration overload, int seed) throws IOException {
    this.overload = overload;
    long calls = overload.toMillis() * 9 / 4 * CALLS_PER_SECOND / 1000;
    this.effort = new SplittableRandom(seed).doubles(calls, 0.5, 1.5).toArray();
    last = new Service(contender, LAST_WORKERS, CALLER_WAITS, callers, this::work);
    middle = new Service(contender, RELAY_WORKERS, CALLER_WAITS, callers, last::relay);
    first = new Service(contender, RELAY_WORKERS, CALLER_WAITS, callers, middle::relay);
  }

  @Override
  public void run() throws Exception {
    long start = System.nanoTime();
    slowsAt = start + overload.toNanos() / 4;
    for (int i = 0; i < effort.length; i++) {
      callers.add(new Caller(i, start + i * 1_000_000_000L / CALLS_PER_SECOND, CALLER_WAITS));
    }
    OpenLoad.run(callers, caller -> first.call(caller, caller.deadline));
  }

  /** Returns how long after the recovery the last caller came who failed or was kept waiting. */
  double secondsToNormal() {
    return callers.stream()
        .filter(each -> !each.answeredInTime() || each.took().compareTo(NORMAL_ANSWER) > 0)
        .mapToDouble(each -> (each.arrivesAt - slowsAt - overload.toNanos()) / 1e9)
        .reduce(0, Math::max);
  }

  @Override
  public List<Caller> callers() {
    return callers;
  }

  @Override
  public List<Caller> callersInFault() {
    return callers.stream().filter(each -> isSlowAt(each.arrivesAt)).collect(toList());
  }

  /** Puts all retries down to the overload, at the hop that has the most. */
  @Override
  public double attemptsPerCall() {
    int attempts = services().mapToInt(each -> each.attempts.get()).max().orElseThrow();
    return 1 + (double) (attempts - callers.size()) / callersInFault().size();
  }

  @Override
  public long attemptsAfterCallerLeft() {
    return services().mapToInt(each -> each.attemptsAfterCallerLeft.get()).sum();
  }

  @Override
  public Collection<Thread> busyThreads() {
    return Threads.runningIn(Service.class.getName());
  }

  @Override
  public int busySockets() {
    return services().mapToInt(Service::busySockets).sum();
  }

  @Override
  public void close() {
    services().forEach(Service::close);
  }

  /** Heeds no deadline once it has started, whoever the contender is. */
  private boolean work(Caller caller) {
    long start = System.nanoTime();
    Duration mean = isSlowAt(start) ? SLOW_WORK : HEALTHY_WORK;
    OpenLoad.sleepUntil(start + (long) (mean.toNanos() * effort[caller.number]));
    caller.served(System.nanoTime() - start);
    if (Service.isWrite(caller)) {
      caller.writes.incrementAndGet();
    }
    return true;
  }

  private boolean isSlowAt(long time) {
    return time - slowsAt >= 0 && time - slowsAt < overload.toNanos();
  }

  private Stream<Service> services() {
    return Stream.of(first, middle, last);
  }
}
