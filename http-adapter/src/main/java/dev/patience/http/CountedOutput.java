package dev.patience.http;

import java.io.FileNotFoundException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * For adapters: notices a request's body that claims to be repeatable and comes up short, for which
 * the server would wait in vain.
 */
public final class CountedOutput extends FilterOutputStream {
  private long missing;

  private CountedOutput(OutputStream out, long length) {
    super(out);
    this.missing = length;
  }

  @Override
  public void write(int value) throws IOException {
    out.write(value);
    missing--;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
    missing -= length;
  }

  /**
   * Writes the body. If bytes or its file are missing, that fails and ends the call's retries.
   *
   * @param length negative if unknown
   */
  public static void send(Body body, long length, OutputStream out, ClientCall<?> call)
      throws IOException {
    CountedOutput counted = new CountedOutput(out, length);
    try {
      body.writeTo(counted);
    } catch (FileNotFoundException absent) {
      call.forbidResending();
      throw absent;
    }
    if (counted.missing > 0) {
      call.forbidResending();
      throw new IOException("The request's body came up " + counted.missing + " bytes short");
    }
  }

  /** A request's body. */
  @FunctionalInterface
  public interface Body {
    /** Writes all of it. */
    void writeTo(OutputStream out) throws IOException;
  }
}
