package dev.patience.soak;

import static java.time.Duration.ofMillis;

import dev.patience.rig.FaultProxy;
import dev.patience.rig.RandomFaults;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The faults of one server: each kind once in a random order, again and again. */
final class Storm {
  /** Longer than the watchdog waits, so that a call that only the network would end shows. */
  private static final int BLACKOUT_MILLIS = (int) Calls.HUNG_AFTER.plusSeconds(2).toMillis();

  private static final int PASSES_PER_BLACKOUT = 5;

  private enum Fault {
    RESTART,
    BROKEN_LINKS,
    SILENT,
    REFUSED,
    HELD,
    SLOW,
    BLACKOUT
  }

  final FaultProxy proxy;
  private final String name;
  private final @Nullable Runnable restart;
  private final Deque<Fault> coming = new ArrayDeque<>();
  private final Map<Fault, Integer> inflicted = new TreeMap<>();
  private int passes;

  Storm(String name, int port, @Nullable Runnable restart) {
    this.name = name;
    this.proxy = FaultProxy.to(port);
    this.restart = restart;
  }

  /** Inflicts the next fault after a calm spell, and leaves no broken link behind. */
  void strike(Random random) throws InterruptedException {
    if (coming.isEmpty()) {
      plan(random);
    }
    Thread.sleep(300 + random.nextInt(1200));
    Fault fault = coming.remove();
    inflicted.merge(fault, 1, Integer::sum);
    if (fault == Fault.RESTART && restart != null) {
      restart.run();
    } else if (fault == Fault.BROKEN_LINKS) {
      RandomFaults.round(proxy, random, () -> LockSupport.parkNanos(500_000_000));
    } else if (fault == Fault.BLACKOUT) {
      proxy.silent();
      proxy.killLinks();
      Thread.sleep(BLACKOUT_MILLIS);
      proxy.heal();
      proxy.resetLinks();
    } else {
      spoilConnecting(fault, 1 + random.nextInt(1000));
    }
  }

  private void spoilConnecting(Fault fault, int millis) throws InterruptedException {
    switch (fault) {
      case SILENT:
        proxy.silent();
        break;
      case REFUSED:
        proxy.reset();
        break;
      case HELD:
        proxy.hold();
        break;
      default:
        proxy.slowHandshake(ofMillis(millis / 2));
        break;
    }
    proxy.resetLinks(); // So that everyone has to connect.
    Thread.sleep(millis);
    proxy.heal();
    if (fault == Fault.SILENT) {
      // DBCP2 connects by itself, and would wait on a silent socket for ever.
      proxy.resetLinks();
    }
  }

  private void plan(Random random) {
    List<Fault> faults =
        new ArrayList<>(
            List.of(Fault.BROKEN_LINKS, Fault.SILENT, Fault.REFUSED, Fault.HELD, Fault.SLOW));
    Collections.shuffle(faults, random);
    if (restart != null) {
      coming.add(Fault.RESTART); // First, so that even a short run has one.
    }
    coming.addAll(faults);
    if (++passes % PASSES_PER_BLACKOUT == 2) {
      coming.add(Fault.BLACKOUT);
    }
  }

  @Override
  public String toString() {
    return "Faults for " + name + ": " + inflicted;
  }
}
