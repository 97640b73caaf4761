package dev.patience.http.servlet;

import dev.patience.http.ServerContract.Handler;
import dev.patience.http.ServerContract.Server;
import dev.patience.http.ServerPolicy;
import java.io.File;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.servlet.DispatcherType;
import javax.servlet.FilterRegistration;
import javax.servlet.ServletContext;
import javax.servlet.ServletContextEvent;
import javax.servlet.ServletContextListener;
import javax.servlet.ServletException;
import javax.servlet.ServletRegistration;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.ErrorPage;
import org.apache.tomcat.util.modeler.Registry;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.servlet.ServletContextHandler;

/** Embedded containers on 127.0.0.1, with the filter registered as the manual says. */
public enum Container {
  TOMCAT {
    @Override
    Server start(Consumer<ServletContext> setUp, Map<Integer, String> errorPages) throws Exception {
      return tomcat(connector -> {}, setUp, errorPages);
    }
  },
  JETTY {
    @Override
    Server start(Consumer<ServletContext> setUp, Map<Integer, String> errorPages) throws Exception {
      var jetty = new org.eclipse.jetty.server.Server(new InetSocketAddress("127.0.0.1", 0));
      ServletContextHandler context = new ServletContextHandler();
      context.addEventListener(
          new ServletContextListener() {
            @Override
            public void contextInitialized(ServletContextEvent event) {
              setUp.accept(event.getServletContext());
            }
          });
      ErrorPageErrorHandler errors = new ErrorPageErrorHandler();
      errorPages.forEach(errors::addErrorPage);
      context.setErrorHandler(errors);
      jetty.setHandler(context);
      jetty.start();
      return Server.running(
          ((ServerConnector) jetty.getConnectors()[0]).getLocalPort(), jetty::stop);
    }
  };

  private static final java.util.logging.Logger log =
      java.util.logging.Logger.getLogger("org.apache");

  /** Starting sets JVM-wide properties, so one starts at a time. */
  static synchronized Server tomcat(
      Consumer<Connector> tune, Consumer<ServletContext> setUp, Map<Integer, String> errorPages)
      throws Exception {
    log.setLevel(java.util.logging.Level.OFF);
    Registry.disableRegistry();
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(new File("target", "tomcat").getAbsolutePath());
    Connector connector = new Connector();
    connector.setPort(0);
    connector.setProperty("address", "127.0.0.1");
    connector.setProperty("minSpareThreads", "1");
    tune.accept(connector);
    tomcat.setConnector(connector);
    Context context = tomcat.addContext("", null);
    context.addServletContainerInitializer((types, application) -> setUp.accept(application), null);
    errorPages.forEach(
        (status, location) -> {
          ErrorPage page = new ErrorPage();
          page.setErrorCode(status);
          page.setLocation(location);
          context.addErrorPage(page);
        });
    tomcat.start();
    return Server.running(
        connector.getLocalPort(),
        () -> {
          tomcat.stop();
          tomcat.destroy();
        });
  }

  /** The one servlet, which gets every path and every dispatch. */
  interface Application {
    void serve(HttpServletRequest request, HttpServletResponse response) throws Exception;
  }

  abstract Server start(Consumer<ServletContext> setUp, Map<Integer, String> errorPages)
      throws Exception;

  Server start(List<ServerPolicy> filters, Map<Integer, String> errorPages, Application application)
      throws Exception {
    return start(registering(filters, application), errorPages);
  }

  static Consumer<ServletContext> registering(List<ServerPolicy> filters, Application application) {
    return context -> {
      for (ServerPolicy policy : filters) {
        FilterRegistration.Dynamic filter =
            context.addFilter(
                "deadline" + filters.indexOf(policy), new DeadlineServletFilter(policy));
        filter.setAsyncSupported(true);
        filter.addMappingForUrlPatterns(
            EnumSet.of(DispatcherType.REQUEST, DispatcherType.ASYNC, DispatcherType.ERROR),
            true,
            "/*");
      }
      ServletRegistration.Dynamic servlet = context.addServlet("app", servlet(application));
      servlet.setAsyncSupported(true);
      servlet.addMapping("/*");
    };
  }

  public Server serve(List<ServerPolicy> filters, Handler handler) throws Exception {
    return start(filters, Map.of(), (request, response) -> response.setStatus(handler.handle()));
  }

  private static HttpServlet servlet(Application application) {
    return new HttpServlet() {
      @Override
      protected void service(HttpServletRequest request, HttpServletResponse response)
          throws ServletException {
        try {
          application.serve(request, response);
        } catch (Exception failure) {
          throw new ServletException(failure);
        }
      }
    };
  }
}
