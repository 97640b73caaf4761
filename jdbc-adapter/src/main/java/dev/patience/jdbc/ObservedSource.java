package dev.patience.jdbc;

import dev.patience.Deadline;
import dev.patience.WorstCase;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Leaves a DataSource as it is, and reports a wait that a deadline would have ended. */
final class ObservedSource implements ConnectionSource {
  private final DataSource target;
  private final Profile profile;

  ObservedSource(DataSource target, Profile profile) {
    this.target = target;
    this.profile = profile;
  }

  @Override
  public Connection acquire(Deadline deadline, @Nullable Login login) throws SQLException {
    try {
      return Login.connect(target, login);
    } finally {
      profile.enforced(Deadline.current().earliest(deadline)).reportIfOverdue(profile.name);
    }
  }

  @Override
  public WorstCase worstCase() {
    return WorstCase.unknown("connecting").noting("Deadlines are only observed.");
  }
}
