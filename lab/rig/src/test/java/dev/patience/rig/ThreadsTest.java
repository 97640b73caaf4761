package dev.patience.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class ThreadsTest {
  @Test
  void findsAThreadByNameOrStackWhileItLivesButNeverTheCallerOrTheRig() throws Exception {
    Semaphore gate = new Semaphore(0);
    Thread waiter = new Thread(() -> gate.acquireUninterruptibly(), "waiter-1");
    try (FaultProxy proxy = FaultProxy.to(Loopback.freePort())) {
      waiter.start();
      await().until(gate::hasQueuedThreads);
      assertThat(Threads.named("waiter-")).containsExactly(waiter);
      assertThat(Threads.runningIn("dev.patience.")).containsExactly(waiter);
    } finally {
      gate.release();
    }
    waiter.join();
    assertThat(Threads.named("waiter-")).isEmpty();
  }
}
