package dev.patience.http.jdk;

import dev.patience.Deadline;
import dev.patience.http.HostLookups;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * The client that really sends, and how its connections can be closed before the headers arrive.
 *
 * <p>From Java 16, cancelling does that. Before, only the request's own timeout does. But each
 * redirect or authentication that the client follows leaves that timer behind, to kill a later call
 * on the pooled connection. So there a twin that follows no redirect sends, and we follow them.
 * Where a twin would bypass a subclass, or an authenticator is set, we add no timer.
 */
final class Transport {
  static final boolean CANCEL_CLOSES = Runtime.version().feature() >= 16;

  /** The client's timer may ring a millisecond early, which would pass for another failure. */
  private static final Duration TIMER_SLACK = Duration.ofMillis(5);

  final HttpClient client;
  final boolean isSubclass;
  /** The redirects that are ours to follow. */
  final HttpClient.Redirect redirects;

  final boolean addsTimer;
  private final @Nullable ProxySelector proxies;

  Transport(HttpClient users, boolean cancelCloses) {
    this.isSubclass = users.getClass().getModule() != HttpClient.class.getModule();
    boolean follows = users.followRedirects() != HttpClient.Redirect.NEVER;
    this.addsTimer = !cancelCloses && users.authenticator().isEmpty() && !(follows && isSubclass);
    this.client = addsTimer && follows ? twinOf(users) : users;
    this.redirects = addsTimer ? users.followRedirects() : HttpClient.Redirect.NEVER;
    this.proxies = users.proxy().orElseGet(ProxySelector::getDefault);
  }

  /** Returns the timeout for a request: the user's own, unless ours is needed and shorter. */
  Optional<Duration> timeout(HttpRequest request, Deadline deadline) {
    if (!addsTimer || !deadline.isBounded()) {
      return request.timeout();
    }
    Duration ours = deadline.remaining().plus(TIMER_SLACK);
    return Optional.of(request.timeout().filter(own -> own.compareTo(ours) < 0).orElse(ours));
  }

  /** Returns the name that the client would resolve for this address, if that might block. */
  @Nullable String slowName(URI uri, Deadline deadline) {
    if (!deadline.isBounded() || HostLookups.isInstant(uri.getHost())) {
      return null;
    }
    List<Proxy> route = proxies == null ? List.of() : proxies.select(uri);
    if (route.isEmpty() || route.get(0).type() != Proxy.Type.HTTP) {
      return uri.getHost();
    }
    InetSocketAddress proxy = (InetSocketAddress) route.get(0).address();
    String name = proxy.getHostString();
    return proxy.isUnresolved() && !HostLookups.isInstant(name) ? name : null;
  }

  private static HttpClient twinOf(HttpClient users) {
    HttpClient.Builder twin =
        HttpClient.newBuilder()
            .version(users.version())
            .sslContext(users.sslContext())
            .sslParameters(users.sslParameters());
    users.cookieHandler().ifPresent(twin::cookieHandler);
    users.connectTimeout().ifPresent(twin::connectTimeout);
    users.proxy().ifPresent(twin::proxy);
    users.executor().ifPresent(twin::executor);
    return twin.build();
  }
}
