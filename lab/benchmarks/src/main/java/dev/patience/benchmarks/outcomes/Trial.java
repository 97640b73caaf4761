package dev.patience.benchmarks.outcomes;

import java.util.Collection;
import java.util.List;

/** One seed's load, on servers or a pool of its own. Read the figures after it has settled. */
interface Trial extends AutoCloseable {
  /** Returns when every call has. */
  void run() throws Exception;

  List<Caller> callers();

  /** Returns the callers that the fault could meet. */
  List<Caller> callersInFault();

  /** Returns the attempts that reached the faulty dependency, for each call. */
  double attemptsPerCall();

  long attemptsAfterCallerLeft();

  /** Returns the threads that still work for callers, of this or a trial beside it. */
  Collection<Thread> busyThreads();

  /** Returns the sockets that are still open for callers. */
  int busySockets();

  @Override
  void close();
}
