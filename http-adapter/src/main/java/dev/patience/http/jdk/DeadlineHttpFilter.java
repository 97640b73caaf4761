package dev.patience.http.jdk;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import dev.patience.Deadline;
import dev.patience.http.IncomingRequest;
import dev.patience.http.ServerCall;
import dev.patience.http.ServerPolicy;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Objects;

/**
 * Gives each request to a {@code com.sun.net.httpserver} context a {@link Deadline}. Add it before
 * filters that should run under that deadline.
 *
 * <pre>{@code
 * context.getFilters().add(new DeadlineHttpFilter(ServerPolicy.internal(Duration.ofSeconds(30))));
 * }</pre>
 */
public final class DeadlineHttpFilter extends Filter {
  private final ServerPolicy policy;

  /** Creates a filter, which any number of contexts may share. */
  public DeadlineHttpFilter(ServerPolicy policy) {
    this.policy = Objects.requireNonNull(policy, "policy");
  }

  @Override
  public String description() {
    return "Gives each request a deadline";
  }

  @Override
  public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
    ServerCall call = new ServerCall(policy, new Request(exchange));
    FallbackAnswer fallback = new FallbackAnswer(exchange, call);
    if (call.deadline().isExpired()) {
      fallback.refuse();
      return;
    }
    DoNotRetryValues.install(exchange, call);
    boolean failed = true;
    try (Deadline.Scope scope = call.deadline().attach()) {
      chain.doFilter(fallback.exchangeForChain());
      failed = false;
    } catch (Exception failure) {
      if (!fallback.answerFailure(failure)) {
        throw failure;
      }
    } finally {
      fallback.chainEnded(failed);
      call.ended();
    }
  }

  private static final class Request implements IncomingRequest {
    private final HttpExchange exchange;

    Request(HttpExchange exchange) {
      this.exchange = exchange;
    }

    @Override
    public String method() {
      return exchange.getRequestMethod();
    }

    @Override
    public String path() {
      return exchange.getRequestURI().getPath();
    }

    @Override
    public List<String> headers(String name) {
      return Objects.requireNonNullElse(exchange.getRequestHeaders().get(name), List.of());
    }

    @Override
    public InetAddress remoteAddress() {
      return exchange.getRemoteAddress().getAddress();
    }
  }
}
