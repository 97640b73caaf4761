package dev.patience.http;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * For adapters: runs a resolver off the caller's thread, since nothing can stop a look-up. Callers
 * of one name share one look-up, so a resolver that hangs holds one thread for each name. For the
 * JVM's own resolver, use {@link HostLookups}.
 */
public final class SharedLookups {
  private final Executor threads;
  private final Resolver resolver;
  private final Map<String, CompletableFuture<List<InetAddress>>> running =
      new ConcurrentHashMap<>();

  /** Remembers no answer: that is left to the resolver. */
  public SharedLookups(Executor threads, Resolver resolver) {
    this.threads = threads;
    this.resolver = resolver;
  }

  /** Joins or starts a look-up. Cancelling the future affects no other caller. */
  public CompletableFuture<List<InetAddress>> resolve(String host) {
    return running
        .computeIfAbsent(host, name -> CompletableFuture.supplyAsync(() -> ask(name), threads))
        .copy();
  }

  private List<InetAddress> ask(String host) {
    try {
      return resolver.lookUp(host);
    } catch (UnknownHostException unknown) {
      throw new CompletionException(unknown);
    } finally {
      // Unlike remove, this waits for the entry to be put.
      running.compute(host, (name, done) -> null);
    }
  }

  /** Finds a host's addresses, and may block. */
  @FunctionalInterface
  public interface Resolver {
    /** Returns at least one address. */
    List<InetAddress> lookUp(String host) throws UnknownHostException;
  }
}
