package dev.patience.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * A private temporary directory in which a server's programs run. Servers refuse to run as root, so
 * root hands both the directory and the programs to an unprivileged user.
 */
final class ServerDirectory {
  /** Where programs' output goes. A server that logs here too is quoted when a program fails. */
  static final String LOG = "server.log";

  private static final String UNPRIVILEGED_USER = "nobody";
  private static final int PROGRAM_TIMEOUT_SECONDS = 90;
  private static final int STOP_SECONDS = 10;
  private static final long POLL_NANOS = 20_000_000;

  private final Path path;
  private final boolean asRoot;
  private @Nullable Process serving;

  ServerDirectory(String server) {
    try {
      path = Files.createTempDirectory("patience-" + server + "-");
      asRoot = Files.getOwner(path).getName().equals("root");
      write(LOG, "");
      handOver(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void write(String file, String text) {
    try {
      handOver(Files.writeString(path.resolve(file), text));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean holds(String file) {
    return Files.exists(path.resolve(file));
  }

  /** Runs a program here to its end, and throws with the log if it fails. */
  void run(Path program, String... arguments) {
    try {
      Process process = launch(program, arguments);
      // Not interruptible: a test that timed out must still be able to stop its server.
      boolean succeeded =
          process
              .onExit()
              .thenApply(ended -> ended.exitValue() == 0)
              .completeOnTimeout(false, PROGRAM_TIMEOUT_SECONDS, SECONDS)
              .join();
      if (!succeeded) {
        process.destroy();
        throw failed(program);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts a server that stays in the foreground, unless it runs, and waits for its port. */
  void serve(int port, Path program, String... arguments) {
    if (serving != null) {
      return;
    }
    try {
      Process process = launch(program, arguments);
      serving = process;
      long start = System.nanoTime();
      while (!Loopback.accepts(port)) {
        if (!process.isAlive()
            || System.nanoTime() - start > SECONDS.toNanos(PROGRAM_TIMEOUT_SECONDS)) {
          throw failed(program);
        }
        LockSupport.parkNanos(POLL_NANOS);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void stopServing() {
    if (serving != null) {
      // Signalled itself, runuser would give the server only two seconds.
      ProcessHandle server = serving.children().findFirst().orElse(serving.toHandle());
      server.destroy();
      // MariaDB has been seen to stay up after the signal, in a run that restarts it often.
      if (serving.onExit().completeOnTimeout(null, STOP_SECONDS, SECONDS).join() == null) {
        server.destroyForcibly();
      }
      serving.onExit().orTimeout(PROGRAM_TIMEOUT_SECONDS, SECONDS).join();
      serving = null;
    }
  }

  Path resolve(String file) {
    return path.resolve(file);
  }

  private IllegalStateException failed(Path program) throws IOException {
    String log = new String(Files.readAllBytes(path.resolve(LOG)), UTF_8);
    return new IllegalStateException(program + " failed:\n" + log);
  }

  void delete() {
    if (Files.exists(path)) {
      try (Stream<Path> files = Files.walk(path)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private Process launch(Path program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (asRoot) {
      command.addAll(List.of("/sbin/runuser", "-u", UNPRIVILEGED_USER, "--"));
    }
    command.add(program.toString());
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(path.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(path.resolve(LOG).toFile()));
    // Variables meant for the user's own servers, such as PGDATA, must not reach this one.
    builder.environment().keySet().retainAll(List.of("PATH", "LD_LIBRARY_PATH"));
    builder.environment().put("LC_ALL", "C");
    return builder.start();
  }

  private void handOver(Path file) throws IOException {
    if (asRoot) {
      Files.setOwner(
          file,
          file.getFileSystem()
              .getUserPrincipalLookupService()
              .lookupPrincipalByName(UNPRIVILEGED_USER));
    }
  }
}
