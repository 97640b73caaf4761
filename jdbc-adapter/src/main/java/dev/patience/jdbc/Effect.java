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
  /** A procedure, which may take several steps and commit between them. */
  CALL,
  /** Such as a script or DDL. */
  ANYTHING;

  private static final Pattern FIRST_WORD =
      Pattern.compile("(?s)(?:[\\s(]++|--[^\\n]*+|/\\*.*?\\*/){0,100}+(\\w++|\\{)");
  private static final Pattern SECOND_STATEMENT = Pattern.compile(";\\s*+[^\\s;]");

  private static final Pattern QUOTED =
      Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|/\\*.*?(?:\\*/|\\z)");
  /** Databases differ in where these make a quotation end. */
  private static final Pattern UNSURE_QUOTING = Pattern.compile("[\\\\$#`]");

  private static final Pattern WRITING = Pattern.compile("(?i)\\b(insert|update|delete|merge)\\b");

  private static final Pattern UNDOING =
      Pattern.compile(
          "(?i)\\b(rollback|set_config|pg_advisory_unlock\\w*|release_(all_)?locks?|sp_releaseapplock)\\b");

  private static final Pattern COMMITTING = Pattern.compile("(?i)(^|;)\\s*+commit\\b|^\\s*+end\\b");

  /** The caller is late already, so longer text is not searched. */
  private static final int LONGEST_SEARCHED = 100_000;

  boolean isSingleStep() {
    return this != CALL && this != ANYTHING;
  }

  static Effect of(@Nullable String sql) {
    if (sql == null) {
      return ANYTHING;
    }
    Matcher first = FIRST_WORD.matcher(sql);
    if (!first.lookingAt() || (sql.indexOf(';') >= 0 && mayHold(SECOND_STATEMENT, sql))) {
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
      case "rollback":
        return WRITE;
      case "with":
        return mayHold(WRITING, sql) ? WRITE : READ;
      case "{":
      case "call":
      case "do":
      case "exec":
      case "execute":
        return CALL;
      default:
        return ANYTHING;
    }
  }

  /** Returns whether this may undo what earlier SQL did to the session, as a role or a lock. */
  static boolean mayRestoreSession(String sql) {
    return of(sql) == ANYTHING || mayHold(UNDOING, sql);
  }

  static boolean spellsOutCommit(@Nullable String sql) {
    return sql != null && mayHold(COMMITTING, sql);
  }

  private static boolean mayHold(Pattern pattern, String sql) {
    if (sql.length() > LONGEST_SEARCHED) {
      return true;
    }
    String code = UNSURE_QUOTING.matcher(sql).find() ? sql : QUOTED.matcher(sql).replaceAll(" ");
    return pattern.matcher(code).find();
  }
}
