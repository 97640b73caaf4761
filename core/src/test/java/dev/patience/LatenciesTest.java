package dev.patience;

import static dev.patience.Nanos.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LatenciesTest {
  private static final long AMPLE = Nanos.MAX;

  private final Latencies latencies = new Latencies();
  private long now = Nanos.SECOND;

  @BeforeEach
  void warmUp() {
    succeed(1, 9000, AMPLE, 0);
  }

  @Test
  void theCostIsTheLowerQuartileAndSlowIsThe95thPercentile() {
    assertThat(latencies.slow()).isZero();
    for (int took = 31; took >= 0; took--) {
      succeed(1, took, AMPLE, 0);
    }
    assertThat(latencies.cost()).isEqualTo(8);
    assertThat(latencies.slow()).isEqualTo(30);
  }

  @Test
  void aBusyRetrierTakesEverySampleUntilItHas32AndThenOneAMillisecond() {
    succeed(31, 100, AMPLE, 0);
    succeed(1, 200, AMPLE, 0);
    succeed(100, 300, AMPLE, 1);
    assertThat(latencies.slow()).isEqualTo(100);
    now -= 100;
    succeed(1, 300, AMPLE, MILLISECOND);
    assertThat(latencies.slow()).isEqualTo(200);
  }

  @Test
  void afterACutEightHurriedSuccessesAreDoubtedAndThenBelieved() {
    succeed(32, 100, AMPLE, 0);
    latencies.cutShort();
    succeed(8 + 8, 1, 99, MILLISECOND);
    assertThat(latencies.cost()).isEqualTo(100);
    succeed(1, 1, 99, MILLISECOND);
    assertThat(latencies.cost()).isEqualTo(1);
  }

  @Test
  void aSuccessThatHadTimeToBeSlowIsNeverDoubted() {
    succeed(32, 100, AMPLE, 0);
    latencies.cutShort();
    succeed(9, 1, 100, MILLISECOND);
    assertThat(latencies.cost()).isEqualTo(1);
  }

  private void succeed(int times, long took, long allowed, long apart) {
    for (int i = 0; i < times; i++) {
      now += apart;
      latencies.succeeded(took, allowed, now);
    }
  }
}
