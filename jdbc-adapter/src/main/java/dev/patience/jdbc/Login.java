package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A user and password, given in place of a DataSource's own. */
final class Login {
  final @Nullable String user;
  final @Nullable String password;

  Login(@Nullable String user, @Nullable String password) {
    this.user = user;
    this.password = password;
  }

  static Connection connect(DataSource dataSource, @Nullable Login login) throws SQLException {
    return login == null
        ? dataSource.getConnection()
        : dataSource.getConnection(login.user, login.password);
  }
}
