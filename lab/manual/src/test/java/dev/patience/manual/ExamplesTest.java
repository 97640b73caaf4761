package dev.patience.manual;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ties each page's examples to the tests beside this one, which compile and run them. */
class ExamplesTest {
  private static final Path ROOT = Path.of("..", "..");
  private static final Pattern EXAMPLE = Pattern.compile("(?s)```java\n(.*?)```");

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/keep-warm.md"})
  void everyExampleStandsInATest(String page) throws IOException {
    StringBuilder tests = new StringBuilder();
    try (Stream<Path> files = Files.walk(Path.of("src", "test", "java"))) {
      for (Path file : files.filter(Files::isRegularFile).collect(toList())) {
        tests.append(squeezed(Files.readString(file)));
      }
    }

    List<String> examples =
        EXAMPLE
            .matcher(Files.readString(ROOT.resolve(page)))
            .results()
            .map(example -> example.group(1))
            .collect(toList());

    assertThat(examples).isNotEmpty().allMatch(example -> tests.indexOf(squeezed(example)) >= 0);
  }

  private static String squeezed(String code) {
    return code.replaceAll("\\s", "");
  }
}
