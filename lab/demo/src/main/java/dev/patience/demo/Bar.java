package dev.patience.demo;

import java.time.Duration;

/** One row of a {@link Chart}. Times count from the browser's request. */
final class Bar {
  /** How the work ended, and the bar's last character. */
  enum End {
    SUCCESS('o'),
    FAILURE('x'),
    STILL_OPEN('>');

    final char symbol;

    End(char symbol) {
      this.symbol = symbol;
    }
  }

  final String label;
  final Duration from;
  final Duration to;
  final End end;
  final String note;

  Bar(String label, Duration from, Duration to, End end, String note) {
    this.label = label;
    this.from = from;
    this.to = to;
    this.end = end;
    this.note = note;
  }
}
