package dev.patience.http.apache5;

import dev.patience.Deadline;
import dev.patience.http.ClientPolicy;
import java.util.Objects;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.core5.http.protocol.HttpContext;

/**
 * Builds an Apache HttpClient 5 whose calls end at the deadline, with a {@link
 * java.net.SocketTimeoutException}, and are retried while there is time.
 */
public final class DeadlineApache5 {
  private static final String DEADLINE = Deadline.class.getName();

  private DeadlineApache5() {}

  /** Builds the client with {@link ClientPolicy#defaults}. */
  public static CloseableHttpClient build(HttpClientBuilder builder) {
    return build(builder, ClientPolicy.defaults());
  }

  /** Builds the client. This changes the builder: the policy's retries replace its own. */
  public static CloseableHttpClient build(HttpClientBuilder builder, ClientPolicy policy) {
    return builder
        .disableAutomaticRetries()
        .addExecInterceptorFirst("patience", new RetryingExec(new Apache5Adapter(policy)))
        .build();
  }

  /** Returns the context, whose calls now end by this deadline as well as the current one. */
  public static <C extends HttpContext> C withDeadline(C context, Deadline deadline) {
    context.setAttribute(DEADLINE, Objects.requireNonNull(deadline, "deadline"));
    return context;
  }

  static Deadline deadlineOf(HttpContext context) {
    Object deadline = context.getAttribute(DEADLINE);
    return deadline == null ? Deadline.none() : (Deadline) deadline;
  }
}
