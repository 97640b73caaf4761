package dev.patience.jdbc;

import org.junit.jupiter.api.Nested;

/** The pairs that run the {@link StatementContract}: each driver and each pool at least once. */
class StatementTest {
  @Nested
  class PostgresWithHikari extends StatementContract {
    PostgresWithHikari() {
      super(Server.POSTGRES, Pool.HIKARI);
    }
  }

  @Nested
  class TlsWithTomcat extends StatementContract {
    TlsWithTomcat() {
      super(Server.POSTGRES_TLS, Pool.TOMCAT);
    }
  }

  @Nested
  class PgBouncerAlone extends StatementContract {
    PgBouncerAlone() {
      super(Server.PGBOUNCER, Pool.NONE);
    }
  }

  @Nested
  class MariaDbWithHikari extends StatementContract {
    MariaDbWithHikari() {
      super(Server.MARIADB, Pool.HIKARI);
    }
  }

  @Nested
  class MariaDbWithStartedHikari extends StatementContract {
    MariaDbWithStartedHikari() {
      super(Server.MARIADB, Pool.HIKARI_STARTED);
    }
  }

  @Nested
  class MySqlWithDbcp extends StatementContract {
    MySqlWithDbcp() {
      super(Server.MYSQL, Pool.DBCP2);
    }
  }

  @Nested
  class H2WithHikari extends StatementContract {
    H2WithHikari() {
      super(Server.H2, Pool.HIKARI);
    }
  }
}
