package dev.patience.demo;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.demo.Bar.End;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Help.Ansi;

class ChartTest {
  @Test
  void workAfterTheCallerLeftIsDrawnDifferently() {
    assertThat(draw(Ansi.OFF, 0, 4900))
        .contains("=".repeat(21) + "|" + "#".repeat(27) + "x")
        .containsPattern("0s {8}1s {8}2s {8}3s {8}4s");
  }

  @Test
  void aMomentCloseToTheMarkStaysOnItsOwnSide() {
    assertThat(draw(Ansi.OFF, 2000, 2000)).contains(" x| ");
    assertThat(draw(Ansi.OFF, 2001, 2001)).contains(" |x ");
  }

  @Test
  void colourAddsNothingButColour() {
    String plain = draw(Ansi.OFF, 0, 4900);
    String coloured = draw(Ansi.ON, 0, 4900);
    assertThat(coloured).isNotEqualTo(plain);
    assertThat(coloured.replaceAll("\\e\\[\\d+m", "")).isEqualTo(plain);
  }

  private static String draw(Ansi ansi, long fromMillis, long toMillis) {
    StringWriter out = new StringWriter();
    Bar bar = new Bar("work", ofMillis(fromMillis), ofMillis(toMillis), End.FAILURE, "note");
    new Chart(new Terminal(new PrintWriter(out), ansi), ofMillis(4900))
        .draw("Policy", List.of(bar), ofMillis(2000));
    return out.toString();
  }
}
