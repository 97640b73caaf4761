package dev.patience.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** What all our wrappers of a connection's objects share. */
abstract class BoundedWrapper implements Wrapper {
  private final Wrapper wrapped;

  BoundedWrapper(Wrapper wrapped) {
    this.wrapped = wrapped;
  }

  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    return type.isInstance(this) ? type.cast(this) : Wrappers.unwrap(wrapped, type);
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) throws SQLException {
    return Wrappers.leadsTo(wrapped, type);
  }

  @Override
  public final String toString() {
    return wrapped.toString();
  }
}
