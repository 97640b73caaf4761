package dev.patience;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DeadlineTest {
  @AtEachEpoch
  void countsDownToZeroAndStaysThere(long epoch) {
    try (TestClock clock = new TestClock(epoch, 0)) {
      Deadline deadline = Deadline.after(ofSeconds(3), "GET /panel");
      clock.advance(ofSeconds(3).minusNanos(1));
      assertThat(deadline.remaining()).isEqualTo(ofNanos(1));
      assertThat(deadline.isExpired()).isFalse();
      deadline.check();
      clock.advance(ofNanos(1));
      assertThat(deadline.isExpired()).isTrue();
      clock.advance(ofDays(1));
      assertThat(deadline.remaining()).isZero();
      assertThatThrownBy(deadline::check)
          .isInstanceOf(DeadlineExceededException.class)
          .hasMessageContaining("the 3 s deadline set by GET /panel");
    }
  }

  @AtEachEpoch
  void extremeDurationsSaturate(long epoch) {
    try (TestClock clock = new TestClock(epoch, 0)) {
      Deadline far = Deadline.after(ofSeconds(Long.MAX_VALUE));
      Deadline past = Deadline.after(ofSeconds(Long.MIN_VALUE));
      assertThat(Deadline.after(Duration.ZERO).isExpired()).isTrue();
      assertThat(past.isExpired()).isTrue();
      assertThat(far.remaining()).isGreaterThan(ofDays(36_000));
      assertThat(far.timeoutMillis()).isEqualTo(Integer.MAX_VALUE);
      assertThat(far.earliest(past)).isSameAs(past);
      assertThat(far.minus(ofSeconds(Long.MAX_VALUE)).isExpired()).isTrue();
      assertThat(past.minus(ofSeconds(Long.MAX_VALUE)).isExpired()).isTrue();
    }
  }

  @AtEachEpoch
  void timeoutMillisIsNeverZero(long epoch) {
    try (TestClock clock = new TestClock(epoch, 0)) {
      Deadline deadline = Deadline.after(ofMillis(2));
      assertThat(deadline.timeoutMillis()).isEqualTo(2);
      clock.advance(ofNanos(1_999_999));
      assertThat(deadline.timeoutMillis()).isEqualTo(1);
      clock.advance(ofNanos(1));
      assertThatThrownBy(deadline::timeoutMillis).isInstanceOf(DeadlineExceededException.class);
    }
  }

  @AtEachEpoch
  void earliestAndMinusOnlyShorten(long epoch) {
    try (TestClock clock = new TestClock(epoch, 0)) {
      Deadline now = Deadline.after(Duration.ZERO);
      Deadline later = Deadline.after(ofSeconds(2));
      assertThat(now.earliest(later)).isSameAs(now);
      assertThat(later.earliest(now)).isSameAs(now);
      assertThat(Deadline.none().earliest(later)).isSameAs(later);
      assertThat(later.earliest(Deadline.none())).isSameAs(later);
      assertThat(later.minus(ofMillis(500)).remaining()).isEqualTo(ofMillis(1500));
      assertThat(later.remaining()).isEqualTo(ofSeconds(2));
      assertThatThrownBy(() -> later.minus(ofMillis(-1))).hasMessageContaining("reserve");
    }
  }

  @AtEachEpoch
  void alarmsRingInOrderUnlessCancelled(long epoch) {
    try (TestClock clock = new TestClock(epoch, 0)) {
      Random random = new Random(1);
      List<Long> rung = new ArrayList<>();
      List<Long> expected = new ArrayList<>();
      List<Alarm> unwanted = new ArrayList<>();
      for (int i = 0; i < 500; i++) {
        long millis = 1 + random.nextInt(1000);
        Alarm alarm =
            Deadline.after(ofMillis(millis)).onExpiry(() -> rung.add(clock.elapsed().toMillis()));
        if (random.nextBoolean()) {
          unwanted.add(alarm);
        } else {
          expected.add(millis);
        }
      }
      assertThat(unwanted).allMatch(Alarm::cancel);
      clock.advance(ofSeconds(1));
      Collections.sort(expected);
      assertThat(rung).isEqualTo(expected);
    }
  }

  @AtEachEpoch
  void anAlarmOnAnExpiredDeadlineRingsAtOnceAndCannotBeCancelled(long epoch) {
    try (TestClock clock = new TestClock(epoch, 0)) {
      AtomicInteger rings = new AtomicInteger();
      assertThat(Deadline.after(Duration.ZERO).onExpiry(rings::incrementAndGet).cancel()).isFalse();
      assertThat(rings).hasValue(1);
    }
  }

  @Test
  void withNothingAttachedThereIsNoDeadline() {
    Deadline none = Deadline.current();
    assertThat(none).isSameAs(Deadline.none());
    assertThat(none.isBounded()).isFalse();
    assertThat(none.isExpired()).isFalse();
    assertThat(none.remaining()).isGreaterThan(ofDays(2 * 36_500));
    assertThat(none.timeoutMillis()).isEqualTo(Integer.MAX_VALUE);
    assertThat(none.minus(ofDays(1)).isBounded()).isFalse();
    assertThat(none.onExpiry(() -> {}).cancel()).isTrue();
  }

  /** A test cannot set the wall clock, so this shows that real deadlines do not read it. */
  @Test
  void aJumpOfTheWallClockChangesNothingBecauseTimeIsMonotonic() {
    long before = System.nanoTime();
    long start = Deadline.after(ofSeconds(1)).expiresAt() - Nanos.SECOND;
    assertThat(start - before).isBetween(0L, System.nanoTime() - before);
  }

  @Test
  void anOriginStaysOneShortLine() {
    assertThat(Deadline.after(ofSeconds(1), "GET /a\r\nb" + "c".repeat(5000)).toString())
        .startsWith("the 1 s deadline set by GET /a  b")
        .hasSizeLessThan(250);
  }

  @Test
  void aTestClockLeavesOtherThreadsOnRealTime() {
    try (TestClock clock = TestClock.attach()) {
      Deadline real = CompletableFuture.supplyAsync(() -> Deadline.after(ofDays(1))).join();
      clock.advance(ofDays(2));
      assertThat(real.isExpired()).isFalse();
    }
  }
}
