package dev.patience.benchmarks.outcomes;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** One service of a chain, whose requests queue for its workers, and the client that calls it. */
final class Service implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final int BACKLOG = 1024;
  private static final int CALLS_PER_WRITE = 5;

  final AtomicInteger attempts = new AtomicInteger();
  final AtomicInteger attemptsAfterCallerLeft = new AtomicInteger();

  private final Contender contender;
  private final Duration budget;
  private final List<Caller> callers;
  private final ThreadPoolExecutor workers;
  private final HttpServer server;
  private final OkHttpClient client;
  private final Contender.Guard guard;

  /** A request names its caller only so that the measurements can be put down to it. */
  Service(
      Contender contender, int workers, Duration budget, List<Caller> callers, OpenLoad.Call work)
      throws IOException {
    this.contender = contender;
    this.budget = budget;
    this.callers = callers;
    this.workers =
        new ThreadPoolExecutor(workers, workers, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    this.guard = contender.guard();
    this.client =
        contender
            .client()
            .newBuilder()
            .proxy(Proxy.NO_PROXY)
            .addNetworkInterceptor(this::count)
            .build();
    this.server = HttpServer.create(new InetSocketAddress(HOST, 0), BACKLOG);
    contender.serve(
        server.createContext("/", exchange -> answer(exchange, work)), this.workers, budget);
    server.start();
  }

  static boolean isWrite(Caller caller) {
    return caller.number % CALLS_PER_WRITE == 0;
  }

  /** Calls this service from another, which knows how long callers wait but not since when. */
  boolean relay(Caller caller) throws Exception {
    return call(caller, System.nanoTime() + budget.toNanos());
  }

  boolean call(Caller caller, long deadline) throws Exception {
    return guard.call(Caller.until(deadline), () -> send(caller, deadline));
  }

  /** Each request that is queued or running holds a socket, and so does each that is awaited. */
  int busySockets() {
    int awaited =
        client.connectionPool().connectionCount() - client.connectionPool().idleConnectionCount();
    return awaited + workers.getActiveCount() + workers.getQueue().size();
  }

  @Override
  public void close() {
    client.connectionPool().evictAll();
    server.stop(0);
    workers.shutdownNow();
  }

  private boolean send(Caller caller, long deadline) throws FailedRead {
    Request.Builder request =
        new Request.Builder()
            .url("http://" + HOST + ":" + server.getAddress().getPort() + "/?" + caller.number)
            .tag(Caller.class, caller);
    if (isWrite(caller)) {
      request.post(RequestBody.create(new byte[0]));
    }
    Call call = client.newCall(request.build());
    contender.limit(call, Caller.until(deadline));
    try (Response response = call.execute()) {
      if (!response.isSuccessful()) {
        throw new IOException("HTTP " + response.code());
      }
      return true;
    } catch (IOException failure) {
      if (isWrite(caller)) {
        return false;
      }
      throw new FailedRead(failure);
    }
  }

  private Response count(Interceptor.Chain chain) throws IOException {
    attempts.incrementAndGet();
    if (!Objects.requireNonNull(chain.request().tag(Caller.class)).isWaitingAt(System.nanoTime())) {
      attemptsAfterCallerLeft.incrementAndGet();
    }
    return chain.proceed(chain.request());
  }

  private void answer(HttpExchange exchange, OpenLoad.Call work) throws IOException {
    try {
      Caller caller = callers.get(Integer.parseInt(exchange.getRequestURI().getQuery()));
      // The JDK's server keeps a connection only if the request has been read to its end.
      exchange.getRequestBody().readAllBytes();
      exchange.sendResponseHeaders(OpenLoad.tryIt(work, caller) ? 204 : 503, -1);
    } finally {
      exchange.close();
    }
  }

  /** The failure of a request that is safe to send again. */
  static final class FailedRead extends Exception {
    private static final long serialVersionUID = 1;

    FailedRead(IOException cause) {
      super(cause);
    }
  }
}
