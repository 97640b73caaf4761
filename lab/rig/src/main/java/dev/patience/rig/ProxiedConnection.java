package dev.patience.rig;

import java.util.OptionalLong;

/** A live view of one connection to a {@link FaultProxy}. Times are {@link System#nanoTime}. */
public final class ProxiedConnection {
  private final long acceptedAt = System.nanoTime();
  private OptionalLong closedByClientAt = OptionalLong.empty();
  private boolean open = true;

  ProxiedConnection() {}

  /** When the proxy accepted it. */
  public long acceptedAt() {
    return acceptedAt;
  }

  /** When the client closed it. Empty while it is open, and if the proxy reset it first. */
  public synchronized OptionalLong closedByClientAt() {
    return closedByClientAt;
  }

  /**
   * True until the client closes it or is sent a reset. That holds for silent and dead links too,
   * with one exception: they stop reading after 64 KiB, so a client that wrote more than that into
   * one counts as open until the link is reset.
   */
  public synchronized boolean isOpen() {
    return open;
  }

  synchronized void clientClosed() {
    if (open) {
      closedByClientAt = OptionalLong.of(System.nanoTime());
      open = false;
    }
  }

  synchronized void wasReset() {
    open = false;
  }
}
