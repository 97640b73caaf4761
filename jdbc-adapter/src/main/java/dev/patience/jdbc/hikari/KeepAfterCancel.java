package dev.patience.jdbc.hikari;

import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.SQLException;

/**
 * Tells Hikari that a cancelled statement leaves its connection healthy. It is public only because
 * Hikari makes it by name.
 */
public final class KeepAfterCancel implements SQLExceptionOverride {
  private static final int MARIADB_INTERRUPTED = 1317;
  private static final int H2_CANCELED = 57014;

  @java.lang.Override
  public Override adjudicate(SQLException failure) {
    int code = failure.getErrorCode();
    boolean cancelled =
        code == H2_CANCELED
            || (code == MARIADB_INTERRUPTED && "70100".equals(failure.getSQLState()));
    return cancelled ? Override.DO_NOT_EVICT : Override.CONTINUE_EVICT;
  }
}
