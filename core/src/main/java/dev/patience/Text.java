package dev.patience;

import java.util.Objects;
import java.util.regex.Pattern;

/** Makes names and origins, which may come from a request, fit for one line of a log. */
final class Text {
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
  private static final int MAX_LENGTH = 200;

  private Text() {}

  static String oneLine(String text) {
    String cut = text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text;
    return UNPRINTABLE.matcher(cut).replaceAll(" ");
  }

  static String checkedName(String name) {
    if (Objects.requireNonNull(name, "name").isBlank()) {
      throw new IllegalArgumentException("name must not be blank");
    }
    return name;
  }
}
