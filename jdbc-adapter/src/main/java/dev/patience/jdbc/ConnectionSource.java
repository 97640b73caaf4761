package dev.patience.jdbc;

import dev.patience.Deadline;
import dev.patience.WorstCase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Gets a connection out of one kind of DataSource in time. */
interface ConnectionSource {
  /**
   * Returns a connection before the earlier of this deadline and the current one.
   *
   * @throws dev.patience.DeadlineExceededException if that or the profile's limit passes first
   */
  Connection acquire(Deadline deadline, @Nullable Login login) throws SQLException;

  /** Returns how long {@link #acquire} can take. Never blocks. */
  WorstCase worstCase();

  /** Returns whether this is a pool that is known to hold no connection. Never blocks. */
  default boolean isEmpty() {
    return false;
  }

  /** Returns a view of the pool behind this, if there is one that we can look into. */
  default @Nullable ForeignPool pool() {
    return null;
  }

  /** Asks a pool to ping all its idle connections this often, since a probe reaches only one. */
  default void keepAlive(Duration interval) {}

  /** Chooses by exact class, since a subclass may route by thread-local. */
  static ConnectionSource of(DataSource target, Profile profile, boolean handOff) {
    if (profile.observesOnly) {
      return new ObservedSource(target, profile);
    }
    Dialect driver = Dialect.ofOwnDataSource(target);
    if (driver != null) {
      return new DriverSource(target, driver, profile);
    }
    ConnectionSource fed = isHikari(target) ? HikariSource.feeding(target, profile) : null;
    if (fed != null) {
      return fed;
    }
    return handOff || ForeignPool.isKnown(target)
        ? new HandOffSource(target, profile)
        : new CallerThreadSource(target, profile);
  }

  static boolean isFed(DataSource target) {
    return isHikari(target) && HikariFeeder.isUnder(target);
  }

  static String nameOf(DataSource target) {
    String poolName = isHikari(target) ? HikariSource.nameOf(target) : null;
    return poolName == null || poolName.isBlank() ? "database" : poolName;
  }

  private static boolean isHikari(DataSource target) {
    return target.getClass().getName().equals(ForeignPool.HIKARI);
  }
}
