package dev.patience.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

class ProgramsTest {
  @TempDir Path root;

  @Test
  void aMissingServerSkipsTheTestAndSaysWhatToInstall() {
    assertThatThrownBy(() -> find(Map.of()))
        .isInstanceOf(TestAbortedException.class)
        .hasMessageContaining("apt-get install some-package");
  }

  @Test
  void aMissingServerFailsTheTestWhereServersAreRequired() {
    assertThatThrownBy(() -> find(Map.of("PATIENCE_REQUIRE_SERVERS", "1")))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("apt-get install some-package");
  }

  @Test
  void thePathComesBeforeDebiansDirectories() throws IOException {
    Path debian = install("15/bin");
    Path own = install("own");
    assertThat(find(Map.of())).isEqualTo(debian);
    assertThat(find(Map.of("PATH", own.toString()))).isEqualTo(own);
  }

  private Path find(Map<String, String> environment) {
    return new Programs(environment).directoryOf("serverd", root.toString(), "some-package");
  }

  private Path install(String directory) throws IOException {
    Path bin = Files.createDirectories(root.resolve(directory));
    assertThat(Files.createFile(bin.resolve("serverd")).toFile().setExecutable(true)).isTrue();
    return bin.toRealPath();
  }
}
