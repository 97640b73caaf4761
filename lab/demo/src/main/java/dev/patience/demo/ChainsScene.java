package dev.patience.demo;

import static dev.patience.demo.Terminal.pad;
import static dev.patience.demo.Terminal.setting;

import dev.patience.demo.Chain.Policy;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Three services in a row, whose last hangs or refuses: with plain retries, and with Patience. */
final class ChainsScene {
  private static final int COLUMN = 14;

  /** Keeps the chains' first moments apart, so that none slows another. */
  private static final Duration HEAD_START = Duration.ofMillis(200);

  private final Terminal terminal;

  ChainsScene(Stage stage) {
    terminal = stage.terminal;
  }

  void play() throws Exception {
    terminal.heading("Three services in a row: caller -> gateway -> orders -> stock");
    terminal.line("  Plain retries: " + Chain.ATTEMPTS + " resilience4j attempts at each hop.");
    terminal.line(
        "  Patience:      DeadlineHttpFilter and DeadlineHttpClient, with their defaults.");
    Chain.warmUp();
    Future<List<Bar>> plainHang = start(() -> Chain.hang(Policy.PLAIN));
    Future<List<Bar>> patientHang = start(() -> Chain.hang(Policy.PATIENCE));
    Future<List<Integer>> patientCounts = start(() -> Chain.refuse(Policy.PATIENCE));
    // The only busy chain waits until the one that is timed closely has ended.
    List<Bar> patient = patientHang.get();
    List<Integer> plainCounts = Chain.refuse(Policy.PLAIN);

    printHang(plainHang.get(), patient);
    terminal.heading("Stock answers 503: the requests that one call makes");
    printRow("", List.of("gateway", "orders", "stock"));
    printRow("Plain retries", plainCounts);
    printRow("Patience", patientCounts.get());
  }

  private static <T> Future<T> start(Callable<T> chain) throws InterruptedException {
    Future<T> result = Stage.inBackground(chain);
    Thread.sleep(HEAD_START.toMillis());
    return result;
  }

  private void printHang(List<Bar> plain, List<Bar> patient) {
    terminal.heading(
        "Stock hangs: the caller waits "
            + setting(Chain.CALLER_WAITS)
            + ", and a plain service's attempt times out after "
            + setting(Chain.PLAIN_TIMEOUT));
    terminal.line("  " + Chart.LEGEND);
    Duration span =
        Stream.concat(plain.stream(), patient.stream())
            .map(bar -> bar.to)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    Chart chart = new Chart(terminal, span);
    chart.draw("Plain retries", plain, plain.get(0).to);
    chart.draw("Patience", patient, patient.get(0).to);
  }

  private void printRow(String label, List<?> cells) {
    StringBuilder row = new StringBuilder(pad("  " + label, COLUMN + 4));
    cells.forEach(cell -> row.append(pad(cell.toString(), COLUMN)));
    terminal.line(row.toString());
  }
}
