package dev.patience.jdbc;

/** Lets other threads interrupt this one until it is closed, and then takes the interrupt back. */
final class Interrupter implements AutoCloseable {
  private final Thread thread = Thread.currentThread();
  private boolean closed;
  private boolean flagIsOurs;

  synchronized void interrupt() {
    if (!closed && !flagIsOurs && !thread.isInterrupted()) {
      flagIsOurs = true;
      thread.interrupt();
    }
  }

  @Override
  public synchronized void close() {
    if (!closed && flagIsOurs) {
      Thread.interrupted();
    }
    closed = true;
  }
}
