package dev.patience.http;

import dev.patience.Daemons;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.Security;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * For adapters: {@link SharedLookups} for the JVM's own resolver, and when they can be skipped.
 *
 * <p>A hand-off costs more than a healthy call can spare, and is needless while the JVM's cache
 * holds the name. The JVM does not say how long that is, but hands out the same address objects
 * until it resolves again. New objects are younger than our last sight of the old ones, and so stay
 * cached for the time to live from then.
 */
public final class HostLookups {
  private static final HostMap<Name> NAMES = new HostMap<>(Name::new);
  private static final SharedLookups LOOKUPS =
      new SharedLookups(Daemons.pool("dns", 256), host -> NAMES.get(host).lookUp());
  private static final Pattern LITERAL = Pattern.compile("(\\d{1,3}\\.){3}\\d{1,3}|.*:.*");
  private static final long TIME_TO_LIVE = timeToLive();

  private HostLookups() {}

  /** Returns whether resolving this host is sure not to block, at least for the next moment. */
  public static boolean isInstant(String host) {
    return NAMES.get(host).isInstant();
  }

  /**
   * Resolves the host, which also puts it in the JVM's cache.
   *
   * @throws java.util.concurrent.RejectedExecutionException if 256 other names are being resolved
   */
  public static CompletableFuture<List<InetAddress>> resolve(String host) {
    return LOOKUPS.resolve(host);
  }

  /** The JVM's setting, less half a second for the caller to get as far as its own look-up. */
  private static long timeToLive() {
    String setting = Security.getProperty("networkaddress.cache.ttl");
    String seconds = setting != null ? setting : System.getProperty("sun.net.inetaddr.ttl", "30");
    long nanos =
        seconds.startsWith("-") ? Long.MAX_VALUE : Amounts.toNanos(seconds, TimeUnit.SECONDS);
    return nanos - TimeUnit.MILLISECONDS.toNanos(500);
  }

  private static final class Name {
    private final String host;
    private final boolean literal;
    private volatile @Nullable Long cachedSince;

    // Guarded by this.
    private @Nullable InetAddress seen;
    private long seenAt;

    Name(String host) {
      this.host = host;
      this.literal = LITERAL.matcher(host).matches();
    }

    boolean isInstant() {
      Long since = cachedSince;
      return literal || (since != null && System.nanoTime() - since < TIME_TO_LIVE);
    }

    List<InetAddress> lookUp() throws UnknownHostException {
      long startedAt = System.nanoTime();
      List<InetAddress> addresses = List.of(InetAddress.getAllByName(host));
      saw(addresses.get(0), startedAt);
      return addresses;
    }

    @SuppressWarnings("ReferenceEquality") // An equal address in a new object is the signal.
    private synchronized void saw(InetAddress address, long at) {
      if (TIME_TO_LIVE > Long.MAX_VALUE / 2) {
        cachedSince = at; // It is cached for ever, so no new object will come.
      } else if (seen != null && seen != address) {
        cachedSince = seenAt;
      }
      seen = address;
      seenAt = at;
    }
  }
}
