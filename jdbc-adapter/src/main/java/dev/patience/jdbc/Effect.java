package dev.patience.jdbc;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** What a statement can do to stored data, judged by its first word. In doubt, anything. */
enum Effect {
  /** The driver's own statement, such as for metadata or a savepoint. */
  NONE,
  /** It returns rows, though it may call a function that writes. */
  READ,
  /** It happens wholly or not at all, and leaves committing to its transaction. */
  WRITE,
  /** It may commit, or commit in part: a procedure, a script, DDL. */
  ANYTHING;

  private static final Pattern FIRST_WORD =
      Pattern.compile("(?s)(?:[\\s(]++|--[^\\n]*+|/\\*.*?\\*/){0,100}+(\\w++)");
  private static final Pattern SECOND_STATEMENT = Pattern.compile(";\\s*+[^\\s;]");

  static Effect of(@Nullable String sql) {
    Matcher first = FIRST_WORD.matcher(sql == null ? "" : sql);
    if (!first.lookingAt() || SECOND_STATEMENT.matcher(sql).find()) {
      return ANYTHING;
    }
    switch (first.group(1).toLowerCase(Locale.ROOT)) {
      case "select":
      case "values":
      case "table":
      case "show":
        return READ;
      case "insert":
      case "update":
      case "delete":
      case "merge":
      case "replace":
      case "with":
      case "rollback":
        return WRITE;
      default:
        return ANYTHING;
    }
  }
}
