package dev.patience.jdbc;

import dev.patience.GaveUp;
import dev.patience.Verdict;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * What a failure to connect means, by SQLState and vendor code: the exception's class misleads.
 * Where the links of a cause chain disagree, the kind that is declared first wins.
 */
enum ConnectFailure {
  /** The server has too many connections, so attempts should go in turn. */
  CROWDED,
  /** Such as a wrong password, an unknown database or an untrusted certificate. */
  PERMANENT,
  /** The network failed, or the server is starting or stopping. */
  PASSING,
  /** Nothing says that another attempt would help. */
  UNKNOWN;

  private static final int DEEPEST_CAUSE = 20;

  /** MariaDB and MySQL: the server's limit, and two limits for a user. */
  private static final Set<Integer> CROWDED_CODES = Set.of(1040, 1203, 1226);
  /**
   * MariaDB and MySQL: no access to the database, a wrong password, an unknown database. SQL
   * Server: a failed login, which xopenStates gives the state of a network failure.
   */
  private static final Set<Integer> PERMANENT_CODES = Set.of(1044, 1045, 1049, 18456);
  /** A timeout; PostgreSQL stopping or starting; H2's broken link and closing database. */
  private static final Set<String> PASSING_STATES =
      Set.of("HYT00", "57P01", "57P02", "57P03", "90067", "90098", "90121");

  private static final Set<Integer> SQL_SERVER_PASSING_CODES =
      Set.of(
          64, 233, 4060, 4221, 10053, 10054, 10928, 10929, 40020, 40143, 40166, 40197, 40501, 40540,
          40613, 42108, 42109, 49918, 49919, 49920);

  private static final Pattern PGBOUNCER_REFUSAL =
      Pattern.compile(
          "authentication failed|no such (database|user)|login rejected|SSL required"
              + "|unsupported startup parameter");

  static ConnectFailure of(Throwable failure) {
    return Stream.iterate(failure, link -> link != null, Throwable::getCause)
        .limit(DEEPEST_CAUSE)
        .map(ConnectFailure::ofLink)
        .min(Enum::compareTo)
        .orElseThrow();
  }

  static Verdict verdict(Throwable failure) {
    String codes = SqlErrors.codes(failure);
    return of(failure).mayPass()
        ? Verdict.retry(codes)
        : Verdict.stop(codes, GaveUp.Reason.NOT_RETRYABLE);
  }

  boolean mayPass() {
    return this == CROWDED || this == PASSING;
  }

  private static ConnectFailure ofLink(Throwable link) {
    if (link instanceof SQLException) {
      // DriverManager gives this the state of a network failure.
      if (String.valueOf(link.getMessage()).startsWith("No suitable driver")) {
        return PERMANENT;
      }
      SQLException failure = (SQLException) link;
      if (link.getClass().getName().startsWith("com.microsoft.sqlserver.")
          && SQL_SERVER_PASSING_CODES.contains(failure.getErrorCode())) {
        return PASSING;
      }
      return "08P01".equals(failure.getSQLState())
          ? ofPgBouncer(String.valueOf(failure.getMessage()))
          : ofCodes(failure.getSQLState(), failure.getErrorCode());
    }
    if (link instanceof CertificateException || link instanceof SSLPeerUnverifiedException) {
      return PERMANENT;
    }
    return link instanceof IOException || link instanceof TimeoutException ? PASSING : UNKNOWN;
  }

  /** PgBouncer gives all its failures one state. Its messages are never translated. */
  private static ConnectFailure ofPgBouncer(String message) {
    if (message.contains("no more connections allowed")) {
      return CROWDED;
    }
    return PGBOUNCER_REFUSAL.matcher(message).find() ? PERMANENT : PASSING;
  }

  private static ConnectFailure ofCodes(@Nullable String sqlState, int code) {
    String state = sqlState == null ? "" : sqlState;
    if (state.equals("53300") || CROWDED_CODES.contains(code)) {
      return CROWDED;
    }

    // 08004 is the server's considered refusal, such as of a login with no password.
    if (state.startsWith("28")
        || state.equals("3D000")
        || state.equals("08004")
        || PERMANENT_CODES.contains(code)) {
      return PERMANENT;
    }
    return state.startsWith("08") || PASSING_STATES.contains(state) ? PASSING : UNKNOWN;
  }
}
