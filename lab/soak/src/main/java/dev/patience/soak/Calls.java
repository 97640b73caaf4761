package dev.patience.soak;

import static java.time.Duration.ofSeconds;

import dev.patience.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Runs each call under its deadline and the watchdog, and interrupts some. */
final class Calls {
  /** A commit's 5 s, and a margin for a busy machine. */
  static final Duration HUNG_AFTER = ofSeconds(8);

  /** A call that fails in its own way. */
  interface Call<X extends Exception> {
    void run() throws X;
  }

  private final Watchdog watchdog;
  private final Findings findings;

  // Guarded by this, so that an interrupt never outlives the call that it was meant for.
  private final List<Thread> calling = new ArrayList<>();
  private final List<Thread> interrupted = new ArrayList<>();
  private long interrupts;

  Calls(Watchdog watchdog, Findings findings) {
    this.watchdog = watchdog;
    this.findings = findings;
  }

  <X extends Exception> void within(Duration limit, Tally tally, Call<X> call) throws X {
    if (Deadline.current().isBounded()) {
      scoped(limit, call); // A step of a call that is watched already.
      return;
    }
    long start = System.nanoTime();
    enter();
    try (Watchdog.Watch watch = watchdog.watch(tally.name, limit.plus(HUNG_AFTER))) {
      scoped(limit, call);
    } finally {
      leave(tally.name);
      tally.late(System.nanoTime() - start - limit.toNanos());
    }
  }

  synchronized void interruptOne(Random random) {
    int draw = random.nextInt(Integer.MAX_VALUE);
    if (!calling.isEmpty()) {
      Thread victim = calling.remove(draw % calling.size());
      interrupted.add(victim);
      victim.interrupt();
      interrupts++;
    }
  }

  synchronized long interrupts() {
    return interrupts;
  }

  private static <X extends Exception> void scoped(Duration limit, Call<X> call) throws X {
    try (Deadline.Scope scope = Deadline.after(limit).attach()) {
      call.run();
    }
  }

  private synchronized void enter() {
    calling.add(Thread.currentThread());
  }

  private synchronized void leave(String name) {
    calling.remove(Thread.currentThread());
    boolean ours = interrupted.remove(Thread.currentThread());
    if (Thread.interrupted() && !ours) {
      findings.add(name + ": a call that nobody interrupted left the interrupt flag set");
    }
  }
}
