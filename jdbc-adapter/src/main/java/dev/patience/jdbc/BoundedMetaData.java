package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A database's metadata, whose queries are statements too. The build writes the other methods. */
abstract class BoundedMetaData extends BoundedWrapper implements DatabaseMetaData {
  final BoundedConnection connection;

  BoundedMetaData(DatabaseMetaData target, BoundedConnection connection) {
    super(target);
    this.connection = connection;
  }

  final ResultSet query(SqlCall<ResultSet> query) throws SQLException {
    ResultSet rows = Execution.ofDriver(connection.loan, Effect.NONE).run(query);
    Statement drivers = rows.getStatement();
    return new ResultSetProxy(
        rows, drivers == null ? null : new StatementProxy(connection, drivers, null), null);
  }

  @Override
  public Connection getConnection() {
    return connection;
  }
}
