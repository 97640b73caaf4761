package dev.patience.http.jdk;

import com.sun.net.httpserver.HttpExchange;
import dev.patience.http.ServerCall;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * The values of {@code Do-Not-Retry}, worked out while the server writes the headers: none, unless
 * the status is an error that follows spent retries.
 *
 * <p>The server has no hook for that moment. Wrapping the exchange breaks authenticators, and
 * setting the header at a give-up would race with the handler's thread, and mark a success too.
 */
final class DoNotRetryValues extends AbstractList<String> {
  private final HttpExchange exchange;
  private final ServerCall call;
  /** What the handler added itself, say by copying a response from downstream. */
  private final List<String> added = new ArrayList<>();

  private DoNotRetryValues(HttpExchange exchange, ServerCall call) {
    this.exchange = exchange;
    this.call = call;
  }

  static void install(HttpExchange exchange, ServerCall call) {
    exchange
        .getResponseHeaders()
        .put(ServerCall.DO_NOT_RETRY, new DoNotRetryValues(exchange, call));
  }

  @Override
  public int size() {
    return values().size();
  }

  /** Gives null for a first value that is absent, which is what {@code getFirst} should say. */
  @Override
  public @Nullable String get(int index) {
    List<String> values = values();
    return index == 0 && values.isEmpty() ? null : values.get(index);
  }

  @Override
  public boolean add(String value) {
    return added.add(value);
  }

  private List<String> values() {
    return added.isEmpty()
        ? call.doNotRetry(exchange.getResponseCode()).map(List::of).orElse(List.of())
        : added;
  }
}
