package dev.patience.rig;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds a server's programs, and decides what becomes of a test when they are missing. */
final class Programs {
  static final String REQUIRE_SERVERS = "PATIENCE_REQUIRE_SERVERS";

  private final Map<String, String> environment;

  Programs(Map<String, String> environment) {
    this.environment = environment;
  }

  static Programs installed() {
    return new Programs(System.getenv());
  }

  /**
   * The directory that really holds the program, and so its siblings. It is sought on the PATH,
   * then in {@code versionsRoot/VERSION/bin}, where Debian keeps some servers.
   */
  Path directoryOf(String program, String versionsRoot, String debianPackage) {
    try {
      for (Path directory : candidates(Path.of(versionsRoot))) {
        Path file = directory.resolve(program);
        if (Files.isExecutable(file)) {
          return Objects.requireNonNull(file.toRealPath().getParent());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    throw missing(program, versionsRoot + "/*/bin", debianPackage);
  }

  /** Seeks a program on the PATH, then in /usr/sbin, which an ordinary user's PATH lacks. */
  Path find(String program, String debianPackage) {
    return Stream.concat(path(), Stream.of(Path.of("/usr/sbin")))
        .map(directory -> directory.resolve(program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> missing(program, "/usr/sbin", debianPackage));
  }

  private Stream<Path> path() {
    return Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .map(Path::of);
  }

  private RuntimeException missing(String program, String place, String debianPackage) {
    String advice =
        String.format(
            "%s is neither on the PATH nor in %s. Install it: apt-get install %s",
            program, place, debianPackage);
    if (environment.containsKey(REQUIRE_SERVERS)) {
      return new IllegalStateException(REQUIRE_SERVERS + " is set, but " + advice);
    }
    return new TestAbortedException(advice);
  }

  private List<Path> candidates(Path versionsRoot) throws IOException {
    List<Path> directories = new ArrayList<>();
    path().forEach(directories::add);
    if (Files.isDirectory(versionsRoot)) {
      try (Stream<Path> versions = Files.list(versionsRoot)) {
        versions
            .sorted(Comparator.reverseOrder())
            .forEach(version -> directories.add(version.resolve("bin")));
      }
    }
    return directories;
  }
}
