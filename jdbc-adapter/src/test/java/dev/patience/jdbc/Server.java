package dev.patience.jdbc;

import com.mysql.cj.jdbc.MysqlDataSource;
import dev.patience.rig.Database;
import dev.patience.rig.MariaDb;
import dev.patience.rig.PgBouncer;
import dev.patience.rig.Postgres;
import java.sql.SQLException;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.mariadb.jdbc.MariaDbDataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** A database with a driver for it. */
enum Server {
  POSTGRES(Postgres::shared, "org.postgresql.", "select pg_sleep(%s)"),
  POSTGRES_TLS(Postgres::sharedWithTls, "org.postgresql.", "select pg_sleep(%s)"),
  PGBOUNCER(PgBouncer::shared, "org.postgresql.", "select pg_sleep(%s)"),
  MARIADB(MariaDb::shared, "org.mariadb.jdbc.", "select sleep(%s)"),
  /** MySQL's driver, on the MariaDB server. */
  MYSQL(() -> MariaDb.shared().throughMySqlDriver(), "com.mysql.cj.jdbc.", "select sleep(%s)"),
  H2(
      dev.patience.rig.H2::shared,
      "org.h2.",
      "create alias if not exists pause for 'java.lang.Thread.sleep(long)'; call pause(%s * 1000)");

  final String driverPackage;
  private final Supplier<Database> database;
  private final String sleep;

  Server(Supplier<Database> database, String driverPackage, String sleep) {
    this.database = database;
    this.driverPackage = driverPackage;
    this.sleep = sleep;
  }

  Database database() {
    return database.get();
  }

  DataSource driversOwn(String url, String user, String password) {
    switch (this) {
      case H2:
        JdbcDataSource h2 = new JdbcDataSource();
        h2.setURL(url);
        h2.setUser(user);
        h2.setPassword(password);
        return h2;
      case MARIADB:
        return mariaDb(url, user, password);
      case MYSQL:
        MysqlDataSource mysql = new MysqlDataSource();
        mysql.setUrl(url);
        mysql.setUser(user);
        mysql.setPassword(password);
        return mysql;
      default:
        PGSimpleDataSource postgres = new PGSimpleDataSource();
        postgres.setUrl(url);
        postgres.setUser(user);
        postgres.setPassword(password);
        return postgres;
    }
  }

  String sleep(double seconds) {
    return String.format(sleep, seconds);
  }

  private static DataSource mariaDb(String url, String user, String password) {
    try {
      MariaDbDataSource source = new MariaDbDataSource(url);
      source.setUser(user);
      source.setPassword(password);
      return source;
    } catch (SQLException failure) {
      throw new IllegalArgumentException(failure);
    }
  }
}
