package dev.patience.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** Unwraps one level without relying on the wrapped object to answer for itself, as some do not. */
final class Wrappers {
  private Wrappers() {}

  static <T> T unwrap(Wrapper wrapped, Class<T> type) throws SQLException {
    T found = type.isInstance(wrapped) ? type.cast(wrapped) : wrapped.unwrap(type);
    if (found == null) { // Tomcat's pool answers so, where JDBC asks for an exception.
      throw new SQLException(wrapped.getClass().getName() + " wraps no " + type.getName());
    }
    return found;
  }

  static boolean leadsTo(Wrapper wrapped, Class<?> type) throws SQLException {
    return type.isInstance(wrapped) || wrapped.isWrapperFor(type);
  }
}
