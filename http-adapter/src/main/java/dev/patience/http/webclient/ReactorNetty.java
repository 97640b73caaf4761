package dev.patience.http.webclient;

import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import reactor.netty.Connection;
import reactor.netty.http.client.HttpClientRequest;

/** What only Reactor Netty's own request can tell. It loads only under that connector. */
final class ReactorNetty {
  private static final AttributeKey<Boolean> USED =
      AttributeKey.valueOf(ReactorNetty.class, "used");

  private ReactorNetty() {}

  /** Notes this use of the request's connection, and returns whether there was one before. */
  static boolean reusesConnection(Object request) {
    return ((Connection) request).channel().attr(USED).getAndSet(true) != null;
  }

  /** Returns this hop's host. After a redirect, Spring's request still names the first. */
  static String hostOf(Object request) {
    String host = ((HttpClientRequest) request).requestHeaders().get("Host", "");
    int port = host.lastIndexOf(':');
    return port > host.lastIndexOf(']') ? host.substring(0, port) : host;
  }

  /** Closes the request's connection, unless that has gone back to the pool. */
  static void disconnect(Object request) {
    Channel channel = ((Connection) request).channel();
    channel
        .eventLoop()
        .execute(
            () -> {
              if (Connection.from(channel).equals(request)) {
                Object unused = channel.close();
              }
            });
  }
}
