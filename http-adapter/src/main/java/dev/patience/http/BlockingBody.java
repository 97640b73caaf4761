package dev.patience.http;

import dev.patience.Alarm;
import dev.patience.Deadline;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/** For adapters: bounds a response's body that is read from a blocking stream. */
public final class BlockingBody {
  /** Long enough to keep a healthy connection, whose last bytes are on their way. */
  private static final Duration LONGEST_DISCARD = Duration.ofMillis(100);

  private final ClientCall<?> call;
  private final Runnable disconnect;
  private final Alarm alarm;
  private volatile boolean cut;
  private volatile boolean finished;
  private volatile boolean readToEnd;

  /** Disconnects at the body's deadline, unless the body has ended or been closed by then. */
  public BlockingBody(ClientCall<?> call, Runnable disconnect) {
    this.call = call;
    this.disconnect = disconnect;
    this.alarm = call.bodyDeadline().onExpiry(this::cut);
  }

  /** Returns the client's stream, which now fails with the client's timeout type when cut. */
  public InputStream bound(InputStream content) {
    return new Content(content);
  }

  /** Copies the client's stream. If that fails, the rest is not waited for. */
  public void copy(InputStream content, OutputStream out) throws IOException {
    try {
      bound(content).transferTo(out);
    } finally {
      discard(content);
    }
  }

  /** Closes a response whose close may read to the end, and disconnects if that takes long. */
  public void discard(Closeable response) throws IOException {
    boolean unread = !finished;
    try (Alarm impatience =
        (unread ? Deadline.after(LONGEST_DISCARD) : Deadline.none()).onExpiry(this::cut)) {
      close(response);
    } catch (IOException failure) {
      if (!cut) {
        throw failure;
      }
    }
  }

  /** Notes that the client has let go of the connection. */
  private void finish() {
    if (!finished) {
      finished = true;
      alarm.cancel();
    }
  }

  private void cut() {
    cut = true;
    disconnect.run();
  }

  private void close(Closeable closeable) throws IOException {
    boolean alreadyCut = cut;
    try {
      closeable.close();
    } catch (IOException failure) {
      if (!alreadyCut) {
        throw explain(failure);
      }
    } finally {
      finish();
    }
    if (cut && !alreadyCut) {
      throw call.bodyTimeout();
    }
  }

  private IOException explain(IOException failure) {
    return cut ? call.bodyTimeout() : call.bodyFailure(failure);
  }

  private final class Content extends InputStream {
    private final InputStream content;

    Content(InputStream content) {
      this.content = content;
    }

    @Override
    public int read() throws IOException {
      int result;
      try {
        result = readToEnd ? -1 : content.read();
      } catch (IOException failure) {
        throw explain(failure);
      }
      return checked(result);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int result;
      try {
        result = readToEnd ? -1 : content.read(buffer, offset, length);
      } catch (IOException failure) {
        throw explain(failure);
      }
      return checked(result);
    }

    @Override
    public int available() throws IOException {
      try {
        return readToEnd ? 0 : content.available();
      } catch (IOException failure) {
        throw explain(failure);
      }
    }

    @Override
    public void close() throws IOException {
      BlockingBody.this.close(content);
    }

    /** A cut must not pass for the end of a body that has no length. */
    private int checked(int result) throws IOException {
      if (result < 0 && !readToEnd) {
        if (cut) {
          throw call.bodyTimeout();
        }
        readToEnd = true;
        // A decompressed stream ends before the message does, and closing it waits for the rest.
        discard(content);
      }
      return result;
    }
  }
}
