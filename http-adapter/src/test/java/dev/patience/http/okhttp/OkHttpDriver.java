package dev.patience.http.okhttp;

import dev.patience.Deadline;
import dev.patience.http.ClientDriver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProxySelector;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Cookie;
import okhttp3.CookieJar;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import okio.Okio;

/** Works OkHttp through {@code execute} or {@code enqueue}. */
final class OkHttpDriver implements ClientDriver {
  private final boolean async;

  OkHttpDriver(boolean async) {
    this.async = async;
  }

  @Override
  public Class<? extends IOException> timeoutType() {
    return SocketTimeoutException.class;
  }

  @Override
  public Client open(Setup setup) {
    OkHttpClient.Builder builder =
        new OkHttpClient.Builder()
            .protocols(
                setup.http2
                    ? List.of(Protocol.HTTP_2, Protocol.HTTP_1_1)
                    : List.of(Protocol.HTTP_1_1))
            .followRedirects(setup.followsRedirects)
            .followSslRedirects(false)
            .proxySelector(ProxySelector.of(setup.proxy));
    Optional.ofNullable(setup.ownTimeout).ifPresent(builder::readTimeout);
    if (setup.tls != null) {
      builder.sslSocketFactory(setup.tls.getSocketFactory(), new OkHttpClient().x509TrustManager());
    }
    if (setup.keepsCookies) {
      builder.cookieJar(new Jar());
    }
    if (setup.login != null) {
      String login =
          Credentials.basic(setup.login.getUserName(), new String(setup.login.getPassword()));
      builder.authenticator(
          (route, challenge) ->
              challenge.request().newBuilder().header("Authorization", login).build());
    }
    OkHttpClient client = DeadlineOkHttp.wrap(builder.build(), setup.policy).newBuilder().build();
    return request -> send(client.newCall(translate(request)), request.streamed);
  }

  static CompletableFuture<Response> enqueue(Call call) {
    CompletableFuture<Response> result = new CompletableFuture<>();
    call.enqueue(
        new Callback() {
          @Override
          public void onResponse(Call same, Response response) {
            result.complete(response);
          }

          @Override
          public void onFailure(Call same, IOException failure) {
            result.completeExceptionally(failure);
          }
        });
    return result;
  }

  private Reply send(Call call, boolean streamed) throws Exception {
    try {
      Response response = async ? enqueue(call).get() : call.execute();
      InputStream body =
          streamed
              ? response.body().byteStream()
              : new ByteArrayInputStream(response.body().bytes());
      return new Reply(response.code(), response.protocol() == Protocol.HTTP_2, body);
    } catch (ExecutionException failed) {
      throw (Exception) failed.getCause();
    }
  }

  private static okhttp3.Request translate(Request request) {
    okhttp3.Request.Builder builder =
        new okhttp3.Request.Builder().url(request.url).tag(Deadline.class, request.explicit);
    request.headers.forEach(builder::header);
    if (request.body == null) {
      return builder
          .method(
              request.method, request.method.equals("GET") ? null : RequestBody.create(new byte[0]))
          .build();
    }
    return builder
        .method(
            request.method,
            new RequestBody() {
              @Override
              public MediaType contentType() {
                return null;
              }

              @Override
              public long contentLength() {
                return request.length;
              }

              @Override
              public void writeTo(BufferedSink sink) throws IOException {
                sink.writeAll(Okio.source(request.body.get()));
              }
            })
        .build();
  }

  private static final class Jar implements CookieJar {
    private volatile List<Cookie> kept = List.of();

    @Override
    public void saveFromResponse(HttpUrl url, List<Cookie> cookies) {
      kept = cookies;
    }

    @Override
    public List<Cookie> loadForRequest(HttpUrl url) {
      return kept;
    }
  }
}
