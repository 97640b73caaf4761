package dev.patience;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** For adapters: how long a {@link Budgeted} can take, and which settings decide. Immutable. */
public final class WorstCase implements Budgeted {
  /** As an end it means unbounded, and as a deadline it means none. */
  static final long NEVER = Nanos.MAX;

  final Timing timing;
  final String arithmetic;
  final List<Setting> settings = new ArrayList<>();
  final List<String> notes = new ArrayList<>();
  final boolean unknown;

  /** Takes over the settings and notes of its parts, and is unknown if any of them is. */
  WorstCase(Timing timing, String arithmetic, List<WorstCase> parts, Setting... own) {
    this(timing, arithmetic, parts.stream().anyMatch(part -> part.unknown));
    settings.addAll(List.of(own));
    for (WorstCase part : parts) {
      settings.addAll(part.settings);
      notes.addAll(part.notes);
    }
  }

  private WorstCase(Timing timing, String arithmetic, boolean unknown) {
    this.timing = timing;
    this.arithmetic = arithmetic;
    this.unknown = unknown;
  }

  /**
   * Returns a step that ends at a timeout, which is typed in seconds or milliseconds. Zero or less
   * means that it is not set.
   */
  public static WorstCase timeout(String setting, long amount, TimeUnit unit) {
    return of(Setting.ofNumber(setting, amount, unit));
  }

  /** Returns a step that no timeout ends. */
  public static WorstCase unbounded(String what) {
    return new WorstCase(Timing.ENDLESS, Text.oneLine(what) + " (unbounded)", false);
  }

  /** Returns a step whose settings cannot be read. It never fits, even under a deadline. */
  public static WorstCase unknown(String what) {
    return new WorstCase(Timing.ENDLESS, Text.oneLine(what) + " (unknown)", true);
  }

  /** Returns this step, where a deadline stops it. */
  public WorstCase endingAtDeadline() {
    return new WorstCase(
        (start, deadline, changes) ->
            Math.max(start, Math.min(deadline, timing.end(start, deadline, changes))),
        arithmetic,
        List.of(this));
  }

  /** Returns this step, where the retrier's total limit is a deadline for all of it. */
  public WorstCase underTotalLimitOf(Retrier retrier) {
    Setting limit = Attempts.totalLimitOf(retrier);
    return new WorstCase(
        timing.cappedBy(limit), arithmetic + ", with " + limit, List.of(this), limit);
  }

  /** Returns this step with a line for the audit's table. It must hold no secret. */
  public WorstCase noting(String note) {
    WorstCase noted = new WorstCase(timing, arithmetic, List.of(this));
    noted.notes.add(Text.oneLine(note));
    return noted;
  }

  @Override
  public WorstCase worstCase() {
    return this;
  }

  static WorstCase of(Setting timeout) {
    return new WorstCase(
        (start, deadline, changes) -> Nanos.sum(start, timeout.valueWith(changes)),
        timeout.toString(),
        List.of(),
        timeout);
  }

  static WorstCase sum(List<WorstCase> steps) {
    return new WorstCase(
        (start, deadline, changes) -> {
          long end = start;
          for (WorstCase step : steps) {
            end = step.timing.end(end, deadline, changes);
          }
          return end;
        },
        steps.stream().map(step -> step.arithmetic).collect(Collectors.joining(" + ")),
        steps);
  }

  /** Returns the longest that it takes, if it starts when the request arrives. */
  long under(long deadline, Map<String, Long> changes) {
    return timing.end(0, deadline, changes);
  }

  /** Times are nanoseconds since the request arrived. */
  interface Timing {
    Timing ENDLESS = (start, deadline, changes) -> NEVER;

    /** Returns the latest end of a step that starts at or before {@code start}. */
    long end(long start, long deadline, Map<String, Long> changes);

    /** Returns this step, where the timeout is a deadline that counts from its start. */
    default Timing cappedBy(Setting timeout) {
      return (start, deadline, changes) ->
          end(start, Math.min(deadline, Nanos.sum(start, timeout.valueWith(changes))), changes);
    }
  }
}
