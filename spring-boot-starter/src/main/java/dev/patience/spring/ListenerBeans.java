package dev.patience.spring;

import dev.patience.Listener;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.util.ReflectionUtils;

/**
 * Joins every {@link Listener} bean, the metrics included, into one.
 *
 * <p>A listener may itself need the DataSource or client that it listens to. So none is made early:
 * events wait until all singletons exist.
 */
final class ListenerBeans implements SmartInitializingSingleton {
  private static final int MOST_WAITING = 1000;

  private final ListableBeanFactory beans;
  private final Listener combined;
  private final List<Consumer<Listener>> waiting = new ArrayList<>();
  private volatile @Nullable Listener ready;

  ListenerBeans(ListableBeanFactory beans) {
    this.beans = beans;
    // With nobody listening, the adapters skip their events altogether.
    boolean none = beans.getBeanNamesForType(Listener.class, true, false).length == 0;
    this.combined = none ? Listener.all() : relay();
  }

  /** Returns the listener to give to a builder. It is safe to ask for at any time. */
  Listener combined() {
    return combined;
  }

  @Override
  public void afterSingletonsInstantiated() {
    Listener all =
        Listener.all(
            beans.getBeanProvider(Listener.class).orderedStream().toArray(Listener[]::new));
    synchronized (waiting) {
      waiting.forEach(event -> event.accept(all));
      waiting.clear();
      ready = all;
    }
  }

  private Listener relay() {
    return (Listener)
        Proxy.newProxyInstance(
            Listener.class.getClassLoader(), new Class<?>[] {Listener.class}, this::forward);
  }

  private @Nullable Object forward(Object proxy, Method method, Object[] arguments) {
    if (ReflectionUtils.isEqualsMethod(method)) {
      return proxy == arguments[0];
    }
    if (ReflectionUtils.isObjectMethod(method)) {
      return ReflectionUtils.invokeMethod(method, this);
    }
    tell(listener -> ReflectionUtils.invokeMethod(method, listener, arguments));
    return null;
  }

  private void tell(Consumer<Listener> event) {
    Listener all = ready;
    if (all == null) {
      synchronized (waiting) {
        all = ready;
        if (all == null) {
          if (waiting.size() < MOST_WAITING) {
            waiting.add(event);
          }
          return;
        }
      }
    }
    event.accept(all);
  }
}
