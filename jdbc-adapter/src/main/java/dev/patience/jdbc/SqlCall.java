package dev.patience.jdbc;

import java.sql.SQLException;

/** A call into the driver. */
interface SqlCall<T> {
  T run() throws SQLException;

  /** One with no result. */
  interface Action {
    void run() throws SQLException;

    default SqlCall<Boolean> asCall() {
      return () -> {
        run();
        return true;
      };
    }
  }
}
