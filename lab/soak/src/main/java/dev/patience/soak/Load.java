package dev.patience.soak;

import java.util.Random;

/** One pool or client, which lives through the whole run, and the calls made on it. */
interface Load {
  Tally tally();

  /** How many threads call at once. */
  int callers();

  /** Makes one random call. It throws only what no caller should see. */
  void call(Calls calls, Random random) throws Exception;

  /**
   * Compares what callers were told with what the server got, and starts new books: one set for a
   * long run would fill the heap.
   */
  void audit(Findings findings) throws Exception;

  /** Throws unless it works and has lent nothing out. Leaves it with a fixed number of sockets. */
  void checkAtRest() throws Exception;
}
