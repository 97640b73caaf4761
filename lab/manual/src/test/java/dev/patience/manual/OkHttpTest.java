package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.Deadline;
import dev.patience.http.okhttp.DeadlineOkHttp;
import java.io.IOException;
import java.time.Duration;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.junit.jupiter.api.Test;
import retrofit2.Call;
import retrofit2.Retrofit;
import retrofit2.http.GET;
import retrofit2.http.Tag;

class OkHttpTest extends ClientFixture {
  private final OkHttpClient okHttpClient = new OkHttpClient();

  @Test
  void theAttachedDeadlineReachesTheServer() throws IOException {
    Request request = new Request.Builder().url(url).build();

    OkHttpClient client = DeadlineOkHttp.wrap(okHttpClient);

    try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(3), "GET /panel").attach();
        Response response = client.newCall(request).execute()) {
      render(response.body().string());
    }

    assertThat(downstream.budgets).containsExactly("3000");
  }

  @Test
  void aTagCarriesTheDeadlineWithAndWithoutRetrofit() throws IOException {
    OkHttpClient client = DeadlineOkHttp.wrap(okHttpClient);
    Panels panels = new Retrofit.Builder().baseUrl(url).client(client).build().create(Panels.class);
    Deadline deadline = Deadline.after(Duration.ofSeconds(20));

    Request request = new Request.Builder().url(url).tag(Deadline.class, deadline).build();

    client.newCall(request).execute().close();
    render(panels.panel(deadline).execute().body().string());
    assertThat(downstream.budgets).containsExactly("20000", "20000");
  }

  private static void render(String body) {
    assertThat(body).isEqualTo("1.25");
  }

  private interface Panels {
    @GET("/panel")
    Call<ResponseBody> panel(@Tag Deadline deadline);
  }
}
