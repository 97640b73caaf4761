package dev.patience.http.apache4;

import dev.patience.Budgeted;
import dev.patience.Deadline;
import dev.patience.WorstCase;
import dev.patience.http.ClientPolicy;
import java.util.Objects;
import org.apache.http.client.HttpClient;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClientBuilder;
import org.apache.http.protocol.HttpContext;

/**
 * Builds an Apache HttpClient 4 whose calls end at the deadline, with a {@link
 * java.net.SocketTimeoutException}, and are retried while there is time.
 */
public final class DeadlineApache4 {
  private static final String DEADLINE = Deadline.class.getName();

  private DeadlineApache4() {}

  /** Builds the client with {@link ClientPolicy#defaults}. */
  public static CloseableHttpClient build(HttpClientBuilder builder) {
    return build(builder, ClientPolicy.defaults());
  }

  /** Builds the client. This changes the builder: the policy's retries replace its own. */
  public static CloseableHttpClient build(HttpClientBuilder builder, ClientPolicy policy) {
    Apache4Adapter adapter = new Apache4Adapter(policy);
    builder.disableAutomaticRetries().setServiceUnavailableRetryStrategy(null);
    return new RetryingClient(builder.build(), adapter);
  }

  /** Returns the context, whose calls now end by this deadline as well as the current one. */
  public static <C extends HttpContext> C withDeadline(C context, Deadline deadline) {
    context.setAttribute(DEADLINE, Objects.requireNonNull(deadline, "deadline"));
    return context;
  }

  /** Describes a client for an audit. One that was not built here is unknown. */
  public static Budgeted budgeted(HttpClient client) {
    return client instanceof RetryingClient
        ? ((RetryingClient) client).worstCase()
        : WorstCase.unknown("a client that DeadlineApache4 did not build");
  }

  static Deadline deadlineOf(HttpContext context) {
    Object deadline = context.getAttribute(DEADLINE);
    return deadline == null ? Deadline.none() : (Deadline) deadline;
  }
}
