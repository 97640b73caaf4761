package dev.patience.spring;

import dev.patience.http.RequestQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import javax.management.ObjectName;
import org.apache.catalina.Context;
import org.apache.catalina.Engine;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.LifecycleEvent;
import org.apache.catalina.LifecycleListener;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.AbstractProtocol;
import org.apache.tomcat.util.net.SocketProcessorBase;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.TaskThreadFactory;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.boot.web.embedded.tomcat.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;

/**
 * Counts the wait for one of Tomcat's workers. Tomcat measures, resizes and stops only a pool of
 * its own class, so a wrapper would not do: each connector gets a subclass with the same settings.
 */
final class TomcatQueue implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
  @Override
  public void customize(TomcatServletWebServerFactory factory) {
    factory.addContextCustomizers(TomcatQueue::watchConnectors);
  }

  /** A connector customizer would miss the user's additional connectors. */
  private static void watchConnectors(Context context) {
    Engine engine = (Engine) context.getParent().getParent();
    for (Connector connector : engine.getService().findConnectors()) {
      if (connector.getProtocolHandler() instanceof AbstractProtocol) {
        connector.addLifecycleListener(
            new Installer((AbstractProtocol<?>) connector.getProtocolHandler()));
      }
    }
  }

  /** Waits for the connector's start, when all settings and the user's own executor are in. */
  private static final class Installer implements LifecycleListener {
    private final AbstractProtocol<?> protocol;
    private @Nullable Workers workers;

    Installer(AbstractProtocol<?> protocol) {
      this.protocol = protocol;
    }

    @Override
    public void lifecycleEvent(LifecycleEvent event) {
      if (event.getType().equals(Lifecycle.BEFORE_START_EVENT) && protocol.getExecutor() == null) {
        workers = new Workers(protocol, new TaskQueue());
        protocol.setExecutor(workers);
        // Or Tomcat would report its most threads as -1, and ignore a change to them.
        Fields.set(Fields.get(protocol, "endpoint", Object.class), "internalExecutor", true);
      } else if (event.getType().equals(Lifecycle.AFTER_STOP_EVENT) && workers != null) {
        workers.shutdownNow(); // Tomcat has not, if the port was taken.
        workers = null;
        protocol.setExecutor(null);
      }
    }
  }

  private static final class Workers extends ThreadPoolExecutor {
    private static final long TOMCATS_IDLE_SECONDS = 60;

    private final Executor timed = RequestQueue.timing(super::execute);

    Workers(AbstractProtocol<?> protocol, TaskQueue queue) {
      super(
          protocol.getMinSpareThreads(),
          protocol.getMaxThreads(),
          TOMCATS_IDLE_SECONDS,
          TimeUnit.SECONDS,
          queue,
          new TaskThreadFactory(
              ObjectName.unquote(protocol.getName()) + "-exec-",
              true,
              protocol.getThreadPriority()));
      queue.setParent(this);
    }

    @Override
    public void execute(Runnable task) {
      if (resumesARequest(task)) {
        super.execute(task);
      } else {
        timed.execute(task);
      }
    }

    /**
     * Only the poller brings a socket's new requests. Any other task for a socket ends an
     * asynchronous request, and may go on to the next, which has not shared its wait.
     */
    private static boolean resumesARequest(Runnable task) {
      return task instanceof SocketProcessorBase
          && !Thread.currentThread().getName().endsWith("Poller");
    }
  }
}
