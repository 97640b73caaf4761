package dev.patience.spring;

import dev.patience.Deadline;
import java.io.IOException;
import java.util.Objects;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpResponse;

/**
 * Reports a RestTemplate call that ends after its deadline. An interceptor would make the template
 * buffer every upload.
 */
final class RestObserver {
  private RestObserver() {}

  static ClientHttpRequestFactory around(ClientHttpRequestFactory factory) {
    if (factory instanceof Observed) {
      return factory;
    }
    return Proxies.intercept(
        ClientHttpRequestFactory.class,
        factory,
        "createRequest",
        call ->
            watch((ClientHttpRequest) Objects.requireNonNull(call.proceed()), Deadline.current()),
        Observed.class);
  }

  private static ClientHttpRequest watch(ClientHttpRequest request, Deadline deadline) {
    return Proxies.intercept(
        ClientHttpRequest.class,
        request,
        "execute",
        call -> {
          try {
            return watch((ClientHttpResponse) Objects.requireNonNull(call.proceed()), deadline);
          } catch (IOException | RuntimeException failure) {
            deadline.reportIfOverdue("http");
            throw failure;
          }
        });
  }

  private static ClientHttpResponse watch(ClientHttpResponse response, Deadline deadline) {
    return Proxies.intercept(
        ClientHttpResponse.class,
        response,
        "close",
        call -> {
          try {
            return call.proceed();
          } finally {
            deadline.reportIfOverdue("http");
          }
        });
  }

  /** Marks a factory that reports already. A proxy in another package must be able to see it. */
  public interface Observed {}
}
