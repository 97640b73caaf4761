package dev.patience.jdbc;

import dev.patience.rig.Database;
import dev.patience.rig.Postgres;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** A database with a driver for it. */
enum Server {
  POSTGRES("org.postgresql.", "select pg_sleep(%s)") {
    @Override
    Database database() {
      return Postgres.shared();
    }

    @Override
    DataSource driversOwn(String url, String user, String password) {
      PGSimpleDataSource source = new PGSimpleDataSource();
      source.setUrl(url);
      source.setUser(user);
      source.setPassword(password);
      return source;
    }
  },

  H2(
      "org.h2.",
      "create alias if not exists pause for 'java.lang.Thread.sleep(long)'; call pause(%s * 1000)") {
    @Override
    Database database() {
      return dev.patience.rig.H2.shared();
    }

    @Override
    DataSource driversOwn(String url, String user, String password) {
      JdbcDataSource source = new JdbcDataSource();
      source.setURL(url);
      source.setUser(user);
      source.setPassword(password);
      return source;
    }
  };

  final String driverPackage;
  private final String sleep;

  Server(String driverPackage, String sleep) {
    this.driverPackage = driverPackage;
    this.sleep = sleep;
  }

  abstract Database database();

  abstract DataSource driversOwn(String url, String user, String password);

  String sleep(double seconds) {
    return String.format(sleep, seconds);
  }
}
