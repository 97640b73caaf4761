package dev.patience.rig;

import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.h2.tools.Server;

/** An in-memory H2 database behind a TCP server in this JVM. Clients cannot create others. */
public final class H2 implements Database {
  private static final ClassLoader SERVER_CLASSES = isolatedServerClasses();
  private static final AtomicInteger databases = new AtomicInteger();
  private static @Nullable H2 shared;

  private final String name = "rig" + databases.incrementAndGet();
  private final String password = UUID.randomUUID().toString();
  private final Connection keepsDatabaseAlive;
  private final Object server;
  private final int port;

  private H2() throws ReflectiveOperationException, SQLException {
    Properties login = new Properties();
    login.setProperty("user", user());
    login.setProperty("password", password);
    Driver driver =
        SERVER_CLASSES
            .loadClass("org.h2.Driver")
            .asSubclass(Driver.class)
            .getConstructor()
            .newInstance();
    keepsDatabaseAlive = driver.connect("jdbc:h2:mem:" + name, login);

    String[] options = {"-tcpPort", "0", "-tcpDaemon", "-ifExists"};
    server =
        SERVER_CLASSES
            .loadClass(Server.class.getName())
            .getMethod("createTcpServer", String[].class)
            .invoke(null, (Object) options);
    callServer("start");
    port = (Integer) callServer("getPort");
  }

  /** Starts a server of the caller's own, to be closed. */
  public static H2 create() {
    try {
      return new H2();
    } catch (ReflectiveOperationException | SQLException e) {
      throw new IllegalStateException("H2 did not start", e);
    }
  }

  /** The one server for this JVM, started on first use. Do not close it. */
  public static synchronized H2 shared() {
    if (shared == null) {
      shared = create();
    }
    return shared;
  }

  /**
   * H2 takes its bind address only from a system property, which it reads once. The server gets its
   * own copy of H2's classes, so that it keeps to loopback even if H2 has been used before.
   */
  private static ClassLoader isolatedServerClasses() {
    System.setProperty("h2.bindAddress", Loopback.HOST);
    // Otherwise one test's wrong password delays the next test's login.
    System.setProperty("h2.delayWrongPasswordMin", "0");
    URL jar = Server.class.getProtectionDomain().getCodeSource().getLocation();
    return new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public String url(int port) {
    return url(port, name);
  }

  @Override
  public String url(int port, String database) {
    return "jdbc:h2:tcp://" + Loopback.HOST + ":" + port + "/mem:" + database;
  }

  @Override
  public String user() {
    return "sa";
  }

  @Override
  public String password() {
    return password;
  }

  @Override
  public void close() {
    try (keepsDatabaseAlive) {
      callServer("stop");
    } catch (ReflectiveOperationException | SQLException e) {
      throw new IllegalStateException("H2 did not stop", e);
    }
  }

  @Override
  public String toString() {
    return "H2";
  }

  private Object callServer(String method) throws ReflectiveOperationException {
    return server.getClass().getMethod(method).invoke(server);
  }
}
