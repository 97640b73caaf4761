package dev.patience.spring;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Objects;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ReflectionUtils;

/**
 * Spring, Feign and Apache take a transport and its settings, and have no way to give them back.
 */
final class Fields {
  private static final SpringObjenesis OBJENESIS = new SpringObjenesis();

  private Fields() {}

  static <T> T get(Object owner, String name, Class<T> type) {
    return Objects.requireNonNull(find(owner, name, type), name);
  }

  static <T> @Nullable T find(Object owner, String name, Class<T> type) {
    return type.cast(ReflectionUtils.getField(field(owner, name), owner));
  }

  static void set(Object owner, String name, Object value) {
    ReflectionUtils.setField(field(owner, name), owner, value);
  }

  /** Returns a shallow copy that differs in one field, since others may be using the original. */
  @SuppressWarnings("unchecked") // The copy has the original's class.
  static <T> T copyWith(T original, String name, Object value) {
    T copy = (T) OBJENESIS.newInstance(original.getClass());
    copy(original.getClass(), original, copy);
    set(copy, name, value);
    return copy;
  }

  /** Copies what that class and its parents declare. Spring's own helper skips final fields. */
  static void copy(Class<?> type, Object from, Object to) {
    ReflectionUtils.doWithFields(
        type,
        field -> {
          ReflectionUtils.makeAccessible(field);
          field.set(to, field.get(from));
        },
        field -> !Modifier.isStatic(field.getModifiers()));
  }

  private static Field field(Object owner, String name) {
    Field field = ReflectionUtils.findField(owner.getClass(), name);
    if (field == null) {
      throw new IllegalStateException(
          "Patience does not know this version of "
              + owner.getClass()
              + ": it has no field "
              + name);
    }
    ReflectionUtils.makeAccessible(field);
    return field;
  }
}
