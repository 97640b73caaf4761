package dev.patience.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import javax.sql.DataSource;

/** What stands between Patience and the driver. */
enum Pool {
  NONE {
    @Override
    DataSource create(Server server, String url, String user, String password) {
      return server.driversOwn(url, user, password);
    }
  },

  /** With no idle minimum, so that every attempt is for a caller. */
  HIKARI {
    @Override
    DataSource create(Server server, String url, String user, String password) {
      HikariDataSource pool = new HikariDataSource();
      pool.setJdbcUrl(url);
      pool.setUsername(user);
      pool.setPassword(password);
      pool.setMinimumIdle(0);
      return pool;
    }
  };

  abstract DataSource create(Server server, String url, String user, String password);
}
