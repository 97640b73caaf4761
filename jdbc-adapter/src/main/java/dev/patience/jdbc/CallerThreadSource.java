package dev.patience.jdbc;

import dev.patience.Alarm;
import dev.patience.CallRules;
import dev.patience.Deadline;
import dev.patience.WorstCase;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.LoggerFactory;

/** A DataSource that we do not know. It may route by thread-local, so it stays on that thread. */
final class CallerThreadSource implements ConnectionSource {
  private static final CallRules<Connection> RULES =
      CallRules.<Connection>defaults()
          .judgingFailures(ConnectFailure::verdict)
          .releasing(Connector::discard);

  private final DataSource target;
  private final Profile profile;

  CallerThreadSource(DataSource target, Profile profile) {
    this.target = target;
    this.profile = profile;
    LoggerFactory.getLogger(DeadlineDataSource.class)
        .warn(
            "{}: {} is called on the caller's thread, where a deadline cannot end a stalled"
                + " handshake. Wrap the pools or DataSources behind it instead or, if it uses no"
                + " thread-local, set handOff().",
            profile.name,
            target.getClass().getName());
  }

  @Override
  public Connection acquire(Deadline deadline, @Nullable Login login) throws SQLException {
    Deadline callers = Deadline.current().earliest(deadline);
    // The limit stops retries only: an attempt may be waiting its turn at a busy pool.
    return profile.retrier.call(
        callers.earliest(profile.startLimit()), RULES, attempt -> connectUnder(callers, login));
  }

  @Override
  public WorstCase worstCase() {
    return WorstCase.unknown("connecting through " + target.getClass().getName())
        .noting(
            "No deadline ends its handshake. Wrap and audit what is behind it, or set handOff().");
  }

  private Connection connectUnder(Deadline callers, @Nullable Login login) throws SQLException {
    try (Deadline.Scope freeOfLimit = Deadline.shield();
        Deadline.Scope scope = callers.attach();
        Interrupter interrupter = new Interrupter();
        Alarm alarm = callers.onExpiry(interrupter::interrupt)) {
      return Login.connect(target, login);
    }
  }
}
