package dev.patience.jdbc;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The pairs that run the {@link AcquisitionContract}. */
class AcquisitionTest {
  @Nested
  class PostgresAlone extends AcquisitionContract {
    PostgresAlone() {
      super(Server.POSTGRES, Pool.NONE);
    }
  }

  @Nested
  @Tag("hikari")
  class PostgresWithHikari extends AcquisitionContract {
    PostgresWithHikari() {
      super(Server.POSTGRES, Pool.HIKARI);
    }
  }

  @Nested
  class H2Alone extends AcquisitionContract {
    H2Alone() {
      super(Server.H2, Pool.NONE);
    }
  }

  @Nested
  class H2WithHikari extends AcquisitionContract {
    H2WithHikari() {
      super(Server.H2, Pool.HIKARI);
    }
  }

  @Nested
  class MariaDbAlone extends AcquisitionContract {
    MariaDbAlone() {
      super(Server.MARIADB, Pool.NONE);
    }
  }

  @Nested
  class MariaDbWithHikari extends HandshakeContract {
    MariaDbWithHikari() {
      super(Server.MARIADB, Pool.HIKARI);
    }
  }

  @Nested
  class MySqlAlone extends HandshakeContract {
    MySqlAlone() {
      super(Server.MYSQL, Pool.NONE);
    }
  }

  @Nested
  class MySqlWithHikari extends AcquisitionContract {
    MySqlWithHikari() {
      super(Server.MYSQL, Pool.HIKARI);
    }
  }

  @Nested
  class PostgresOverTlsWithHikari extends HandshakeContract {
    PostgresOverTlsWithHikari() {
      super(Server.POSTGRES_TLS, Pool.HIKARI);
    }
  }

  @Nested
  class PgBouncerAlone extends HandshakeContract {
    PgBouncerAlone() {
      super(Server.PGBOUNCER, Pool.NONE);
    }
  }
}
