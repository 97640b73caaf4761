package dev.patience.http;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * For adapters: an attempt by a client that blocks on its sockets, and is stopped by aborting
 * whatever it holds at that moment: its place in the pool's queue, a look-up or a connection.
 *
 * @param <T> the client's response
 */
public final class BlockingAttempt<T> {
  /** When each socket last began a request. It has been idle for no longer than that. */
  private static final Map<Socket, Long> LAST_USED =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final ClientAttempt attempt;
  private @Nullable T response;

  // Guarded by this.
  private @Nullable Runnable abortHeld;
  private @Nullable Future<?> lookup;
  private @Nullable IOException abortedFor;
  private boolean answered;

  /** Holds nothing yet. */
  public BlockingAttempt(ClientAttempt attempt) {
    this.attempt = attempt;
  }

  /**
   * Runs the client up to the response's headers. However the client reports an abort, this throws
   * the reason that was given for it.
   *
   * @param needsConnection whether a response is of no use once its connection is closed
   */
  public <E extends Exception> BlockingAttempt<T> run(
      ClientCall.Send<T, E> send, Predicate<T> needsConnection) throws IOException, E {
    attempt.onTimeout(this::timeOut);
    T received;
    try {
      received = send.run(attempt);
    } catch (IOException | RuntimeException failure) {
      IOException reason = end();
      if (reason == null) {
        throw failure;
      }
      reason.addSuppressed(failure);
      throw reason;
    }
    IOException reason = end();
    if (reason != null && needsConnection.test(received)) {
      throw reason;
    }
    response = received;
    return this;
  }

  /** Returns the response, once {@link #run} has returned. */
  public T response() {
    return Objects.requireNonNull(response);
  }

  /** Says how to abort what the client now holds. That must do nothing once it has let go. */
  public void holding(Runnable abort) {
    synchronized (this) {
      if (abortedFor == null) {
        abortHeld = abort;
        return;
      }
    }
    abort.run();
  }

  /** Stops the attempt, or its response's body, from any thread. The first reason counts. */
  public void abort(IOException reason) {
    synchronized (this) {
      if (abortedFor == null) {
        abortedFor = reason;
      }
    }
    disconnect();
  }

  /** Returns whether the client should stop. */
  public synchronized boolean isAborted() {
    return abortedFor != null;
  }

  /** Closes the connection without reading on, unless it has gone back to the pool. */
  public void disconnect() {
    Runnable abort;
    synchronized (this) {
      abort = abortHeld;
      if (lookup != null) {
        lookup.cancel(false);
      }
    }
    if (abort != null) {
      abort.run();
    }
  }

  /** Waits until the client's own look-up of this host will not block, or until an abort. */
  public void awaitName(String host) {
    if (!attempt.deadline().isBounded() || HostLookups.isInstant(host)) {
      return;
    }
    try {
      Future<?> started;
      synchronized (this) {
        if (abortedFor != null) {
          return;
        }
        started = HostLookups.resolve(host);
        lookup = started;
      }
      started.get();
    } catch (RejectedExecutionException full) {
      abort(new ConnectException("Too many host names are being resolved"));
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      abort(new InterruptedIOException("Interrupted while resolving a host name"));
    } catch (ExecutionException | CancellationException unknownOrAborted) {
      // The client finds out either by itself, and reports it in its own way.
    }
  }

  /** Returns whether to use this pooled connection. If not, close it and connect again. */
  public boolean mayReuse(Socket socket, BooleanSupplier isOpen) {
    Long used = LAST_USED.get(socket);
    return attempt.mayReuse(used == null ? Long.MAX_VALUE : System.nanoTime() - used, isOpen);
  }

  /**
   * Must be called just before each request is written. It sets the deadline header.
   *
   * @throws CancellationException if nothing may be written
   */
  public void leave(
      @Nullable Socket socket,
      String host,
      BiConsumer<String, String> setHeader,
      Consumer<String> removeHeader) {
    if (attempt.deadline().isExpired()) {
      timeOut();
    }
    if (isAborted() || !attempt.tryLeave()) {
      throw new CancellationException("The caller has left");
    }
    attempt.stamp(host, setHeader, removeHeader);
    if (socket != null) {
      LAST_USED.put(socket, System.nanoTime());
    }
  }

  private void timeOut() {
    synchronized (this) {
      if (answered || abortedFor != null) {
        return;
      }
      abortedFor = new SocketTimeoutException("No response in time");
    }
    disconnect();
  }

  /** From here on, a late attempt timeout leaves the body alone. */
  private synchronized @Nullable IOException end() {
    answered = true;
    return abortedFor;
  }
}
