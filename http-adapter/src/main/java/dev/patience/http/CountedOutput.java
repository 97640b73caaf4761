package dev.patience.http;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * For adapters: notices a request's body that claims to be repeatable and comes up short, for which
 * the server would wait in vain.
 */
public final class CountedOutput extends FilterOutputStream {
  private long missing;

  /** Expects this many bytes, or any number if it is negative. */
  public CountedOutput(OutputStream out, long length) {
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

  /** Fails the request, and ends the call's retries, if bytes are missing. */
  public void requireComplete(ClientCall<?> call) throws IOException {
    if (missing > 0) {
      call.requestBodyFailed();
      throw new IOException("The request's body came up " + missing + " bytes short");
    }
  }
}
