package dev.patience.soak;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.checkerframework.checker.nullness.qual.Nullable;

/** What the load needs of an HTTP client. */
interface Client {
  /** Hears of a response as soon as its headers are there. */
  interface Reader {
    void read(int status, InputStream body) throws IOException;
  }

  /** Sends a POST, or with no body a GET, and releases the response once it is read. */
  void send(URI uri, byte @Nullable [] body, Reader reader)
      throws IOException, InterruptedException;

  /** Closes idle connections, and returns how many others it has, if it can tell. */
  int closeIdle();
}
