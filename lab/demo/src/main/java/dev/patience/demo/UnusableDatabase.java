package dev.patience.demo;

/** The user's database cannot be used. The message says why, and holds no password. */
final class UnusableDatabase extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UnusableDatabase(String why) {
    super(why);
  }
}
