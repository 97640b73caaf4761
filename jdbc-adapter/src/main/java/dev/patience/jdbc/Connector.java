package dev.patience.jdbc;

import dev.patience.Attempt;
import dev.patience.CallRules;
import dev.patience.Daemons;
import dev.patience.Deadline;
import dev.patience.Retrier;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes physical connections. No driver lets go of a silent handshake when it is interrupted, so
 * each attempt gets a thread of its own, and the next one starts beside it.
 */
final class Connector {
  private static final Logger log = LoggerFactory.getLogger(DeadlineDataSource.class);
  private static final int MOST_THREADS = 1024;

  final DialLog dials = new DialLog();

  private final DialThrottle throttle = new DialThrottle();
  private final CallRules<Connection> baseRules;
  private final Executor threads;
  /** Drivers load the classes that their settings name through it. */
  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

  Connector(String name, CallRules<Connection> baseRules) {
    this.baseRules = baseRules;
    this.threads = Daemons.pool(name + "-connect", MOST_THREADS);
  }

  /** Starts connecting. Any connection that the future does not deliver goes to {@code spare}. */
  CompletableFuture<Connection> connect(
      Retrier retrier, Deadline deadline, Dialer dialer, Consumer<Connection> spare) {
    return connect(retrier, deadline, dialer, spare, () -> true);
  }

  /** The same, but attempts overlap only while there is room for another connection. */
  CompletableFuture<Connection> connect(
      Retrier retrier,
      Deadline deadline,
      Dialer dialer,
      Consumer<Connection> spare,
      BooleanSupplier hasRoom) {
    AtomicBoolean crowded = new AtomicBoolean();
    CallRules<Connection> rules =
        baseRules
            .judgingFailures(
                failure -> {
                  crowded.compareAndSet(
                      false, ConnectFailure.of(failure) == ConnectFailure.CROWDED);
                  return ConnectFailure.verdict(failure);
                })
            .overlappingWhile(() -> !crowded.get() && hasRoom.getAsBoolean())
            .releasing(spare);
    return retrier.callAsync(deadline, rules, attempt -> start(attempt, dialer));
  }

  /** Stops connecting, without losing a connection that has only just arrived. */
  static void abandon(CompletableFuture<Connection> connecting, Consumer<Connection> spare) {
    connecting.cancel(false);
    Object unused = connecting.thenAccept(spare);
  }

  static void discard(Connection connection) {
    Runnable afterwards = Brake.afterClosing(connection);
    try {
      connection.close();
    } catch (SQLException failure) {
      log.debug("Closing a connection that nobody needs failed", failure);
    }
    afterwards.run();
  }

  private CompletableFuture<Connection> start(Attempt attempt, Dialer dialer) throws SQLException {
    int millis = attempt.deadline().timeoutMillis();
    if (!throttle.admits(System.nanoTime())) {
      throw tooManyHanging(null);
    }
    CompletableFuture<Connection> result = new CompletableFuture<>();
    try {
      threads.execute(() -> dial(dialer, millis, result));
    } catch (RejectedExecutionException full) {
      throw tooManyHanging(full);
    }
    attempt.onTimeout(() -> throttle.countUntilDone(result));
    return result;
  }

  private void dial(Dialer dialer, int millis, CompletableFuture<Connection> result) {
    Thread.currentThread().setContextClassLoader(loader);
    DialLog.Entry entry = dials.start();
    try {
      Connection connection = dialer.dial(millis);
      entry.connected();
      throttle.reset();
      result.complete(connection);
    } catch (Throwable failure) {
      entry.failed(failure);
      result.completeExceptionally(failure);
    }
  }

  private static SQLException tooManyHanging(@Nullable Throwable cause) {
    return new SQLTransientConnectionException(
        "Not connecting: too many earlier attempts still have no answer", "08001", cause);
  }

  /** One try at a physical connection. */
  interface Dialer {
    /** Connects. The handshake should give up after that long, and no later query should. */
    Connection dial(int millis) throws SQLException;
  }
}
