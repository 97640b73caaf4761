package dev.patience.spring;

import dev.patience.Deadline;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.function.Predicate;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ReflectionUtils;

/**
 * To translate a failure, Spring borrows a connection and asks for the database's name. After a
 * timeout that borrow would fail too, and be logged and counted as a second failure. Given no name
 * instead, Spring translates by the exception's class, caches nothing, and asks again next time.
 *
 * <p>It goes by the caller, since many a {@code JdbcTemplate} is no bean.
 */
final class ErrorCodeLookups {
  private static final String FACTORY = "org.springframework.jdbc.support.SQLErrorCodesFactory";

  private ErrorCodeLookups() {}

  /**
   * Returns whether this thread is borrowing for such a look-up, past its deadline. Never in a
   * transaction, which would keep the connection.
   */
  static boolean isTooLate() {
    return Deadline.current().isExpired()
        && isCalledFrom(frame -> frame.getClassName().equals(FACTORY))
        && !TransactionSynchronizationManager.isSynchronizationActive();
  }

  private static boolean isCalledFrom(Predicate<StackWalker.StackFrame> caller) {
    return StackWalker.getInstance().walk(frames -> frames.anyMatch(caller));
  }

  /** Returns a connection to nowhere, which is its own metadata. */
  static Object nameless() {
    return Proxy.newProxyInstance(
        ErrorCodeLookups.class.getClassLoader(),
        new Class<?>[] {Connection.class, DatabaseMetaData.class},
        ErrorCodeLookups::answer);
  }

  private static @Nullable Object answer(Object proxy, Method method, Object[] arguments)
      throws SQLException {
    switch (method.getName()) {
      case "getMetaData":
        return proxy;
      case "getDatabaseProductName":
        return "";
      case "getAutoCommit": // LazyConnectionDataSourceProxy aligns this first.
        if (isCalledFrom(
            frame -> frame.getMethodName().equals("checkDefaultConnectionProperties"))) {
          // It has never connected, and would impose this answer on every real connection.
          throw new SQLException("No time was left to ask the database for its defaults");
        }
        return true;
      case "setAutoCommit":
      case "close":
        return null;
      case "equals":
        return proxy == arguments[0];
      default:
        if (ReflectionUtils.isObjectMethod(method)) {
          return ReflectionUtils.invokeMethod(method, FACTORY);
        }
        throw new SQLException("This connection only answers Spring's look-up of error codes");
    }
  }
}
