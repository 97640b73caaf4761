package dev.patience.soak;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/**
 * Sockets for pgjdbc that close when a write fails. The driver would leave one that is reset during
 * its handshake or a cancel to the garbage collector, and the count of sockets would be luck.
 */
public final class TidySockets extends SocketFactory {
  /** Adds the setting to a URL of PostgreSQL's that has none yet, and leaves any other alone. */
  static String in(String url) {
    return url.startsWith("jdbc:postgresql:")
        ? url + "?socketFactory=" + TidySockets.class.getName()
        : url;
  }

  @Override
  public Socket createSocket() {
    return new Socket() {
      @Override
      public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
              out.write(bytes, offset, length);
            } catch (IOException broken) {
              out.close();
              throw broken;
            }
          }
        };
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw unused();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort) {
    throw unused();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw unused();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort) {
    throw unused();
  }

  private static RuntimeException unused() {
    return new UnsupportedOperationException("The driver connects its sockets itself");
  }
}
