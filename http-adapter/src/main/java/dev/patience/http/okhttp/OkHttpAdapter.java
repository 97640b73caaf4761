package dev.patience.http.okhttp;

import dev.patience.Deadline;
import dev.patience.http.ClientAdapter;
import dev.patience.http.ClientCall;
import dev.patience.http.ClientPolicy;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.net.UnknownServiceException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.internal.connection.RealCall;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The first application interceptor: translates a call for the shared rules. */
final class OkHttpAdapter extends ClientAdapter<Response> implements Interceptor {
  OkHttpAdapter(ClientPolicy policy) {
    super(policy);
  }

  @Override
  public Response intercept(Chain chain) throws IOException {
    Origin origin = Origin.take(chain.call());
    Sending parent = Sending.of(chain.call());
    if (parent != null) {
      // A clone that makes one attempt for another call.
      return chain.proceed(StreamedBody.watch(parent.request, parent));
    }
    Request request = chain.request();
    if ("websocket".equalsIgnoreCase(request.header("Upgrade"))) {
      return chain.proceed(request); // No network interceptor runs, and there is no body to end.
    }
    Deadline tagged = Objects.requireNonNullElse(request.tag(Deadline.class), Deadline.none());
    HttpUrl url = request.url();
    RequestBody body = request.body();
    ClientCall<Response> rules =
        newCall(
            origin.deadline.earliest(tagged),
            request.method(),
            url.host(),
            url.port() == HttpUrl.defaultPort(url.scheme()) ? -1 : url.port(),
            name -> Optional.ofNullable(request.header(name)),
            body == null || (!body.isOneShot() && !body.isDuplex() && body.contentLength() >= 0));
    return new Attempts(chain, rules, sparesTheCall(chain.call(), origin)).run();
  }

  /**
   * Returns whether to cancel a clone at the deadline, since many callbacks ignore the failure of a
   * cancelled call. Not if a listener or an earlier interceptor would see both calls.
   */
  @SuppressWarnings("ReferenceEquality")
  private boolean sparesTheCall(Call call, Origin origin) {
    return !origin.mayHaveListener
        && Thread.currentThread().getName().startsWith("OkHttp ") // As it runs an enqueued call.
        && call instanceof RealCall
        && ((RealCall) call).getClient().interceptors().get(0) == this;
  }

  @Override
  protected int status(Response response) {
    // OkHttp makes up a 504 when the cache lacks what may come only from there. That is a miss.
    boolean miss = response.code() == 504 && response.request().cacheControl().onlyIfCached();
    return miss ? 404 : response.code();
  }

  @Override
  protected @Nullable String header(Response response, String name) {
    List<String> values = response.headers(name);
    return values.isEmpty() ? null : values.get(0);
  }

  @Override
  protected void release(Response response) {
    response.close(); // OkHttp gives the rest of the body 100 ms at most.
  }

  @Override
  protected IOException newTimeout(String message) {
    return new SocketTimeoutException(message);
  }

  /** Such as a redirect loop, or plain HTTP where the client allows only TLS. */
  @Override
  protected boolean isPermanent(Throwable failure) {
    return failure instanceof ProtocolException || failure instanceof UnknownServiceException;
  }
}
