package dev.patience.spring;

import dev.patience.Budgeted;
import dev.patience.WorstCase;
import dev.patience.http.ClientPolicy;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.SingletonBeanRegistry;

/** What the clients of one application share, and the record of which are bounded. */
final class Transports implements AutoCloseable {
  final ClientPolicy policy;
  private final SingletonBeanRegistry beans;
  private final AtomicBoolean inUse = new AtomicBoolean();
  private final Set<String> unbounded = new ConcurrentSkipListSet<>();
  private @Nullable StandInClient standIn;
  private boolean closed;

  Transports(ClientPolicy policy, SingletonBeanRegistry beans) {
    this.policy = policy;
    this.beans = beans;
  }

  synchronized StandInClient standIn() {
    if (standIn == null) {
      standIn = new StandInClient(policy);
      if (closed) {
        standIn.stopPooling();
      }
    }
    return standIn;
  }

  /** Gives the audit its row. An application that builds no client has none. */
  void noteClient() {
    if (inUse.compareAndSet(false, true)) {
      Budgeted clients = this::worstCase;
      beans.registerSingleton("patienceHttpClients", clients);
    }
  }

  void cannotBound(String what, String remedy) {
    if (unbounded.add(what)) {
      LoggerFactory.getLogger(Transports.class)
          .warn("Patience cannot bound {}, so it leaves it as it is. {}.", what, remedy);
    }
  }

  private WorstCase worstCase() {
    return unbounded.isEmpty()
        ? WorstCase.unbounded("attempts and the response's body").endingAtDeadline()
        : WorstCase.unknown(String.join(", ", unbounded));
  }

  /** A client may outlive the context, as in a shutdown hook. */
  @Override
  public synchronized void close() {
    closed = true;
    if (standIn != null) {
      standIn.stopPooling();
    }
  }
}
