package dev.patience.manual;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ties each page's examples to the tests beside this one, which compile and run them. */
class ExamplesTest {
  @ParameterizedTest
  @MethodSource("dev.patience.manual.Page#all")
  void everyJavaExampleStandsInATest(Page page) throws IOException {
    StringBuilder tests = new StringBuilder();
    try (Stream<Path> files = Files.walk(Path.of("src", "test", "java"))) {
      for (Path file : files.filter(Files::isRegularFile).collect(toList())) {
        tests.append(squeezed(Files.readString(file)));
      }
    }

    assertThat(page.blocks("java"))
        .filteredOn(example -> tests.indexOf(squeezed(example)) < 0)
        .as("examples in %s that no test in lab/manual has", page)
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/spring-boot.md"})
  void theFirstBootExampleIsWhatTheExampleApplicationRuns(String page) throws IOException {
    Path properties = Page.ROOT.resolve("lab/example/src/main/resources/application.properties");

    assertThat(Files.readString(properties)).contains(Page.named(page).blocks("properties").get(0));
  }

  /** Drops comments and layout. The slashes of a URL follow a colon, and so stay. */
  private static String squeezed(String code) {
    return code.replaceAll("(?<!:)//.*", "").replaceAll("\\s", "");
  }
}
