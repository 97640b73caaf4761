package dev.patience.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The hosts file that the test JVM resolves from. Tests that use it share {@link #LOCK}. */
public final class TestHosts {
  public static final String LOCK = "hosts";
  private static final AtomicInteger NAMES = new AtomicInteger();

  private TestHosts() {}

  /** Returns a name of 127.0.0.1 that the JVM has not resolved yet. */
  public static String newName() throws IOException {
    String name = "service" + NAMES.incrementAndGet() + ".test";
    Path next = file().resolveSibling("hosts.next");
    Files.writeString(next, "127.0.0.1 localhost " + name + "\n");
    Files.move(next, file(), StandardCopyOption.ATOMIC_MOVE);
    return name;
  }

  /** Makes look-ups block until the result is closed, by turning the file into a named pipe. */
  public static AutoCloseable hang() throws Exception {
    Path saved = file().resolveSibling("hosts.saved");
    Files.move(file(), saved, StandardCopyOption.ATOMIC_MOVE);
    assertThat(new ProcessBuilder("mkfifo", file().toString()).start().waitFor()).isZero();
    RandomAccessFile pipe = new RandomAccessFile(file().toFile(), "rw");
    return () -> {
      try (pipe) {
        Files.move(saved, file(), StandardCopyOption.ATOMIC_MOVE);
        pipe.write(Files.readAllBytes(file()));
      }
    };
  }

  /** Counts the threads that are inside the resolver, or waiting for another that is. */
  public static long threadsResolving() {
    return Thread.getAllStackTraces().values().stream()
        .filter(
            stack -> Stream.of(stack).anyMatch(at -> at.toString().contains("$NameServiceAddr")))
        .count();
  }

  private static Path file() {
    String file = System.getProperty("jdk.net.hosts.file");
    return Path.of(Objects.requireNonNull(file, "Run through Maven, which sets the hosts file"));
  }
}
