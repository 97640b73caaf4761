package dev.patience.rig;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Breaks a proxy's links in every way that it knows, in a random order and for random spans. */
public final class RandomFaults {
  /** Longer than a cancel's grace, so that some faults outlast it and others do not. */
  private static final int LONGEST_FAULT_MILLIS = 500;

  private static final int LONGEST_LAG_MILLIS = 60;

  private enum Fault {
    LAG,
    DROPPED_ANSWERS,
    DEAD_LINKS,
    RESET
  }

  private RandomFaults() {}

  /** Inflicts each fault once, after running {@code calm}, and leaves no broken link behind. */
  public static void round(FaultProxy proxy, Random random, Runnable calm)
      throws InterruptedException {
    List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
    Collections.shuffle(faults, random);
    for (Fault fault : faults) {
      calm.run();
      int millis = random.nextInt(LONGEST_FAULT_MILLIS);
      // Without a little lag first, a commit is too quick for a fault to meet it.
      proxy.lag(Duration.ofMillis(10));
      Thread.sleep(60);
      switch (fault) {
        case LAG:
          proxy.lag(Duration.ofMillis(1 + random.nextInt(LONGEST_LAG_MILLIS)));
          Thread.sleep(millis);
          proxy.lag(Duration.ZERO);
          continue;
        case DROPPED_ANSWERS:
          proxy.dropAnswers();
          Thread.sleep(millis);
          break;
        case DEAD_LINKS:
          proxy.killLinks();
          Thread.sleep(millis);
          break;
        default:
          break;
      }
      proxy.resetLinks();
    }
  }
}
