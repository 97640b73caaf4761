package dev.patience.http.jdk;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.ResponseInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Follows redirects as the JDK's client does, but keeps credentials from other origins. */
final class Redirects {
  private static final int LIMIT = Integer.getInteger("jdk.httpclient.redirects.retrylimit", 5);
  private static final Set<Integer> STATUSES = Set.of(301, 302, 303, 307, 308);
  /** Any other header may be a credential, whatever it is called. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?i)accept(-.+)?|content-.+|if-.+|range|cache-control|user-agent|idempotency-key");

  /** RFC 9110, 15.4. */
  private static final Pattern OF_THE_BODY = Pattern.compile("(?i)content-.+|digest|last-modified");

  private Redirects() {}

  /** Returns the request that the response leads to, or null if the caller gets that response. */
  static @Nullable HttpRequest next(
      HttpClient.Redirect policy, HttpRequest request, ResponseInfo response, int followed) {
    int status = response.statusCode();
    if (policy == HttpClient.Redirect.NEVER
        || !STATUSES.contains(status)
        || followed + 1 >= LIMIT) {
      return null;
    }
    Optional<String> location = response.headers().firstValue("Location");
    try {
      URI from = request.uri();
      URI to = location.map(text -> resolve(from, text)).orElse(null);
      boolean mustStaySecure = policy == HttpClient.Redirect.NORMAL && isSecure(from);
      return to == null || (mustStaySecure && !isSecure(to)) ? null : redirect(request, status, to);
    } catch (IllegalArgumentException notAnHttpAddress) {
      return null;
    }
  }

  /** RFC 9110, 10.2.2. By itself, URI drops the fragment, and the last segment before a query. */
  private static URI resolve(URI from, String location) {
    URI to =
        location.startsWith("?")
            ? URI.create(from.toString().replaceFirst("[?#].*", "") + location)
            : from.resolve(location);
    return to.getRawFragment() == null && from.getRawFragment() != null
        ? URI.create(to + "#" + from.getRawFragment())
        : to;
  }

  private static HttpRequest redirect(HttpRequest request, int status, URI to) {
    boolean becomesGet = status == 303 || (status <= 302 && request.method().equals("POST"));
    HttpRequest.Builder next = HttpRequest.newBuilder(to);
    if (!becomesGet) {
      next.method(request.method(), request.bodyPublisher().orElse(BodyPublishers.noBody()));
      next.expectContinue(request.expectContinue());
    }
    request.timeout().ifPresent(next::timeout);
    request.version().ifPresent(next::version);
    boolean sameOrigin = origin(request.uri()).equalsIgnoreCase(origin(to));
    for (Map.Entry<String, List<String>> header : request.headers().map().entrySet()) {
      boolean ofDroppedBody = becomesGet && OF_THE_BODY.matcher(header.getKey()).matches();
      if (!ofDroppedBody && (sameOrigin || HARMLESS.matcher(header.getKey()).matches())) {
        header.getValue().forEach(value -> next.header(header.getKey(), value));
      }
    }
    return next.build();
  }

  private static String origin(URI uri) {
    int usualPort = isSecure(uri) ? 443 : 80;
    int port = uri.getPort() < 0 ? usualPort : uri.getPort();
    return uri.getScheme() + "://" + uri.getHost() + ":" + port;
  }

  private static boolean isSecure(URI uri) {
    return "https".equalsIgnoreCase(uri.getScheme());
  }
}
