package dev.patience.spring;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.boot.convert.DurationStyle;

/**
 * Reads durations as people type them. They are bound as text, since Boot's own conversion refuses
 * a stray space, and takes {@code 30} for 30 ms. Empty text means unset.
 */
final class Durations {
  private static final Pattern SPACE_BEFORE_UNIT = Pattern.compile("(?<=\\d)\\h+(?=[A-Z]+$)");
  private static final Pattern BARE_NUMBER = Pattern.compile("[+-]?[\\d.]+");

  private Durations() {}

  /** For setters. Returns the text, or refuses it in the property's name. */
  static String checked(String property, String text) {
    String checked = checkedOrZero(property, text);
    if (of(checked).filter(Duration::isZero).isPresent()) {
      throw new IllegalArgumentException(property + " must be longer than zero, or be left out");
    }
    return checked;
  }

  static String checkedOrZero(String property, String text) {
    try {
      of(text);
    } catch (IllegalArgumentException wrong) {
      throw new IllegalArgumentException(property + ": " + wrong.getMessage());
    }
    return text.strip();
  }

  static Optional<Duration> of(String text) {
    String clean = SPACE_BEFORE_UNIT.matcher(text.strip().toUpperCase(Locale.ROOT)).replaceAll("");
    if (clean.isEmpty()) {
      return Optional.empty();
    }
    if (!clean.equals("0") && BARE_NUMBER.matcher(clean).matches()) {
      throw new IllegalArgumentException("'" + clean + "' needs a unit, as in 30s or 500ms");
    }
    Duration duration;
    try {
      duration = DurationStyle.detectAndParse(clean);
    } catch (IllegalArgumentException unreadable) {
      throw new IllegalArgumentException(
          "'" + text.strip() + "' is not a duration such as 30s, 1500ms, 2m or PT1.5S");
    }
    if (duration.isNegative()) {
      throw new IllegalArgumentException("must not be negative");
    }
    return Optional.of(duration);
  }
}
