package dev.patience.jdbc;

import java.lang.reflect.Field;
import java.sql.SQLException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Reads what a driver gives no other way to reach, such as its socket. */
final class PrivateFields {
  private PrivateFields() {}

  static @Nullable Object read(Object owner, Class<?> declaring, String name) throws SQLException {
    try {
      Field field = declaring.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException failure) {
      throw SqlErrors.rethrown(failure);
    }
  }
}
