package dev.patience.manual;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
  @ParameterizedTest
  @MethodSource("dev.patience.manual.Page#all")
  void everyRelativeLinkLeadsToAFileAndHeading(Page page) throws IOException {
    for (URI link : page.relativeLinks()) {
      Path target = link.getPath().isEmpty() ? page.file : page.file.resolveSibling(link.getPath());

      assertThat(target).as("%s in %s", link, page).exists();
      if (link.getFragment() != null) {
        assertThat(new Page(target).anchors())
            .as("%s in %s", link, page)
            .contains(link.getFragment());
      }
    }
  }

  @Test
  void theReadmeLeadsToEveryOtherPage() throws IOException {
    List<String> linked =
        Page.named("README.md").relativeLinks().stream().map(URI::getPath).collect(toList());

    assertThat(Page.all())
        .map(Page::toString)
        .filteredOn(page -> !linked.contains(page))
        .containsExactly("README.md");
  }
}
