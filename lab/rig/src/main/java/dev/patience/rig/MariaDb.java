package dev.patience.rig;

import java.nio.file.Path;
import java.util.UUID;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A MariaDB server, which comes, goes and is skipped as a {@link Postgres} is. */
public final class MariaDb implements Database {
  private static @Nullable MariaDb shared;

  private final Path server = Programs.installed().find("mariadbd", "mariadb-server");
  private final Path installer = Programs.installed().find("mariadb-install-db", "mariadb-server");
  private final ServerDirectory directory = new ServerDirectory("mariadb");
  private final String password = UUID.randomUUID().toString();
  private final int port = Loopback.freePort();

  private MariaDb() {}

  /** Starts a server of the caller's own, to be closed. */
  public static MariaDb create() {
    MariaDb mariaDb = new MariaDb();
    Threads.atExit(mariaDb::close);
    mariaDb.initialize();
    mariaDb.start();
    return mariaDb;
  }

  /** The one server for this JVM, started on first use. Do not close it or leave it stopped. */
  public static synchronized MariaDb shared() {
    if (shared == null) {
      shared = create();
    }
    return shared;
  }

  /** Starts the stopped server on its old port, and returns when it takes connections. */
  public synchronized void start() {
    directory.serve(
        port,
        server,
        "--no-defaults",
        "--datadir=" + directory.resolve("data"),
        "--socket=" + directory.resolve("socket"),
        "--init-file=" + directory.resolve("init.sql"),
        "--bind-address=" + Loopback.HOST,
        "--port=" + port,
        "--skip-name-resolve",
        "--max-connections=300",
        "--max-connect-errors=1000000",
        "--character-set-server=utf8mb4",
        "--innodb-log-file-size=8M",
        "--innodb-flush-log-at-trx-commit=2");
  }

  /** Ends every session and stops the server. Its data stays. */
  public synchronized void stop() {
    directory.stopServing();
  }

  /** The same server, with URLs for MySQL's driver. */
  public Database throughMySqlDriver() {
    return new Database() {
      @Override
      public int port() {
        return port;
      }

      @Override
      public String url(int through) {
        return url(through, "rig");
      }

      @Override
      public String url(int through, String database) {
        return MariaDb.url("mysql", through, database);
      }

      @Override
      public String user() {
        return MariaDb.this.user();
      }

      @Override
      public String password() {
        return password;
      }

      @Override
      public void close() {
        MariaDb.this.close();
      }
    };
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public String url(int port) {
    return url(port, "rig");
  }

  @Override
  public String url(int port, String database) {
    return url("mariadb", port, database);
  }

  private static String url(String driver, int port, String database) {
    return "jdbc:" + driver + "://" + Loopback.HOST + ":" + port + "/" + database;
  }

  @Override
  public String user() {
    return "rig";
  }

  @Override
  public String password() {
    return password;
  }

  @Override
  public synchronized void close() {
    stop();
    directory.delete();
  }

  @Override
  public String toString() {
    return "MariaDB";
  }

  private synchronized void initialize() {
    directory.write(
        "init.sql",
        String.format(
            "create database if not exists rig;%n"
                + "grant all on *.* to %s identified by '%s' with grant option;%n",
            user(), password));
    directory.run(
        installer,
        "--no-defaults",
        "--datadir=" + directory.resolve("data"),
        "--skip-test-db",
        "--skip-name-resolve",
        "--innodb-log-file-size=8M");
  }
}
