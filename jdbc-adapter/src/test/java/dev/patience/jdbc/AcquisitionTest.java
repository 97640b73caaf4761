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
}
