package dev.patience.http;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.BudgetAudit;
import dev.patience.Budgeted;
import dev.patience.Retrier;
import dev.patience.http.apache4.DeadlineApache4;
import dev.patience.http.apache5.DeadlineApache5;
import dev.patience.http.jdk.DeadlineHttpClient;
import dev.patience.http.okhttp.DeadlineOkHttp;
import java.io.IOException;
import java.net.http.HttpClient;
import java.util.List;
import java.util.concurrent.TimeUnit;
import okhttp3.OkHttpClient;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.http.impl.client.HttpClientBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BudgetTest {
  @ParameterizedTest
  @EnumSource
  void aClientShowsItsOwnTimeoutsAndPassesOnlyUnderADeadline(Client client) throws IOException {
    BudgetAudit audit = audit(connectingWithin7Seconds(client, ClientPolicy.defaults()));
    assertThat(audit.fits()).isFalse();
    assertThat(audit.toString())
        .contains(
            "connectTimeout 7000 ms", "an enforced deadline = 27 s", "totalLimit of http = 30 s");
    audit.enforcedDeadline(ofSeconds(27)).assertFits();
  }

  @ParameterizedTest
  @EnumSource
  void aTotalLimitBoundsTheBodyAndAnAttemptTimeoutDoesNot(Client client) throws IOException {
    Retrier.Builder retrier = Retrier.builder("http").attemptTimeout(ofSeconds(1));
    assertThat(
            audit(
                    connectingWithin7Seconds(
                        client, ClientPolicy.defaults().retrier(retrier.build())))
                .fits())
        .isFalse();
    retrier.totalLimit(ofSeconds(30));
    audit(connectingWithin7Seconds(client, ClientPolicy.defaults().retrier(retrier.build())))
        .assertFits();
  }

  @Test
  void aClientThatIsNotWrappedIsUnknown() throws IOException {
    try (var four = HttpClientBuilder.create().build();
        var five = HttpClients.createDefault()) {
      assertThat(
              List.of(
                  DeadlineOkHttp.budgeted(new OkHttpClient()),
                  DeadlineApache4.budgeted(four),
                  DeadlineApache5.budgeted(five)))
          .allMatch(
              client ->
                  audit(client)
                      .enforcedDeadline(ofSeconds(1))
                      .toString()
                      .contains("cannot be checked"));
    }
  }

  private static BudgetAudit audit(Budgeted client) {
    return BudgetAudit.callerWaits(ofSeconds(30)).add("rates", client);
  }

  private static Budgeted connectingWithin7Seconds(Client kind, ClientPolicy policy)
      throws IOException {
    switch (kind) {
      case JDK:
        return DeadlineHttpClient.wrap(
            HttpClient.newBuilder().connectTimeout(ofSeconds(7)).build(), policy);
      case OKHTTP:
        OkHttpClient wrapped = DeadlineOkHttp.wrap(new OkHttpClient(), policy);
        return DeadlineOkHttp.budgeted(wrapped.newBuilder().connectTimeout(ofSeconds(7)).build());
      case APACHE4:
        var old =
            org.apache.http.client.config.RequestConfig.custom().setConnectTimeout(7000).build();
        try (var client =
            DeadlineApache4.build(
                HttpClientBuilder.create().setDefaultRequestConfig(old), policy)) {
          return DeadlineApache4.budgeted(client);
        }
      default:
        RequestConfig config =
            RequestConfig.custom().setConnectTimeout(7, TimeUnit.SECONDS).build();
        try (var client =
            DeadlineApache5.build(HttpClients.custom().setDefaultRequestConfig(config), policy)) {
          return DeadlineApache5.budgeted(client);
        }
    }
  }

  enum Client {
    JDK,
    OKHTTP,
    APACHE4,
    APACHE5
  }
}
