package dev.patience.jdbc;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A wait for a pool that ended with no connection. The message says what the pool was doing. */
final class PoolTimeout extends SQLTransientConnectionException {
  private static final long serialVersionUID = 1L;

  PoolTimeout(String message, @Nullable Throwable cause) {
    super(
        message,
        cause instanceof SQLException ? ((SQLException) cause).getSQLState() : null,
        cause);
  }
}
