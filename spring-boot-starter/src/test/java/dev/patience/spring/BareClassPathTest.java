package dev.patience.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.jdbc.DeadlineDataSource;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Really takes the jars away. A filtering class loader hides them only from conditions. */
class BareClassPathTest {
  private static final Pattern REQUIRED =
      Pattern.compile(
          "(test-)?classes|(patience-.*|resilience4j-.*|vavr.*|slf4j-api|h2"
              + "|spring-(boot|boot-autoconfigure|core|jcl|beans|context|aop|expression))-\\d.*");

  @Test
  void theStarterBoundsADataSourceWithNoOptionalLibrary() throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (REQUIRED.matcher(new File(entry).getName()).matches()) {
        jars.add(new File(entry).toURI().toURL());
      }
    }
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader bare =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Thread.currentThread().setContextClassLoader(bare);
      Callable<?> application =
          (Callable<?>) bare.loadClass(Bare.class.getName()).getConstructor().newInstance();

      assertThat(application.call()).isEqualTo(true);
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  /** Says whether its DataSource is bounded. */
  @EnableAutoConfiguration
  public static class Bare implements Callable<Boolean> {
    @Bean
    DataSource dataSource() {
      return new JdbcDataSource();
    }

    @Override
    public Boolean call() throws SQLException {
      try (ConfigurableApplicationContext context =
          new SpringApplicationBuilder(Bare.class).run("--patience.server.budget=30s")) {
        return context.getBean(DataSource.class).isWrapperFor(DeadlineDataSource.class);
      }
    }
  }
}
