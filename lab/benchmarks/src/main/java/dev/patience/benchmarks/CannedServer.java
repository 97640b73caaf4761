package dev.patience.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/**
 * Answers every GET on loopback with the same bytes, in one write. It does next to no work, so a
 * client's overhead cannot hide behind it.
 */
final class CannedServer implements AutoCloseable {
  private static final int END_OF_HEADERS = 0x0d0a0d0a;

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final byte[] response;

  CannedServer(int bodyBytes) throws IOException {
    byte[] head =
        ("HTTP/1.1 200 OK\r\nContent-Length: " + bodyBytes + "\r\n\r\n")
            .getBytes(StandardCharsets.US_ASCII);
    response = Arrays.copyOf(head, head.length + bodyBytes);
    runUntilClosed(
        () -> {
          while (true) {
            Socket socket = listener.accept();
            runUntilClosed(() -> serve(socket));
          }
        });
  }

  /** By name, since bounding the look-up is part of the cost. */
  String url() {
    return "http://localhost:" + listener.getLocalPort() + "/";
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private Void serve(Socket socket) throws IOException {
    try (socket) {
      socket.setTcpNoDelay(true);
      InputStream in = socket.getInputStream();
      byte[] buffer = new byte[4096];
      int lastFour = 0;
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        for (int i = Math.max(0, count - 4); i < count; i++) {
          lastFour = (lastFour << 8) | (buffer[i] & 0xff);
        }
        if (lastFour == END_OF_HEADERS) {
          socket.getOutputStream().write(response);
        }
      }
      return null;
    }
  }

  private static void runUntilClosed(Callable<Void> loop) {
    Thread thread = new Thread(new FutureTask<>(loop), "canned-server");
    thread.setDaemon(true);
    thread.start();
  }
}
