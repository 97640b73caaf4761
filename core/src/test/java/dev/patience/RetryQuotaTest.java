package dev.patience;

import static dev.patience.Nanos.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RetryQuotaTest {
  private final RetryQuota quota = new RetryQuota();

  @Test
  void aRetryIsEarnedBackExactlyTenSecondsAfterItsSecondBegan() {
    spend(30, 0);
    spend(20, 3 * SECOND);
    assertThat(spendAll(4 * SECOND + 1)).isEqualTo(50);
    assertThat(spendAll(10 * SECOND - 1)).isZero();
    assertThat(spendAll(10 * SECOND)).isEqualTo(30);
    assertThat(spendAll(13 * SECOND)).isEqualTo(20);
    assertThat(spendAll(14 * SECOND)).isEqualTo(50);
  }

  @Test
  void callsEarnRetriesForTenSecondsFromWhenTheyWereMade() {
    countCalls(500, 0);
    countCalls(50, 5 * SECOND);
    countCalls(25, 10 * SECOND);
    assertThat(spendAll(10 * SECOND)).isEqualTo(100 + (50 + 25) / 5);
  }

  @AtEachEpoch
  void aLongSilenceForgetsEverything(long epoch) {
    countCalls(500, epoch);
    assertThat(spendAll(epoch)).isEqualTo(200);
    assertThat(spendAll(epoch + 3600 * SECOND)).isEqualTo(100);
  }

  @Test
  void anOldReadingEarnsNothingButOneFromAnotherClockStartsOver() {
    assertThat(spendAll(60 * SECOND)).isEqualTo(100);
    assertThat(spendAll(50 * SECOND)).isZero();
    assertThat(spendAll(50 * SECOND - 1)).isEqualTo(100);
  }

  private void countCalls(int calls, long now) {
    for (int i = 0; i < calls; i++) {
      quota.countCall(now);
    }
  }

  private void spend(int retries, long now) {
    for (int i = 0; i < retries; i++) {
      assertThat(quota.trySpend(now, false)).isTrue();
    }
  }

  private int spendAll(long now) {
    int spent = 0;
    while (spent < 1000 && quota.trySpend(now, false)) {
      spent++;
    }
    return spent;
  }
}
