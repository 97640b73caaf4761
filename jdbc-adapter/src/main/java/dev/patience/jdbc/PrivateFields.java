package dev.patience.jdbc;

import java.lang.reflect.Field;
import java.sql.SQLException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Reaches what a driver gives no other way to, such as its socket. */
final class PrivateFields {
  private PrivateFields() {}

  static @Nullable Object read(Object owner, Class<?> declaring, String name) throws SQLException {
    try {
      return open(declaring, name).get(owner);
    } catch (ReflectiveOperationException failure) {
      throw SqlErrors.rethrown(failure);
    }
  }

  static void write(Object owner, Class<?> declaring, String name, Object value)
      throws SQLException {
    try {
      open(declaring, name).set(owner, value);
    } catch (ReflectiveOperationException failure) {
      throw SqlErrors.rethrown(failure);
    }
  }

  static Field open(Class<?> declaring, String name) throws NoSuchFieldException {
    Field field = declaring.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
