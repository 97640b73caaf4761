package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * A pool as we see it from outside: how to borrow, how full it is, and what it does with a
 * connection that comes back. Each subclass holds one pool's quirks, and is loaded only when that
 * pool is in use.
 */
class ForeignPool extends Lender {
  static final String HIKARI = "com.zaxxer.hikari.HikariDataSource";
  private static final String DBCP2 = "org.apache.commons.dbcp2.BasicDataSource";
  private static final String TOMCAT = "org.apache.tomcat.jdbc.pool.DataSource";

  private final DataSource target;
  private final boolean known;

  ForeignPool(DataSource target, String name) {
    super(name);
    this.target = target;
    this.known = isKnown(target);
  }

  /** Goes by exact class, since a subclass may route by thread-local. */
  static boolean isKnown(DataSource target) {
    String name = target.getClass().getName();
    return name.equals(HIKARI) || name.equals(DBCP2) || name.equals(TOMCAT);
  }

  /** Returns whom to give this DataSource's connections back to. */
  static Lender lenderOf(DataSource target, String name) {
    if (!isKnown(target)) {
      return new Lender(name);
    }
    ForeignPool pool = of(target, name);
    pool.prepareForCancels();
    return pool;
  }

  /** Knows a pool's subclasses too. It changes nothing in the pool. */
  static ForeignPool of(DataSource target, String name) {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      switch (type.getName()) {
        case HIKARI:
          return HikariCpPool.around(target, name);
        case DBCP2:
          return Dbcp2Pool.around(target, name);
        case TOMCAT:
          return TomcatPool.around(target, name);
        default:
          break;
      }
    }
    return new ForeignPool(target, name);
  }

  @Override
  final boolean isKnownPool() {
    return known;
  }

  /** Runs once, before the first loan. */
  void prepareForCancels() {}

  /** May block for ever, so it never runs on a caller's thread. */
  Connection borrow(@Nullable Login login) throws SQLException {
    return Login.connect(target, login);
  }

  /** Tells whether every connection that the pool may have is on loan. Never blocks. */
  boolean isFull() {
    return false;
  }

  /** Never blocks. */
  boolean isEmpty() {
    return false;
  }

  /** Counts the connections that are ready to lend, as far as we can see. Never blocks. */
  int idle() {
    return 0;
  }

  /** Tells whether a borrower would compete with callers. Never blocks. */
  boolean isBusy() {
    return isFull();
  }

  /** Tells whether the pool has every connection that it may have. Never blocks. */
  boolean isAtSize() {
    return false;
  }

  /** Returns what connects as the pool does, but beside it, or null if we cannot. */
  Connector.@Nullable Dialer dialer() {
    return null;
  }

  boolean retriesByItself() {
    return false;
  }

  /** Returns what the user can do about a handshake or validation that stalls. */
  String cure() {
    return "Set the driver's socket timeout, or wrap a Hikari pool that has not started.";
  }

  void close() throws SQLException {
    if (target instanceof AutoCloseable) {
      try {
        ((AutoCloseable) target).close();
      } catch (Exception failure) {
        throw SqlErrors.rethrown(failure);
      }
    }
  }
}
