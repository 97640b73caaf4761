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
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The first application interceptor: translates a call for the shared rules. */
final class OkHttpAdapter extends ClientAdapter<Response> implements Interceptor {
  OkHttpAdapter(ClientPolicy policy) {
    super(policy);
  }

  @Override
  public Response intercept(Chain chain) throws IOException {
    Deadline callers = CallerDeadlines.take(chain.call());
    Sending parent = Sending.of(chain.call());
    if (parent != null) {
      return chain.proceed(parent.request); // A clone that makes one attempt for another call.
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
            callers.earliest(tagged),
            request.method(),
            url.host(),
            url.port() == HttpUrl.defaultPort(url.scheme()) ? -1 : url.port(),
            name -> Optional.ofNullable(request.header(name)),
            body == null || (!body.isOneShot() && !body.isDuplex() && body.contentLength() >= 0));
    return new Attempts(chain, rules).run();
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
