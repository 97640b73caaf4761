package dev.patience;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Searches a failure's causes and suppressed exceptions, which may form a cycle. */
final class Causes {
  private Causes() {}

  /** Returns the failure and its causes, outermost first. */
  static List<Throwable> chain(Throwable failure) {
    return chain(failure, identitySet());
  }

  /** Returns the nearest exception of that type: a cause, or suppressed at any depth. */
  static <X extends Throwable> Optional<X> find(Throwable failure, Class<X> type) {
    Set<Throwable> seen = identitySet();
    List<Throwable> queue = chain(failure, seen);
    for (int i = 0; i < queue.size(); i++) {
      if (type.isInstance(queue.get(i))) {
        return Optional.of(type.cast(queue.get(i)));
      }
      for (Throwable suppressed : queue.get(i).getSuppressed()) {
        queue.addAll(chain(suppressed, seen));
      }
    }
    return Optional.empty();
  }

  private static List<Throwable> chain(Throwable failure, Set<Throwable> seen) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable link = failure; link != null && seen.add(link); link = link.getCause()) {
      chain.add(link);
    }
    return chain;
  }

  private static Set<Throwable> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }
}
