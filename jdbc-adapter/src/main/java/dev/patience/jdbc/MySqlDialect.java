package dev.patience.jdbc;

import com.mysql.cj.conf.ConnectionUrl;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcPropertySetImpl;
import com.mysql.cj.jdbc.MysqlDataSource;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import dev.patience.WorstCase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/** MySQL's driver, from version 8. Its autoReconnect keeps the timeout that was set last. */
final class MySqlDialect extends Dialect {
  static final Dialect INSTANCE = new MySqlDialect();

  private MySqlDialect() {}

  @Override
  Connection connect(Address address, int millis) throws SQLException {
    int connectTimeout;
    int socketTimeout;
    try {
      ConnectionUrl url = ConnectionUrl.getConnectionUrlInstance(address.url, address.properties());
      // Other hosts are opened later with the handshake's timeout, which could cut a query.
      if (url.getType() != ConnectionUrl.Type.SINGLE_CONNECTION) {
        return address.open();
      }
      Map<String, String> users = url.getMainHost().getHostProperties();
      connectTimeout = millisOf(users, "connectTimeout");
      socketTimeout = millisOf(users, "socketTimeout");
    } catch (CJException | NumberFormatException malformed) {
      return address.open(); // The driver says what is wrong.
    }
    return openAndRestore(
        withTimeouts(address, connectTimeout, socketTimeout, millis), socketTimeout);
  }

  @Override
  Connection connect(DataSource own, @Nullable Login login, int millis) throws SQLException {
    MysqlDataSource source = (MysqlDataSource) own;
    Login as = login != null ? login : new Login(source.getUser(), source.getPassword());
    String url = source.getUrl();
    Properties settings = source.exposeAsProperties();
    settings.putAll(Address.of(url, as).properties());
    // The DataSource lets its URL win, and the driver would not.
    settings
        .keySet()
        .removeAll(
            ConnectionUrl.getConnectionUrlInstance(url, null).getOriginalProperties().keySet());
    return connect(new Address(url, settings, new NonRegisteringDriver()::connect), millis);
  }

  /** Any number of seconds but 0 would replace the read timeout. */
  @Override
  boolean isValidWithinReadTimeout(Connection physical, int seconds) throws SQLException {
    return physical.isValid(0);
  }

  @Override
  WorstCase connecting(String url, Properties properties) {
    try {
      ConnectionUrl parsed = ConnectionUrl.getConnectionUrlInstance(url, properties);
      if (parsed.getType() != ConnectionUrl.Type.SINGLE_CONNECTION) {
        return JdbcUrlBudget.failingOver();
      }
      PropertySet users = new JdbcPropertySetImpl();
      users.initializeProperties(parsed.getMainHost().exposeAsProperties());
      return users.getBooleanProperty(PropertyKey.autoReconnect).getValue()
          ? JdbcUrlBudget.failingOver()
          : JdbcUrlBudget.handshakes(
              1,
              timeout(users, PropertyKey.connectTimeout),
              timeout(users, PropertyKey.socketTimeout));
    } catch (CJException refused) {
      return JdbcUrlBudget.malformed();
    }
  }

  private static WorstCase timeout(PropertySet users, PropertyKey key) {
    return WorstCase.timeout(
        key.getKeyName(), users.getIntegerProperty(key).getValue(), TimeUnit.MILLISECONDS);
  }

  /** The driver takes fractions too. */
  private static int millisOf(Map<String, String> settings, String name) {
    return (int) Double.parseDouble(settings.getOrDefault(name, "0"));
  }
}
