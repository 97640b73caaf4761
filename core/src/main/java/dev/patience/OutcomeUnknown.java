package dev.patience;

/**
 * Marks a failure after which the work may or may not have happened, such as a write that got no
 * answer. No {@link Retrier} retries it, whatever its predicate says. The mark is a suppressed
 * exception, so the failure keeps its type.
 */
public final class OutcomeUnknown extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private OutcomeUnknown() {
    super("The work may or may not have happened, so it is not retried", null, false, false);
  }

  /** Marks the failure, once, and returns it. */
  public static <X extends Throwable> X mark(X failure) {
    if (!isMarked(failure)) {
      failure.addSuppressed(new OutcomeUnknown());
    }
    return failure;
  }

  /** Returns whether the failure, or anything that caused it, is marked. */
  public static boolean isMarked(Throwable failure) {
    return Causes.find(failure, OutcomeUnknown.class).isPresent();
  }
}
