package dev.patience.http;

import java.net.InetAddress;
import java.util.List;

/** A request as a {@link ServerPolicy} sees it, whatever the server. */
public interface IncomingRequest {
  /** Returns the method, such as {@code GET}. */
  String method();

  /** Returns the decoded path that the server routes by, with no query. */
  String path();

  /** Returns each line of that header, in any letter case: an empty list if there is none. */
  List<String> headers(String name);

  /** Returns the other end of the connection, which may be a proxy. */
  InetAddress remoteAddress();
}
