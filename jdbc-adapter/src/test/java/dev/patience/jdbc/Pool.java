package dev.patience.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/**
 * What stands between Patience and the driver. Pools start empty, so each attempt is a caller's.
 */
enum Pool {
  NONE,
  HIKARI,
  HIKARI_STARTED,
  DBCP2,
  TOMCAT;

  DataSource create(Server server, String url, String user, String password) {
    return create(server, url, user, password, 10);
  }

  DataSource create(Server server, String url, String user, String password, int size) {
    switch (this) {
      case HIKARI:
        return configure(new HikariDataSource(), url, user, password, size);
      case HIKARI_STARTED:
        HikariConfig config = configure(new HikariConfig(), url, user, password, size);
        config.setInitializationFailTimeout(-1);
        return new HikariDataSource(config);
      case DBCP2:
        BasicDataSource dbcp = new BasicDataSource();
        dbcp.setUrl(url);
        dbcp.setUsername(user);
        dbcp.setPassword(password);
        dbcp.setMaxTotal(size);
        dbcp.setMaxIdle(size);
        return dbcp;
      case TOMCAT:
        var tomcat = new org.apache.tomcat.jdbc.pool.DataSource();
        tomcat.setDriverClassName(server.driverPackage + "Driver");
        tomcat.setUrl(url);
        tomcat.setUsername(user);
        tomcat.setPassword(password);
        tomcat.setMaxActive(size);
        tomcat.setMaxIdle(size);
        tomcat.setMinIdle(0);
        tomcat.setInitialSize(0);
        return tomcat;
      default:
        return server.driversOwn(url, user, password);
    }
  }

  /** How many connections are on loan from a pool that {@link #create} made. */
  int active(DataSource pool) {
    switch (this) {
      case HIKARI:
      case HIKARI_STARTED:
        HikariPoolMXBean state = ((HikariDataSource) pool).getHikariPoolMXBean();
        return state == null ? 0 : state.getActiveConnections();
      case DBCP2:
        return ((BasicDataSource) pool).getNumActive();
      case TOMCAT:
        return ((org.apache.tomcat.jdbc.pool.DataSource) pool).getActive();
      default:
        throw new UnsupportedOperationException("There is no pool to ask");
    }
  }

  private static <C extends HikariConfig> C configure(
      C config, String url, String user, String password, int size) {
    config.setJdbcUrl(url);
    config.setUsername(user);
    config.setPassword(password);
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(0);
    return config;
  }
}
