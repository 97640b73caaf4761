package dev.patience.rig;

import java.nio.file.Path;
import org.checkerframework.checker.nullness.qual.Nullable;

/** PgBouncer, pooling by transaction, in front of the shared {@link Postgres}. */
public final class PgBouncer implements Database {
  private static @Nullable PgBouncer shared;

  private final Path program = Programs.installed().find("pgbouncer", "pgbouncer");
  private final Postgres postgres = Postgres.shared();
  private final ServerDirectory directory = new ServerDirectory("pgbouncer");
  private final int port = Loopback.freePort();

  private PgBouncer() {}

  /** Starts one of the caller's own, to be closed, which admits that many clients. */
  public static PgBouncer create(int mostClients) {
    PgBouncer bouncer = new PgBouncer();
    Threads.atExit(bouncer::close);
    bouncer.start(mostClients);
    return bouncer;
  }

  /** The one for this JVM, started on first use. Do not close it. */
  public static synchronized PgBouncer shared() {
    if (shared == null) {
      shared = create(300);
    }
    return shared;
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public String url(int port) {
    return url(port, "postgres");
  }

  /** Statements are not prepared at the server, since each transaction may get another session. */
  @Override
  public String url(int port, String database) {
    return postgres.url(port, database) + "?prepareThreshold=0";
  }

  @Override
  public String user() {
    return postgres.user();
  }

  @Override
  public String password() {
    return postgres.password();
  }

  @Override
  public synchronized void close() {
    directory.stopServing();
    directory.delete();
  }

  @Override
  public String toString() {
    return "PgBouncer";
  }

  private synchronized void start(int mostClients) {
    directory.write("users", String.format("\"%s\" \"%s\"%n", user(), password()));
    directory.write(
        "pgbouncer.ini",
        String.join(
            "\n",
            "[databases]",
            "postgres = host=" + Loopback.HOST + " port=" + postgres.port(),
            "[pgbouncer]",
            "listen_addr = " + Loopback.HOST,
            "listen_port = " + port,
            "unix_socket_dir =",
            "auth_type = md5",
            "auth_file = users",
            "pool_mode = transaction",
            "default_pool_size = 50",
            "max_client_conn = " + mostClients,
            "ignore_startup_parameters = extra_float_digits",
            ""));
    directory.serve(port, program, "pgbouncer.ini");
  }
}
