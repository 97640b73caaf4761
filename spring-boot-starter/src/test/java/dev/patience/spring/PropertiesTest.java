package dev.patience.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

class PropertiesTest {
  @ParameterizedTest
  @ValueSource(strings = {"30s", "30S", "PT30S", "pt30s", " 30s ", "30 s", "30s\r", "30000MS"})
  void aDurationIsReadAsPeopleTypeIt(String text) {
    assertThirtySeconds(
        new MapPropertySource(
            "typed",
            Map.of("patience.server.budget", text, "patience.server.trust-headers", "true")));
  }

  @Test
  void aPropertiesFileMayHaveStraySpacesAndWindowsLineEnds() throws IOException {
    assertThirtySeconds(
        load(
            new PropertiesPropertySourceLoader(),
            "patience.enabled=Yes \r\npatience.server.budget = 30s \r\npatience.server.trustHeaders=TRUE \r\n"));
  }

  @Test
  void yamlIsRead() throws IOException {
    assertThirtySeconds(
        load(
            new YamlPropertySourceLoader(),
            "patience:\r\n  server:\r\n    budget: 30S\r\n    trust_headers: on\r\n"));
  }

  @Test
  void environmentVariablesAreRead() {
    assertThirtySeconds(
        new SystemEnvironmentPropertySource(
            "systemEnvironment",
            Map.of(
                "PATIENCE_SERVER_BUDGET", "PT30S\r", "PATIENCE_SERVER_TRUST_HEADERS", "true\r")));
  }

  @Test
  void aBareNumberInYamlIsRefused() throws IOException {
    with(load(new YamlPropertySourceLoader(), "patience.server.budget: 30"))
        .run(
            context ->
                assertThat(Starter.messages(context.getStartupFailure()))
                    .contains("patience.server.budget", "needs a unit"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "server.budget=30|patience.server.budget",
        "server.budget=0s|patience.server.budget",
        "server.budget=-1s|patience.server.budget",
        "server.budget=soon|patience.server.budget",
        "server.budgt=30s|patience.server.budgt",
        "budget=30s|patience.budget",
        "server=30s|patience.server",
        "sever.budget=30s|patience.sever.budget",
        "observe=true|patience.observe",
        "client.header-host=orders|patience.client.header-host",
        "server.budget.max=1s|patience.server.budget.max",
        "server.trust-headers=maybe|patience.server.trust-headers",
        "server.budget=1s server.reserve=2s|patience.server.reserve",
        "server.paths[0].path=/a|patience.server.paths[0]",
        "server.paths[0].path=a server.paths[0].budget=1s|patience.server.paths[0]",
        "server.paths[0].path=/a server.paths[0].budget=1s server.no-budget=/a/**|patience.server.no-budget",
        "datasource.keep-warm=true|patience.datasource.keep-warm",
        "datasource.exclude=nobody|patience.datasource.exclude",
        "health.budget=2|patience.health.budget",
        "audit.fail=true|patience.audit.fail",
        "enabled=flase|patience.enabled",
        "observe-only=perhaps|patience.observe-only"
      })
  void aWrongValueStopsStartUpAndIsNamed(String settings, String property) {
    Starter.PLAIN
        .withPropertyValues(("patience." + settings.replace(" ", " patience.")).split(" "))
        .run(
            context ->
                assertThat(Starter.messages(context.getStartupFailure())).contains(property));
  }

  @ParameterizedTest
  @ValueSource(strings = {"off", "'Off '", "false", "none", "''"})
  void keepWarmCanBeSwitchedOff(String value) throws IOException {
    with(load(new YamlPropertySourceLoader(), "patience.datasource.keep-warm: " + value))
        .run(
            context ->
                assertThat(context.getBean(PatienceDataSourceProperties.class).getKeepWarm())
                    .isEmpty());
  }

  @Test
  void anEmptyValueMeansTheDefault() {
    ClientApp.base()
        .withPropertyValues(
            "patience.enabled=",
            "patience.observe-only=",
            "patience.server.trust-headers=",
            "patience.datasource.serverless=",
            "patience.audit.fail=",
            "patience.client.header=",
            "patience.health=")
        .run(
            context -> {
              assertThat(context.getBean(PatienceProperties.class).isObserveOnly()).isFalse();
              assertThat(context.getBean(PatienceServerProperties.class).isTrustHeaders())
                  .isFalse();
            });
  }

  @Test
  void idesKnowTheProperties() throws IOException {
    assertThat(
            Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json")))
        .contains(
            "patience.server.budget",
            "patience.datasource.keep-warm",
            "Time that each request gets");
  }

  private static PropertySource<?> load(PropertySourceLoader loader, String text)
      throws IOException {
    return loader
        .load("typed", new ByteArrayResource(text.getBytes(StandardCharsets.UTF_8)))
        .get(0);
  }

  private static ApplicationContextRunner with(PropertySource<?> source) {
    return Starter.PLAIN.withInitializer(
        context -> context.getEnvironment().getPropertySources().addFirst(source));
  }

  private static void assertThirtySeconds(PropertySource<?> source) {
    with(source)
        .run(
            context -> {
              PatienceServerProperties server = context.getBean(PatienceServerProperties.class);
              assertThat(Durations.of(server.getBudget())).contains(Duration.ofSeconds(30));
              assertThat(server.isTrustHeaders()).isTrue();
            });
  }
}
