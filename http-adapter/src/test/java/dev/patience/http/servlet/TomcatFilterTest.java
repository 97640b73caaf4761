package dev.patience.http.servlet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import javax.servlet.ServletOutputStream;
import javax.servlet.http.HttpUpgradeHandler;
import javax.servlet.http.WebConnection;
import org.junit.jupiter.api.Test;

class TomcatFilterTest extends ServletContract {
  TomcatFilterTest() {
    super(Container.TOMCAT);
  }

  /** Jetty 9.4 does not implement {@code upgrade}. */
  @Test
  void anUpgradedConnectionOutlivesTheBudget() throws Exception {
    int port =
        serve(
            SHORT,
            (request, response) -> {
              response.setStatus(101);
              response.setHeader("Upgrade", "late");
              request.upgrade(LateSpeaker.class).deadline = Deadline.current();
            });
    assertThat(call(port, "/")).startsWith("http/1.1 101").endsWith("no deadline");
  }

  /** Speaks once the request's deadline has passed. */
  public static final class LateSpeaker implements HttpUpgradeHandler {
    volatile Deadline deadline;

    @Override
    public void init(WebConnection connection) {
      String attached = Deadline.current().toString();
      await().until(deadline::isExpired);
      try (ServletOutputStream out = connection.getOutputStream()) {
        out.write(attached.getBytes(StandardCharsets.UTF_8));
        out.flush();
        connection.close();
      } catch (Exception failure) {
        throw new IllegalStateException(failure);
      }
    }

    @Override
    public void destroy() {}
  }

  @Test
  void aRequestThatExpiresInTheQueueGets504AndNoWork() throws Exception {
    checkThatQueuedTimeCounts(
        (workers, handler) ->
            Container.tomcat(
                connector -> connector.getProtocolHandler().setExecutor(workers),
                Container.registering(
                    List.of(INTERNAL), (request, response) -> response.setStatus(handler.handle())),
                Map.of()));
  }
}
