package dev.patience.rig;

import java.nio.file.Path;
import java.util.UUID;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * A PostgreSQL server in a temporary directory, which is gone when the JVM exits. Where PostgreSQL
 * is not installed, asking for one skips the test, or fails it if the environment variable {@code
 * PATIENCE_REQUIRE_SERVERS} is set.
 */
public final class Postgres implements Database {
  private static final String SETTINGS =
      String.join(
          " -c ",
          "-h " + Loopback.HOST,
          "unix_socket_directories=''",
          "max_connections=300",
          "shared_buffers=32MB",
          "fsync=off");

  private static @Nullable Postgres shared;
  private static @Nullable Postgres sharedWithTls;

  private final Path programs =
      Programs.installed().directoryOf("initdb", "/usr/lib/postgresql", "postgresql");
  private final ServerDirectory directory = new ServerDirectory("postgres");
  private final String password = UUID.randomUUID().toString();
  private final int port = Loopback.freePort();

  private final boolean tls;

  private Postgres(boolean tls) {
    this.tls = tls;
  }

  /** Starts a server of the caller's own, to be closed. */
  public static Postgres create() {
    return create(false);
  }

  private static Postgres create(boolean tls) {
    Postgres postgres = new Postgres(tls);
    Threads.atExit(postgres::close);
    postgres.initialize();
    postgres.start();
    return postgres;
  }

  /** The one server for this JVM, started on first use. Do not close it or leave it stopped. */
  public static synchronized Postgres shared() {
    if (shared == null) {
      shared = create();
    }
    return shared;
  }

  /**
   * As {@link #shared}, but another server, with a self-signed certificate. Its URLs demand TLS.
   */
  public static synchronized Postgres sharedWithTls() {
    if (sharedWithTls == null) {
      sharedWithTls = create(true);
    }
    return sharedWithTls;
  }

  /** Starts the stopped server on its old port, and returns when it takes connections. */
  public synchronized void start() {
    if (!isRunning()) {
      directory.run(
          programs.resolve("pg_ctl"),
          "start",
          "--pgdata=data",
          "--wait",
          "--log=" + ServerDirectory.LOG,
          "-o",
          SETTINGS + " -c ssl=" + tls + " -p " + port);
    }
  }

  /** Ends every session and stops the server. Its data stays. */
  public synchronized void stop() {
    shutDown("fast");
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public String url(int port) {
    return url(port, "postgres");
  }

  @Override
  public String url(int port, String database) {
    return "jdbc:postgresql://"
        + Loopback.HOST
        + ":"
        + port
        + "/"
        + database
        + (tls ? "?sslmode=require" : "");
  }

  @Override
  public String user() {
    return "postgres";
  }

  @Override
  public String password() {
    return password;
  }

  @Override
  public synchronized void close() {
    shutDown("immediate");
    directory.delete();
  }

  @Override
  public String toString() {
    return "PostgreSQL";
  }

  private synchronized void initialize() {
    directory.write("password", password);
    directory.run(
        programs.resolve("initdb"),
        "--pgdata=data",
        "--username=" + user(),
        "--pwfile=password",
        "--auth=md5", // SCRAM is slow on purpose, which would swamp the timing of a handshake.
        "--encoding=UTF8",
        "--locale=C",
        "--no-sync");
    if (tls) {
      String request =
          "req -x509 -newkey rsa:2048 -nodes -subj /CN=rig -keyout data/server.key -out data/server.crt";
      directory.run(Programs.installed().find("openssl", "openssl"), request.split(" "));
    }
  }

  private boolean isRunning() {
    return directory.holds("data/postmaster.pid");
  }

  private void shutDown(String mode) {
    if (isRunning()) {
      directory.run(
          programs.resolve("pg_ctl"), "stop", "--pgdata=data", "--wait", "--mode=" + mode);
    }
  }
}
