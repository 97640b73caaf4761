package dev.patience.http;

import static org.awaitility.Awaitility.await;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** A loopback server that follows a script, for faults that WireMock cannot make or watch. */
public final class RawServer implements AutoCloseable {
  private final ServerSocket listener;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private RawServer(Script<Peer> script, boolean accepting) throws IOException {
    listener = new ServerSocket(0, accepting ? 100 : 1, InetAddress.getByName("127.0.0.1"));
    if (accepting) {
      threads.submit(
          () -> {
            while (true) {
              Socket socket = listener.accept();
              sockets.add(socket);
              threads.submit(() -> serve(socket, script));
            }
          });
    }
  }

  /** Runs the script for each connection, then closes it. */
  public static RawServer onConnection(Script<Peer> script) throws IOException {
    return new RawServer(script, true);
  }

  /** Runs the script for each request, once its headers have been read. */
  public static RawServer onRequest(Script<Request> script) throws IOException {
    return onConnection(
        peer -> {
          while (true) {
            script.run(peer.next());
          }
        });
  }

  /** Returns a server whose backlog is full, so that connecting to it stalls. */
  public static RawServer unreachable() throws IOException {
    RawServer server = new RawServer(peer -> {}, false);
    try {
      while (true) {
        Socket filler = new Socket();
        server.sockets.add(filler);
        filler.connect(server.listener.getLocalSocketAddress(), 300);
      }
    } catch (InterruptedIOException full) {
      return server;
    }
  }

  public int port() {
    return listener.getLocalPort();
  }

  public String url() {
    return "http://127.0.0.1:" + port();
  }

  public List<Request> requests() {
    return requests;
  }

  public int connections() {
    return sockets.size();
  }

  public long openConnections() {
    return sockets.stream().filter(socket -> !socket.isClosed()).count();
  }

  /** Waits until the client has connected, and has closed every connection. */
  public void awaitAllClosed() {
    await().until(() -> !sockets.isEmpty() && sockets.stream().allMatch(Socket::isClosed));
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
  }

  private Void serve(Socket socket, Script<Peer> script) throws Exception {
    try (socket) {
      socket.setTcpNoDelay(true);
      script.run(new Peer(socket));
      return null;
    }
  }

  /** What the server does. Throwing closes the connection. */
  public interface Script<T> {
    void run(T subject) throws Exception;
  }

  /** One connection. */
  public final class Peer {
    public final Socket socket;
    private final InputStream in;

    Peer(Socket socket) throws IOException {
      this.socket = socket;
      this.in = new BufferedInputStream(socket.getInputStream());
    }

    public Request next() throws IOException {
      Request request = new Request(this);
      synchronized (requests) {
        request.number = requests.size() + 1;
        requests.add(request);
      }
      return request;
    }

    /** Goes on in TLS, as the server. */
    public Peer secured() throws IOException {
      return new Peer(Certificates.TRUSTING.getSocketFactory().createSocket(socket, null, true));
    }

    public void write(String text) throws IOException {
      socket.getOutputStream().write(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    /** Says nothing until the client closes. */
    public void hang() throws IOException {
      in.transferTo(OutputStream.nullOutputStream());
      throw new EOFException();
    }

    /** Writes the start, then a byte now and then until the client closes. */
    public void drip(String start) throws IOException, InterruptedException {
      write(start);
      while (true) {
        Thread.sleep(100);
        write("x");
      }
    }

    private String line() throws IOException {
      StringBuilder line = new StringBuilder();
      for (int next = in.read(); next != '\n'; next = in.read()) {
        if (next < 0) {
          throw new EOFException();
        }
        line.append((char) next);
      }
      return line.toString().strip();
    }
  }

  /** One request, whose body is read only on demand. */
  public static final class Request {
    public final Peer peer;
    public final String method;
    public final String path;
    public volatile int number;
    public volatile long bodyLength = -1;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Request(Peer peer) throws IOException {
      this.peer = peer;
      String[] first = peer.line().split(" ");
      method = first[0];
      path = first[1];
      for (String line = peer.line(); !line.isEmpty(); line = peer.line()) {
        String[] header = line.split(": *", 2);
        headers.merge(header[0], header[1], (a, b) -> a + "," + b);
      }
    }

    public String header(String name) {
      return headers.get(name);
    }

    /** Reads the whole body, once. */
    public Request read() throws IOException {
      if (bodyLength >= 0) {
        return this;
      }
      long total = skip(Long.parseLong(headers.getOrDefault("Content-Length", "0")));
      for (long chunk = headers.containsKey("Transfer-Encoding") ? 1 : 0; chunk > 0; ) {
        chunk = skip(Long.parseLong(peer.line(), 16));
        total += chunk;
        peer.line();
      }
      bodyLength = total;
      return this;
    }

    public void reply(int status, String body, String... headers) throws IOException {
      read().peer.write(head(status, body.length(), headers) + body);
    }

    /** Reads the request, and closes the connection with no answer. */
    public void drop() throws IOException {
      read().peer.socket.close();
    }

    private long skip(long length) throws IOException {
      byte[] buffer = new byte[1 << 16];
      for (long left = length; left > 0; ) {
        int read = peer.in.read(buffer, 0, (int) Math.min(left, buffer.length));
        if (read < 0) {
          throw new EOFException();
        }
        left -= read;
      }
      return length;
    }
  }

  /** Returns a response up to its body. */
  public static String head(int status, long length, String... headers) {
    StringBuilder head = new StringBuilder("HTTP/1.1 " + status + " Status\r\n");
    Stream.of(headers).forEach(header -> head.append(header).append("\r\n"));
    return head + "Content-Length: " + length + "\r\n\r\n";
  }
}
