package dev.patience.http;

import java.util.concurrent.TimeUnit;

/** Reads the numbers in headers. It never throws, since others choose the text. */
final class Amounts {
  static final long MALFORMED = -1;

  private Amounts() {}

  /** Reads ASCII digits, with a fraction if the sender's language printed one. It saturates. */
  static long toNanos(String text, TimeUnit unit) {
    int point = text.indexOf('.');
    int wholeDigits = point < 0 ? text.length() : point;
    if (wholeDigits == 0) {
      return MALFORMED;
    }
    long whole = 0;
    long fraction = 0;
    long place = unit.toNanos(1);
    for (int i = 0; i < text.length(); i++) {
      if (i == point) {
        continue;
      }
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return MALFORMED;
      }
      if (i < wholeDigits) {
        whole = whole >= Long.MAX_VALUE / 10 ? Long.MAX_VALUE : whole * 10 + digit;
      } else {
        place /= 10;
        fraction += digit * place;
      }
    }
    return Math.min(unit.toNanos(whole), Long.MAX_VALUE - fraction) + fraction;
  }
}
