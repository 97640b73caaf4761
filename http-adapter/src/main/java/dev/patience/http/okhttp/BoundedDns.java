package dev.patience.http.okhttp;

import dev.patience.Daemons;
import dev.patience.Deadline;
import dev.patience.http.HostLookups;
import dev.patience.http.SharedLookups;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.Dns;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Resolves on another thread, and waits no longer than the current deadline, which is the
 * attempt's.
 */
final class BoundedDns implements Dns {
  private static final Executor THREADS = Daemons.pool("okhttp-dns", 256);

  private final Dns resolver;
  private final SharedLookups lookups;

  private BoundedDns(Dns resolver) {
    this.resolver = resolver;
    this.lookups = new SharedLookups(THREADS, resolver::lookup);
  }

  static Dns around(Dns resolver) {
    return resolver instanceof BoundedDns ? resolver : new BoundedDns(resolver);
  }

  @Override
  public List<InetAddress> lookup(String host) throws UnknownHostException {
    Deadline deadline = Deadline.current();
    boolean system = resolver.equals(Dns.SYSTEM);
    if (!deadline.isBounded() || (system && HostLookups.isInstant(host))) {
      return resolver.lookup(host);
    }
    try {
      return (system ? HostLookups.resolve(host) : lookups.resolve(host))
          .get(deadline.remaining().toMillis() + 1, TimeUnit.MILLISECONDS);
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof RuntimeException) {
        throw (RuntimeException) failed.getCause();
      }
      throw unknown(host, Objects.requireNonNullElse(failed.getCause(), failed));
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      throw unknown(host, interrupt);
    } catch (TimeoutException | RejectedExecutionException failure) {
      throw unknown(host, failure);
    }
  }

  /** OkHttp shares pooled connections only between equal resolvers. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BoundedDns && resolver.equals(((BoundedDns) other).resolver);
  }

  @Override
  public int hashCode() {
    return resolver.hashCode();
  }

  /** Each caller gets an exception of its own, since the rules attach things to it. */
  private static UnknownHostException unknown(String host, Throwable cause) {
    UnknownHostException unknown =
        new UnknownHostException(cause instanceof UnknownHostException ? cause.getMessage() : host);
    unknown.initCause(cause);
    return unknown;
  }
}
