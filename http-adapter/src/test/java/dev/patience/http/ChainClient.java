package dev.patience.http;

import dev.patience.http.apache4.DeadlineApache4;
import dev.patience.http.apache5.DeadlineApache5;
import dev.patience.http.jdk.DeadlineHttpClient;
import dev.patience.http.okhttp.DeadlineOkHttp;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.Callable;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Each client as a service would use it: wrapped with the defaults, or bare. */
enum ChainClient {
  JDK {
    @Override
    Callable<Integer> get(String url, boolean wrapped) {
      HttpClient bare = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      HttpClient client = wrapped ? DeadlineHttpClient.wrap(bare) : bare;
      HttpRequest request = HttpRequest.newBuilder(URI.create(url)).build();
      return () -> client.send(request, BodyHandlers.discarding()).statusCode();
    }
  },
  OKHTTP {
    @Override
    Callable<Integer> get(String url, boolean wrapped) {
      // Its default read timeout would end a hang without our help.
      OkHttpClient bare = new OkHttpClient.Builder().readTimeout(Duration.ZERO).build();
      OkHttpClient client = wrapped ? DeadlineOkHttp.wrap(bare) : bare;
      return () -> {
        try (Response response = client.newCall(new Request.Builder().url(url).build()).execute()) {
          return response.code();
        }
      };
    }
  },
  APACHE4 {
    @Override
    Callable<Integer> get(String url, boolean wrapped) {
      var builder = org.apache.http.impl.client.HttpClients.custom();
      var client = wrapped ? DeadlineApache4.build(builder) : builder.build();
      return () ->
          client.execute(
              new org.apache.http.client.methods.HttpGet(url),
              response -> response.getStatusLine().getStatusCode());
    }
  },
  APACHE5 {
    @Override
    Callable<Integer> get(String url, boolean wrapped) {
      var builder = org.apache.hc.client5.http.impl.classic.HttpClients.custom();
      // Bare, it would repeat each 503 once more by itself, and flatter the comparison.
      var client =
          wrapped ? DeadlineApache5.build(builder) : builder.disableAutomaticRetries().build();
      return () ->
          client.execute(
              new org.apache.hc.client5.http.classic.methods.HttpGet(url),
              response -> response.getCode());
    }
  };

  /** Builds one client, and returns its GET, which gives the status. */
  abstract Callable<Integer> get(String url, boolean wrapped);
}
