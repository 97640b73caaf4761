package dev.patience.spring;

import dev.patience.http.ClientPolicy;
import dev.patience.http.apache4.DeadlineApache4;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClientBuilder;
import org.apache.http.impl.execchain.BackoffStrategyExec;
import org.apache.http.impl.execchain.RedirectExec;
import org.apache.http.impl.execchain.RetryExec;
import org.apache.http.impl.execchain.ServiceUnavailableRetryExec;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Wraps an Apache 4 client that Boot, Spring Cloud or the user has built already. */
final class Apache4Clients {
  private static final String NEXT = "requestExecutor";

  private Apache4Clients() {}

  /** Returns a client on the same pool, or null if this one's retries are out of reach. */
  static @Nullable Object wrap(Object client, ClientPolicy policy) {
    if (client.getClass().getPackage().equals(DeadlineApache4.class.getPackage())) {
      return client;
    }
    if (!client.getClass().getName().equals("org.apache.http.impl.client.InternalHttpClient")) {
      return null;
    }
    Object chain = withoutRetries(Fields.get(client, "execChain", Object.class));
    return DeadlineApache4.build(
        new HttpClientBuilder() {
          @Override
          public CloseableHttpClient build() {
            return (CloseableHttpClient) Fields.copyWith(client, "execChain", chain);
          }
        },
        policy);
  }

  /** The builder puts only these four links above the ones that subclasses may add. */
  private static Object withoutRetries(Object link) {
    if (link instanceof RetryExec || link instanceof ServiceUnavailableRetryExec) {
      return withoutRetries(Fields.get(link, NEXT, Object.class));
    }
    if (link instanceof RedirectExec || link instanceof BackoffStrategyExec) {
      return Fields.copyWith(link, NEXT, withoutRetries(Fields.get(link, NEXT, Object.class)));
    }
    return link;
  }
}
