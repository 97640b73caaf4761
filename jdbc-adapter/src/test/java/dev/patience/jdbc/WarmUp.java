package dev.patience.jdbc;

import dev.patience.rig.Database;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Set;

/** Loads and compiles the code of a first call, so that no test's deadline pays for that. */
final class WarmUp {
  private static final Set<Server> WARM = EnumSet.noneOf(Server.class);

  private WarmUp() {}

  static synchronized void once(Server server) throws SQLException {
    if (WARM.contains(server)) {
      return;
    }
    Database database = server.database();
    String url = database.url(database.port());
    for (Pool pool : Pool.values()) {
      try (DeadlineDataSource db =
          DeadlineDataSource.builder(pool.create(server, url, database.user(), database.password()))
              .serverless()
              .build()) {
        for (int i = 0; i < 3; i++) {
          Fixture.selectOne(db, 60_000);
        }
      }
    }
    WARM.add(server);
  }
}
