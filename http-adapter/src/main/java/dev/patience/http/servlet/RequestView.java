package dev.patience.http.servlet;

import dev.patience.http.IncomingRequest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.servlet.http.HttpServletRequest;

/** A servlet request as a policy sees it. */
final class RequestView implements IncomingRequest {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
  private static final InetAddress UNKNOWN = new InetSocketAddress(0).getAddress();

  private final HttpServletRequest request;

  RequestView(HttpServletRequest request) {
    this.request = request;
  }

  @Override
  public String method() {
    return request.getMethod();
  }

  /** Unlike the request's URI, these parts are decoded, and free of dot segments and parameters. */
  @Override
  public String path() {
    String rest = request.getPathInfo();
    return rest == null ? request.getServletPath() : request.getServletPath() + rest;
  }

  @Override
  public List<String> headers(String name) {
    Enumeration<String> lines = request.getHeaders(name);
    return lines == null || !lines.hasMoreElements() ? List.of() : Collections.list(lines);
  }

  /**
   * A container may copy this text from {@code X-Forwarded-For}, so it must never reach the
   * resolver. In brackets, only an IPv6 literal is accepted.
   */
  @Override
  public InetAddress remoteAddress() {
    String text = Objects.requireNonNullElse(request.getRemoteAddr(), "");
    boolean literal = text.startsWith("[") || IPV4.matcher(text).matches();
    try {
      return InetAddress.getByName(literal ? text : "[" + text + "]");
    } catch (UnknownHostException notAnAddress) {
      return UNKNOWN;
    }
  }
}
