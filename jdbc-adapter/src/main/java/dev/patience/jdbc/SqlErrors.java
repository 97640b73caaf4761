package dev.patience.jdbc;

import dev.patience.DeadlineExceededException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;

/** Our failures, as JDBC's callers expect them. None quotes a driver, whose text may hold SQL. */
final class SqlErrors {
  private static final String TIMEOUT_EXPIRED = "HYT00";

  private SqlErrors() {}

  static SQLTimeoutException outOfTime(DeadlineExceededException exceeded) {
    Throwable cause = exceeded.getCause();
    return outOfTime(exceeded, cause instanceof PoolTimeout ? " " + cause.getMessage() : "");
  }

  private static SQLTimeoutException outOfTime(DeadlineExceededException exceeded, String detail) {
    String sentence = String.valueOf(exceeded.getMessage()).replaceFirst("\\.?$", ".");
    return new SQLTimeoutException(sentence + detail, TIMEOUT_EXPIRED, exceeded);
  }

  /** For a failure that no retry can mend. It keeps the driver's state and code. */
  static SQLException cannotConnect(String name, Throwable cause) {
    String message = name + " cannot connect, and trying again would not help: ";
    SQLException driver = cause instanceof SQLException ? (SQLException) cause : new SQLException();
    return new SQLNonTransientConnectionException(
        message + describe(cause) + ". The cause says why.",
        driver.getSQLState(),
        driver.getErrorCode(),
        cause);
  }

  /** Returns the failure's type and codes. */
  static String describe(Throwable failure) {
    return (failure.getClass().getSimpleName() + " " + codes(failure)).trim();
  }

  /** Returns text such as "08001" or "08004/1040", which is empty if there are no codes. */
  static String codes(Throwable failure) {
    if (!(failure instanceof SQLException)) {
      return "";
    }
    SQLException sql = (SQLException) failure;
    String state = sql.getSQLState() == null ? "" : sql.getSQLState();
    String code = Integer.toString(sql.getErrorCode());
    return code.equals("0") || code.equals(state) ? state : state + "/" + code;
  }

  /** Throws an unchecked failure, and returns any other as an SQLException. Keeps an interrupt. */
  static SQLException rethrown(Throwable failure) {
    if (failure instanceof RuntimeException) {
      throw (RuntimeException) failure;
    }
    if (failure instanceof Error) {
      throw (Error) failure;
    }
    if (failure instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return failure instanceof SQLException
        ? (SQLException) failure
        : new SQLException(describe(failure), failure);
  }
}
