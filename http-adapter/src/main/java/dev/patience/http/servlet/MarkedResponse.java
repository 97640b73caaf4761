package dev.patience.http.servlet;

import java.io.IOException;
import java.io.PrintWriter;
import javax.servlet.ServletOutputStream;
import javax.servlet.ServletResponse;
import javax.servlet.ServletResponseWrapper;
import javax.servlet.http.HttpServletResponse;
import javax.servlet.http.HttpServletResponseWrapper;

/** Adds {@code Do-Not-Retry} at each step after which the headers may have gone out. */
final class MarkedResponse extends HttpServletResponseWrapper {
  private final Answer answer;

  MarkedResponse(HttpServletResponse response, Answer answer) {
    super(response);
    this.answer = answer;
  }

  /** A later dispatch may bring our wrapper back, and wrappers must not pile up. */
  static ServletResponse once(ServletResponse response, Answer answer) {
    boolean marked =
        response instanceof MarkedResponse
            || (response instanceof ServletResponseWrapper
                && ((ServletResponseWrapper) response).isWrapperFor(MarkedResponse.class));
    return marked ? response : new MarkedResponse((HttpServletResponse) response, answer);
  }

  @Override
  public void setStatus(int status) {
    answer.mark(this, status);
    super.setStatus(status);
  }

  @Override
  @SuppressWarnings("deprecation") // Applications still call it.
  public void setStatus(int status, String message) {
    answer.mark(this, status);
    super.setStatus(status, message);
  }

  @Override
  public void sendError(int status) throws IOException {
    answer.mark(this, status);
    super.sendError(status);
  }

  @Override
  public void sendError(int status, String message) throws IOException {
    answer.mark(this, status);
    super.sendError(status, message);
  }

  @Override
  public ServletOutputStream getOutputStream() throws IOException {
    answer.mark(this, getStatus());
    return super.getOutputStream();
  }

  @Override
  public PrintWriter getWriter() throws IOException {
    answer.mark(this, getStatus());
    return super.getWriter();
  }

  @Override
  public void flushBuffer() throws IOException {
    answer.mark(this, getStatus());
    super.flushBuffer();
  }
}
