package dev.patience.http;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Reads {@code Retry-After}: seconds, or a date in any of HTTP's three forms. */
final class RetryAfter {
  private static final int LONGEST_DATE = 64;
  private static final String LEAP_SECOND = "23:59:60";
  private static final Pattern GAPS = Pattern.compile("[\\s,-]+");
  /** The weekday says nothing new, and the zone can only be GMT. */
  private static final Pattern TRIMMINGS =
      Pattern.compile("(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]* | (GMT|UTC|\\+0000)$");

  private static final List<DateTimeFormatter> FORMS =
      List.of(
          form("d MMM uuuu HH:mm:ss").toFormatter(Locale.US),
          form("MMM d HH:mm:ss uuuu").toFormatter(Locale.US),
          form("d MMM ")
              // Two digits mean a year that is at most 50 ahead.
              .appendValueReduced(ChronoField.YEAR, 2, 2, Year.now(ZoneOffset.UTC).getValue() - 49)
              .appendPattern(" HH:mm:ss")
              .toFormatter(Locale.US));

  private RetryAfter() {}

  /**
   * Returns the wait: zero if the value is malformed, negative or past.
   *
   * @param serverDate the response's {@code Date}, which cancels out a difference between clocks
   */
  static Duration parse(String value, @Nullable String serverDate, Instant now) {
    long nanos = Amounts.toNanos(value.strip(), TimeUnit.SECONDS);
    if (nanos != Amounts.MALFORMED) {
      return Duration.ofNanos(nanos);
    }
    Instant from = Optional.ofNullable(serverDate).flatMap(RetryAfter::date).orElse(now);
    return date(value)
        .filter(from::isBefore)
        .map(until -> Duration.between(from, until))
        .orElse(Duration.ZERO);
  }

  private static Optional<Instant> date(String text) {
    if (text.length() > LONGEST_DATE) {
      return Optional.empty();
    }
    String bare = TRIMMINGS.matcher(GAPS.matcher(text.strip()).replaceAll(" ")).replaceAll("");
    int leap = bare.contains(LEAP_SECOND) ? 1 : 0;
    String usual = bare.replace(LEAP_SECOND, "23:59:59");
    for (DateTimeFormatter form : FORMS) {
      try {
        return Optional.of(
            LocalDateTime.parse(usual, form).toInstant(ZoneOffset.UTC).plusSeconds(leap));
      } catch (DateTimeException notThisForm) {
        // The next one may fit.
      }
    }
    return Optional.empty();
  }

  private static DateTimeFormatterBuilder form(String pattern) {
    return new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
  }
}
