package dev.patience.http;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * State for each host, of bounded size. Hosts that stay in use keep theirs, and finding it takes no
 * lock: when the recent generation is full, it becomes the older one.
 */
final class HostMap<V> {
  static final int GENERATION = 1024;

  private final Function<String, V> create;
  private volatile Map<String, V> recent = new ConcurrentHashMap<>();
  private Map<String, V> older = Map.of();

  HostMap(Function<String, V> create) {
    this.create = create;
  }

  V get(String host) {
    V known = recent.get(host);
    return known != null ? known : admit(host);
  }

  synchronized int size() {
    return recent.size() + older.size();
  }

  private synchronized V admit(String host) {
    V value = recent.getOrDefault(host, older.get(host));
    if (value == null) {
      value = create.apply(host);
    }
    if (recent.size() >= GENERATION) {
      older = recent;
      recent = new ConcurrentHashMap<>();
    }
    recent.put(host, value);
    return value;
  }
}
