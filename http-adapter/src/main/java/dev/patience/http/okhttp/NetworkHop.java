package dev.patience.http.okhttp;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.Connection;
import okhttp3.Interceptor;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * The first network interceptor: runs once connected, for each request that is about to be written.
 */
final class NetworkHop implements Interceptor {
  /** When each connection last gave a response's headers. It has been idle for no longer. */
  private static final Map<Connection, AtomicLong> LAST_USED =
      Collections.synchronizedMap(new WeakHashMap<>());

  @Override
  public Response intercept(Chain chain) throws IOException {
    Sending sending = Sending.of(chain.call());
    if (sending == null) {
      return chain.proceed(chain.request()); // The user has removed our application interceptor.
    }
    Connection connection = Objects.requireNonNull(chain.connection());
    AtomicLong lastUsed = LAST_USED.get(connection);
    if (lastUsed != null && !mayReuse(connection, lastUsed.get(), sending)) {
      if (sending.underWay) {
        // This fails on the closed socket with nothing sent, and OkHttp repeats this hop alone.
        return chain.proceed(chain.request());
      }
      throw HiddenRetries.prevent(new IOException("The server had closed the pooled connection"));
    }
    try {
      Response response = send(chain, sending);
      if (lastUsed == null) {
        LAST_USED.put(connection, new AtomicLong(System.nanoTime()));
      } else {
        lastUsed.set(System.nanoTime());
      }
      return HiddenRetries.prevent(response);
    } catch (IOException failure) {
      // OkHttp reports a body that came up short as a ProtocolException.
      if (chain.request().body() != null
          && (failure instanceof ProtocolException || failure instanceof FileNotFoundException)) {
        sending.rules.forbidResending();
      }
      throw HiddenRetries.prevent(failure);
    }
  }

  private static Response send(Chain chain, Sending sending) throws IOException {
    Request request = chain.request();
    RequestBody body = request.body();
    if (body != null && (body.isOneShot() || !request.method().equals(sending.request.method()))) {
      sending.rules.forbidResending(); // An interceptor may have changed what the rules judged.
    }

    Request.Builder stamped = request.newBuilder();
    sending.attempt.stamp(request.url().host(), stamped::header, stamped::removeHeader);
    if (sending.attempt.deadline().isExpired() || !sending.attempt.tryLeave()) {
      throw new SocketTimeoutException("No time was left to send the request");
    }
    Response response = chain.proceed(stamped.build());
    sending.underWay = true;
    return response;
  }

  /** Closes a pooled connection that fails its probe. */
  private static boolean mayReuse(Connection connection, long lastUsed, Sending sending)
      throws IOException {
    boolean usable =
        sending.attempt.mayReuse(System.nanoTime() - lastUsed, () -> isOpen(connection));
    if (!usable) {
      connection.socket().close();
    }
    return usable;
  }

  private static boolean isOpen(Connection connection) {
    if (connection.protocol() != Protocol.HTTP_1_1 && connection.protocol() != Protocol.HTTP_1_0) {
      return true; // OkHttp's reader thread owns an HTTP/2 socket, and notices a close.
    }
    Socket socket = connection.socket();
    try {
      int timeout = socket.getSoTimeout();
      socket.setSoTimeout(1);
      try {
        socket.getInputStream().read();
        return false; // The end, or bytes that nobody asked for.
      } catch (SocketTimeoutException quiet) {
        socket.setSoTimeout(timeout);
        return true;
      }
    } catch (IOException broken) {
      return false;
    }
  }
}
