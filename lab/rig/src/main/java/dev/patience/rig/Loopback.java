package dev.patience.rig;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;

/** Socket plumbing for the one address that the rig listens on. */
final class Loopback {
  static final String HOST = "127.0.0.1";

  private Loopback() {}

  static ServerSocket listen(int backlog) {
    try {
      return new ServerSocket(0, backlog, InetAddress.getByName(HOST));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A port for a server that binds it later. It is below those that the kernel hands out, so that
   * no other socket is given it meanwhile.
   */
  static int freePort() {
    IOException taken = null;
    for (int tries = 0; tries < 100; tries++) {
      int port = ThreadLocalRandom.current().nextInt(15_000, 32_000);
      try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getByName(HOST))) {
        return port;
      } catch (IOException e) {
        taken = e;
      }
    }
    throw new IllegalStateException("No port is free", taken);
  }

  static boolean accepts(int port) {
    try (Socket probe = new Socket(HOST, port)) {
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  /** Closes with a TCP reset instead of an orderly end. */
  static void reset(Socket socket) {
    try {
      socket.setSoLinger(true, 0);
    } catch (IOException e) {
      // It is closed already.
    }
    close(socket);
  }

  static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      // The descriptor is freed all the same.
    }
  }
}
