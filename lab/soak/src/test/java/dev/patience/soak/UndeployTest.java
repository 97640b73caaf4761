package dev.patience.soak;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import dev.patience.KeepWarm;
import dev.patience.http.ServerPolicy;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.rig.Database;
import dev.patience.rig.Postgres;
import dev.patience.rig.Threads;
import io.github.resilience4j.retry.Retry;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.catalina.WebResourceRoot;
import org.apache.catalina.WebResourceRoot.ResourceSetType;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.webresources.StandardRoot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tomcat and its threads live on, with its own cures for leaks switched off. */
class UndeployTest {
  private final Database database = Postgres.shared();
  private final HttpClient client =
      HttpClient.newBuilder().executor(Service.shortLivedThreads()).build();
  private final Tomcat tomcat = new Tomcat();
  private final Queue<Throwable> uncaught = new ConcurrentLinkedQueue<>();

  @BeforeEach
  void startTomcat(@TempDir Path home) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> uncaught.add(failure));
    // Hikari does this by itself in a container's shared loader, but here it is on the class path.
    System.setProperty("com.zaxxer.hikari.useWeakReferences", "true");
    database.connect().close(); // The driver is the container's, as Tomcat advises.
    tomcat.setBaseDir(home.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getHost(); // Creates it.
    tomcat.start();
    await().atMost(ofSeconds(30)).until(() -> Threads.named("patience-").isEmpty());
  }

  @AfterEach
  void stopTomcat() throws Exception {
    tomcat.stop();
    tomcat.destroy();
  }

  @Test
  void anApplicationThatHoldsPatienceIsFreed() throws Exception {
    WeakReference<ClassLoader> loader =
        use(
            deploy(
                Deadline.class,
                DeadlineDataSource.class,
                ServerPolicy.class,
                HikariDataSource.class,
                Retry.class));
    undeploy();

    awaitFreed(loader);
  }

  @Test
  void anApplicationIsFreedWhileAnotherKeepsTheThreadsThatItStartedBusy() throws Exception {
    WeakReference<ClassLoader> loader = use(deploy());
    try (KeepWarm neighbour = KeepWarm.builder("other", () -> {}).every(ofMillis(20)).start()) {
      undeploy();

      awaitFreed(loader);
    }
  }

  /** Deploys the application with its own copy of the libraries that hold these classes. */
  private StandardContext deploy(Class<?>... libraries) throws Exception {
    StandardContext context = new StandardContext();
    context.setPath("/app");
    context.addLifecycleListener(new Tomcat.FixContextListener());
    context.setParentClassLoader(getClass().getClassLoader());
    context.setClearReferencesThreadLocals(false);
    context.setClearReferencesRmiTargets(false);
    context.setClearReferencesObjectStreamClassCaches(false);
    context.setRenewThreadsWhenStoppingContext(false);
    WebResourceRoot resources = new StandardRoot(context);
    List<Class<?>> own = new ArrayList<>(List.of(libraries));
    own.add(Application.class);
    for (Class<?> type : own) {
      resources.createWebResourceSet(
          ResourceSetType.PRE,
          "/WEB-INF/classes",
          type.getProtectionDomain().getCodeSource().getLocation(),
          "/");
    }
    context.setResources(resources);
    context.addParameter("url", database.url(database.port()));
    context.addParameter("user", database.user());
    context.addParameter("password", database.password());
    context.addServletContainerInitializer(
        (classes, servlets) -> servlets.setAttribute("client", client), null);
    context.addApplicationListener(Application.class.getName());
    tomcat.getHost().addChild(context);
    ClassLoader loader = context.getLoader().getClassLoader();
    for (Class<?> type : own) {
      assertThat(loader.loadClass(type.getName()).getClassLoader()).isSameAs(loader);
    }
    return context;
  }

  private WeakReference<ClassLoader> use(StandardContext context) throws Exception {
    URI page = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/app/page");
    assertThat(client.send(HttpRequest.newBuilder(page).build(), BodyHandlers.ofString()).body())
        .isEqualTo("cancelled, status 503, rung");
    return new WeakReference<>(context.getLoader().getClassLoader());
  }

  private void undeploy() {
    tomcat.getHost().removeChild(tomcat.getHost().findChild("/app"));
  }

  private void awaitFreed(WeakReference<ClassLoader> loader) {
    await()
        .dontCatchUncaughtExceptions()
        .atMost(ofSeconds(20))
        .pollInterval(ofMillis(500))
        .until(
            () -> {
              System.gc();
              return loader.get() == null;
            });
    assertThat(uncaught).isEmpty();
  }
}
