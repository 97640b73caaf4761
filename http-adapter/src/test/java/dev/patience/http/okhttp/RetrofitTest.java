package dev.patience.http.okhttp;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.http.RawServer;
import java.net.SocketTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import okhttp3.OkHttpClient;
import okhttp3.ResponseBody;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import retrofit2.Call;
import retrofit2.Retrofit;
import retrofit2.http.GET;
import retrofit2.http.Tag;

/** A wrapped client under Retrofit. */
@Execution(ExecutionMode.CONCURRENT)
class RetrofitTest {
  /** A null tag is no tag. */
  public interface Panels {
    @GET("/panel")
    Call<ResponseBody> executed(@Tag Deadline deadline);

    @GET("/panel")
    CompletableFuture<ResponseBody> enqueued(@Tag Deadline deadline);
  }

  private static Panels panelsAt(RawServer server) {
    OkHttpClient client = DeadlineOkHttp.wrap(new OkHttpClient());
    return new Retrofit.Builder()
        .baseUrl(server.url())
        .client(client)
        .validateEagerly(true)
        .build()
        .create(Panels.class);
  }

  private static String load(Panels panels, boolean async, Deadline explicit) throws Exception {
    try {
      return (async ? panels.enqueued(explicit).get() : panels.executed(explicit).execute().body())
          .string();
    } catch (ExecutionException failed) {
      throw (Exception) failed.getCause();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void retriesUnderTheCallersDeadline(boolean async) throws Exception {
    try (RawServer server = RawServer.onRequest(r -> r.reply(r.number == 1 ? 503 : 200, "ok"));
        Deadline.Scope scope = Deadline.after(ofSeconds(100)).attach()) {
      assertThat(load(panelsAt(server), async, null)).isEqualTo("ok");
      assertThat(server.requests())
          .hasSize(2)
          .allMatch(seen -> seen.header("Request-Timeout-Ms") != null);
    }
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void aDrippingBodyEndsAtTheDeadline(boolean async, boolean explicit) throws Exception {
    try (RawServer server = RawServer.onRequest(r -> r.peer.drip(RawServer.head(200, 200)))) {
      Panels panels = panelsAt(server);
      Deadline deadline = Deadline.after(ofMillis(2500));
      try (Deadline.Scope scope = (explicit ? Deadline.none() : deadline).attach()) {
        assertThat(catchThrowable(() -> load(panels, async, explicit ? deadline : null)))
            .isInstanceOf(SocketTimeoutException.class)
            .hasCauseInstanceOf(DeadlineExceededException.class);
      }
      server.awaitAllClosed();
    }
  }
}
