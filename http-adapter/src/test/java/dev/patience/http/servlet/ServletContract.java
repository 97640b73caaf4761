package dev.patience.http.servlet;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.http.ServerContract;
import dev.patience.http.ServerPolicy;
import dev.patience.http.servlet.Container.Application;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import javax.servlet.AsyncContext;
import javax.servlet.AsyncEvent;
import javax.servlet.AsyncListener;
import javax.servlet.DispatcherType;
import javax.servlet.ServletRequestWrapper;
import javax.servlet.ServletResponseWrapper;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the filter must do in every container, beyond what every server does. */
abstract class ServletContract extends ServerContract {
  static final ServerPolicy SHORT = ServerPolicy.edge(ofSeconds(1));
  private static final String MARK = "do-not-retry: attempts-exhausted";

  private final Container container;

  ServletContract(Container container) {
    this.container = container;
  }

  @Override
  protected Server start(ServerPolicy policy, Handler handler) throws Exception {
    return container.serve(List.of(policy), handler);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/free/../a", "/free/%2e%2e/a", "/a;/free", "/freedom"})
  void noSpellingOfAPathEscapesItsBudget(String path) throws Exception {
    int port = serve(INTERNAL.noBudget("/free"), ServletContract::printDeadline);
    assertThat(call(port, "/a/../fre%65;v=1/x")).contains("no deadline");
    assertThat(call(port, path)).containsAnyOf("the server's budget", "http/1.1 400");
  }

  @Test
  void theErrorPageOfARequestThatArrivesExpiredRunsUnderItsDeadline() throws Exception {
    assertThat(call(serve(INTERNAL, ServletContract::printDeadline), "/a", "Request-Timeout-Ms: 0"))
        .startsWith("http/1.1 504")
        .contains("error page under", "for get /a");
  }

  @Test
  void a504KeepsCookiesButNothingOfTheBodyThatWasBegun() throws Exception {
    Application application =
        (request, response) -> {
          response.addHeader("Set-Cookie", "a=1");
          response.addHeader("Set-Cookie", "b=2");
          response.setHeader("Content-Encoding", "gzip");
          response.setHeader("Cache-Control", "max-age=600");
          response.setContentLength(5000);
          response.getOutputStream().print("half");
          runOutOfTime();
        };
    assertThat(call(serve(INTERNAL, application), "/"))
        .startsWith("http/1.1 504")
        .containsOnlyOnce("a=1")
        .contains("b=2", "error page")
        .doesNotContain("gzip", "max-age", "half");
  }

  @Test
  void anAnswerThatHasBegunIsNotPassedOffAsWhole() throws Exception {
    Application application =
        (request, response) -> {
          response.getWriter().print("half");
          response.flushBuffer();
          runOutOfTime();
        };
    URI uri = URI.create("http://127.0.0.1:" + serve(INTERNAL, application));
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpRequest request = HttpRequest.newBuilder(uri).build();
    assertThat(catchThrowable(() -> client.send(request, BodyHandlers.ofString())))
        .isInstanceOf(IOException.class);
  }

  @Test
  void everyWayToFailAfterSpentRetriesSaysDoNotRetry() throws Exception {
    Application application =
        (request, response) -> {
          if (request.getPathInfo().equals("/status-first")) {
            response.setStatus(503);
          }
          catchThrowable(ServerContract::spendRetries);
          switch (request.getPathInfo()) {
            case "/send-error":
              response.sendError(503, "down");
              break;
            case "/reset":
              response.setStatus(502);
              response.reset();
              response.setStatus(503);
              response.getWriter().close();
              break;
            case "/throw":
              response.reset();
              throw new IllegalStateException("unrelated");
            case "/late":
              runOutOfTime();
              break;
            default:
          }
        };
    int port = serve(INTERNAL, application);
    for (String path : List.of("/status-first", "/send-error", "/reset", "/throw", "/late")) {
      assertThat(call(port, path)).as(path).startsWith("http/1.1 5").containsOnlyOnce(MARK);
    }
  }

  @Test
  void anotherFailureIsLeftToTheContainer() throws Exception {
    Application application =
        (request, response) -> {
          throw new IllegalStateException("unrelated");
        };
    assertThat(call(serve(INTERNAL, application), "/"))
        .startsWith("http/1.1 500")
        .contains("error page")
        .doesNotContain("do-not-retry");
  }

  @Test
  void anErrorWrittenOnAnotherThreadSaysDoNotRetry() throws Exception {
    Application application =
        (request, response) -> {
          AsyncContext async = request.startAsync();
          Callable<Void> work =
              () -> {
                Deadline deadline = DeadlineServletFilter.deadlineOf(async.getRequest());
                catchThrowable(deadline.wrapCallable(ServerContract::spendRetries)::call);
                ((HttpServletResponse) async.getResponse()).setStatus(503);
                async.getResponse().flushBuffer();
                async.complete();
                return null;
              };
          new Thread(new java.util.concurrent.FutureTask<>(work)).start();
        };
    assertThat(call(serve(INTERNAL, application), "/")).startsWith("http/1.1 503").contains(MARK);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAsyncDispatchHasTheFirstDeadlineAndMayGet504(boolean keepsWrappers) throws Exception {
    AtomicReference<Deadline> resumed = new AtomicReference<>();
    Application application =
        (request, response) -> {
          if (request.getDispatcherType() == DispatcherType.ASYNC) {
            resumed.set(Deadline.current());
            runOutOfTime();
          }
          catchThrowable(ServerContract::spendRetries);
          AsyncContext async =
              keepsWrappers ? request.startAsync(request, response) : request.startAsync();
          async.start(() -> async.dispatch("/second"));
        };
    assertThat(call(serve(INTERNAL, application), "/first"))
        .startsWith("http/1.1 504")
        .contains(MARK, "error page");
    assertThat(resumed.get().toString()).endsWith("GET /first");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/in-a-task", "/after-starting", "/never-answered"})
  void anAsyncRequestThatRunsOutOfTimeGets504(String path) throws Exception {
    Application application =
        (request, response) -> {
          AsyncContext async = request.startAsync();
          if (path.equals("/in-a-task")) {
            async.start(ServletContract::runOutOfTime);
          } else if (path.equals("/after-starting")) {
            runOutOfTime();
          } else {
            async.setTimeout(1200);
          }
        };
    assertThat(call(serve(SHORT, application), path))
        .startsWith("http/1.1 504")
        .contains("error page");
  }

  @Test
  void theApplicationsOwnTimeoutListenerDecides() throws Exception {
    Application application =
        (request, response) -> {
          if (request.getDispatcherType() == DispatcherType.ASYNC) {
            response.setStatus(204);
            return;
          }
          AsyncContext async = request.startAsync();
          async.setTimeout(1200);
          async.addListener(new DispatchOnTimeout());
        };
    assertThat(call(serve(SHORT, application), "/")).startsWith("http/1.1 204");
  }

  @Test
  void aContextThatIsKeptFromTheFirstCycleCanAnswerTheSecondsTimeout() throws Exception {
    AtomicReference<AsyncContext> first = new AtomicReference<>();
    Application application =
        (request, response) -> {
          if (request.getServletPath().equals("/late") || "/late".equals(request.getPathInfo())) {
            response.setStatus(204);
            return;
          }
          AsyncContext async = request.startAsync();
          if (first.compareAndSet(null, async)) {
            async.dispatch();
            return;
          }
          async.setTimeout(1200);
          async.addListener(
              new DispatchOnTimeout() {
                @Override
                public void onTimeout(AsyncEvent event) {
                  first.get().dispatch("/late");
                }
              });
        };
    assertThat(call(serve(SHORT, application), "/")).startsWith("http/1.1 204");
  }

  @Test
  void anAsynchronousCycleMayUseWrappersThatAreNotForHttp() throws Exception {
    Application application =
        (request, response) -> {
          AsyncContext async =
              request.startAsync(
                  new ServletRequestWrapper(request), new ServletResponseWrapper(response));
          async.getResponse().getWriter().print("over " + async.getRequest().getScheme());
          async.complete();
        };
    assertThat(call(serve(INTERNAL, application), "/"))
        .startsWith("http/1.1 200")
        .contains("over http");
  }

  @Test
  void aTaskThatRunsOutAsTheContainerTimesOutAnswersOnce() throws Exception {
    Application application =
        (request, response) -> {
          Deadline deadline = Deadline.current();
          CompletableFuture<Void> timedOut = new CompletableFuture<>();
          AsyncContext async = request.startAsync();
          async.setTimeout(1200);
          async.addListener(
              new DispatchOnTimeout() {
                @Override
                public void onTimeout(AsyncEvent event) {
                  timedOut.complete(null);
                }
              });
          async.start(
              () -> {
                timedOut.join();
                deadline.check();
              });
        };
    int port = serve(SHORT, application);
    ExecutorService callers = Executors.newCachedThreadPool();
    for (Future<String> answer :
        callers.invokeAll(Collections.<Callable<String>>nCopies(8, () -> call(port, "/")))) {
      assertThat(answer.get()).startsWith("http/1.1 504");
    }
    callers.shutdown();
  }

  @Test
  void aStreamOutlivesTheBudget() throws Exception {
    Application application =
        (request, response) -> {
          if (request.getDispatcherType() == DispatcherType.ASYNC) {
            response.getWriter().print("last, with " + Deadline.current());
            return;
          }
          response.getWriter().print("first");
          response.flushBuffer();
          Deadline deadline = Deadline.current();
          AsyncContext async = request.startAsync();
          async.start(
              () -> {
                await().until(deadline::isExpired);
                Deadline.current().check();
                async.dispatch();
              });
        };
    assertThat(call(serve(SHORT, application), "/"))
        .startsWith("http/1.1 200")
        .contains("first", "last, with no deadline");
  }

  @Test
  void aSecondFilterCanOnlyShorten() throws Exception {
    Server server =
        container.start(
            List.of(ServerPolicy.edge(ofSeconds(100)).reserve(Duration.ZERO), INTERNAL),
            Map.of(),
            (request, response) ->
                response.getWriter().print(DeadlineServletFilter.deadlineOf(request)));
    open.add(server);
    assertThat(call(server.port(), "/")).contains("the 100 s deadline");
  }

  /** Serves the application, with an error page for 500 and 504. */
  int serve(ServerPolicy policy, Application application) throws Exception {
    Server server =
        container.start(
            List.of(policy),
            Map.of(500, "/error", 504, "/error"),
            (request, response) -> {
              if (request.getDispatcherType() == DispatcherType.ERROR) {
                response.getWriter().print("error page under " + Deadline.current());
              } else {
                application.serve(request, response);
              }
            });
    open.add(server);
    return server.port();
  }

  private static void printDeadline(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.getWriter().print(Deadline.current());
  }

  private static void runOutOfTime() {
    throw new DeadlineExceededException(Deadline.after(Duration.ZERO), null);
  }

  private static class DispatchOnTimeout implements AsyncListener {
    @Override
    public void onTimeout(AsyncEvent event) {
      event.getAsyncContext().dispatch();
    }

    @Override
    public void onComplete(AsyncEvent event) {}

    @Override
    public void onError(AsyncEvent event) {}

    @Override
    public void onStartAsync(AsyncEvent event) {}
  }
}
