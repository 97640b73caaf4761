package dev.patience.jdbc;

import dev.patience.DeadlineExceededException;
import dev.patience.OutcomeUnknown;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Our failures, as JDBC's callers expect them. None quotes a driver, whose text may hold SQL. */
final class SqlErrors {
  private static final String TIMEOUT_EXPIRED = "HYT00";
  /**
   * The standard's class; PostgreSQL ending a session; MariaDB's driver failing over; H2's broken
   * link and closing database.
   */
  private static final Pattern LINK_FAILURES =
      Pattern.compile("08...|57P0[12]|25S03|90067|90098|90121");

  private SqlErrors() {}

  static SQLTimeoutException outOfTime(DeadlineExceededException exceeded) {
    Throwable cause = exceeded.getCause();
    return outOfTime(
        exceeded, cause instanceof PoolTimeout ? String.valueOf(cause.getMessage()) : "");
  }

  static SQLTimeoutException outOfTime(DeadlineExceededException exceeded, String detail) {
    String sentence = String.valueOf(exceeded.getMessage()).replaceFirst("\\.?$", ".");
    return new SQLTimeoutException((sentence + " " + detail).trim(), TIMEOUT_EXPIRED, exceeded);
  }

  static SQLException outcomeUnknown(String name, String what, Throwable cause) {
    String why =
        cause instanceof DeadlineExceededException
            ? cause.getMessage()
            : "The link failed: " + describe(cause);
    String message = why + ". The " + what + " for " + name + " may or may not have taken effect.";
    return OutcomeUnknown.mark(new SQLNonTransientConnectionException(message, "08007", cause));
  }

  static SQLException discarded(String name, @Nullable Throwable why) {
    return new SQLNonTransientConnectionException(
        "This connection to " + name + " was closed, since it or a cancel gave no answer in time",
        "08003",
        why);
  }

  /** Returns whether the driver lost the server, rather than got an error from it. */
  static boolean isLinkFailure(@Nullable Throwable failure) {
    String state = failure instanceof SQLException ? ((SQLException) failure).getSQLState() : null;
    return state != null && LINK_FAILURES.matcher(state).matches();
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

  /** Returns the failure inside a future's wrapper. */
  static Throwable causeOf(Exception wrapper) {
    return wrapper.getCause() == null ? wrapper : wrapper.getCause();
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
