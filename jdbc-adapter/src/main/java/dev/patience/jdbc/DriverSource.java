package dev.patience.jdbc;

import dev.patience.CallRules;
import dev.patience.Deadline;
import dev.patience.WorstCase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A driver's own DataSource: each caller gets a new connection, made under its own deadline. */
final class DriverSource implements ConnectionSource {
  private final DataSource target;
  private final Dialect dialect;
  private final Profile profile;
  private final Connector connector;

  DriverSource(DataSource target, Dialect dialect, Profile profile) {
    this.target = target;
    this.dialect = dialect;
    this.profile = profile;
    this.connector = new Connector(profile.name, CallRules.defaults());
  }

  @Override
  public Connection acquire(Deadline deadline, @Nullable Login login) throws SQLException {
    return connect(connector, profile, deadline, millis -> dialect.connect(target, login, millis));
  }

  static Connection connect(
      Connector connector, Profile profile, Deadline deadline, Connector.Dialer dialer)
      throws SQLException {
    CompletableFuture<Connection> connecting =
        connector.connect(
            profile.retrier, deadline.earliest(profile.startLimit()), dialer, Connector::discard);
    try {
      return connecting.get();
    } catch (ExecutionException failed) {
      Throwable failure = SqlErrors.causeOf(failed);
      throw failure instanceof SQLException && !ConnectFailure.of(failure).mayPass()
          ? SqlErrors.cannotConnect(profile.name, failure)
          : SqlErrors.rethrown(failure);
    } catch (InterruptedException interrupt) {
      Connector.abandon(connecting, Connector::discard);
      throw SqlErrors.rethrown(interrupt);
    }
  }

  @Override
  public WorstCase worstCase() {
    return profile.worstCase();
  }
}
