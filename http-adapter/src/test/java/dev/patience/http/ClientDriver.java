package dev.patience.http;

import dev.patience.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** How the contract suite works one client. A new client needs one of these, and a row. */
public interface ClientDriver {
  /** Builds the client as a user would, and wraps it. */
  Client open(Setup setup);

  /** The client's own timeout type. */
  Class<? extends IOException> timeoutType();

  /** How many times one attempt's GET arrives at a server that drops it. */
  default int getsPerAttempt() {
    return 1;
  }

  /** Whether the client speaks HTTP/2. */
  default boolean hasHttp2() {
    return true;
  }

  /** A wrapped client. */
  interface Client {
    Reply send(Request request) throws Exception;
  }

  /** The user's settings. */
  final class Setup {
    public ClientPolicy policy = ClientPolicy.defaults();
    public boolean followsRedirects;
    public boolean http2;
    public boolean keepsCookies;
    public SSLContext tls;
    public InetSocketAddress proxy;
    public PasswordAuthentication login;
    public Duration ownTimeout;
  }

  /** What to send. */
  final class Request {
    public final String method;
    public final String url;
    public final Map<String, String> headers = new HashMap<>();
    public Supplier<InputStream> body;
    /** Negative if it is unknown. */
    public long length;
    /** Whether the call returns at the headers, and not after the body. */
    public boolean streamed;

    public Deadline explicit;

    public Request(String method, String url) {
      this.method = method;
      this.url = url;
    }

    public Request header(String name, String value) {
      headers.put(name, value);
      return this;
    }

    public Request body(long length, Supplier<InputStream> body) {
      this.length = length;
      this.body = body;
      return this;
    }

    public Request streamed() {
      streamed = true;
      return this;
    }

    public Request under(Deadline deadline) {
      explicit = deadline;
      return this;
    }
  }

  /** What came back. */
  final class Reply {
    public final int status;
    public final boolean http2;
    public final InputStream body;

    public Reply(int status, boolean http2, InputStream body) {
      this.status = status;
      this.http2 = http2;
      this.body = body;
    }

    public String text() throws IOException {
      try (body) {
        return new String(body.readAllBytes(), StandardCharsets.UTF_8);
      }
    }
  }
}
