package dev.patience.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.demo.Bar.End;
import dev.patience.rig.Database;
import dev.patience.rig.H2;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Help.Ansi;

class DemoTest {
  private final Database database = H2.shared();
  private final StringWriter output = new StringWriter();

  @Test
  void helpExplainsEveryOptionAndScene() {
    assertThat(run("--help")).isZero();
    assertThat(output.toString()).contains("--jdbc-url", "--full-scale", "--scene");
    for (Scene scene : Scene.values()) {
      assertThat(output.toString()).containsIgnoringCase("  " + scene + "  ");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--jdbc-ulr=jdbc:h2:x;PASSWORD=s3cret, Unknown option --jdbc-ulr",
    "jdbc:h2:x;PASSWORD=s3cret, goes after --jdbc-url",
    "--scene=s3cret, INCIDENT",
    "--full-scale=s3cret, --full-scale",
    "--scene --jdbc-url=s3cret, --scene"
  })
  void aMistypedArgumentIsNamedButNotQuoted(String arguments, String cause) {
    assertThat(run(arguments.split(" "))).isEqualTo(2);
    assertThat(output.toString()).contains(cause).doesNotContain("s3cret");
  }

  @Test
  void aRefusedLoginIsExplainedWithoutThePassword() {
    assertThat(run("--jdbc-url", urlWith("s3cret"))).isEqualTo(2);
    assertThat(output.toString()).contains("Wrong user name or password").doesNotContain("s3cret");
  }

  @Test
  void theChosenSceneRunsAloneOnTheUsersDatabaseInPlainText() {
    assertThat(run("--scene", "Faults", "--jdbc-url", urlWith(database.password()))).isZero();
    assertThat(output.toString())
        .containsPattern("A silent outage +fails in \\d")
        .containsPattern("reset for 150 ms +ok in \\d")
        .containsPattern("Wrong password +embedded H2 only")
        .doesNotContain("Old policy", database.password());
    assertThat(output.toString().lines()).allMatch(line -> line.matches("[ -~]{0,96}"));
  }

  @Test
  void afterABlipTheOldPolicySucceedsForNobodyAndPatienceInTime() throws Exception {
    Target target = Target.embedded(database);
    Replay.warmUp(target);
    try (Replay old = Replay.old(target, Scale.TENTH, Scale.TENTH.blip);
        Replay patient = Replay.patient(target, Scale.TENTH, Scale.TENTH.blip)) {
      assertThat(old.bars())
          .extracting(bar -> bar.note.replaceFirst(",? (at |from )?\\d.*", ""))
          .startsWith("gave up", "had the data", "silent", "got through");
      assertThat(old.lateAttempts()).isPositive();
      assertThat(patient.bars()).extracting(bar -> bar.end).startsWith(End.SUCCESS, End.SUCCESS);
    }
  }

  private String urlWith(String password) {
    return database.url(database.port()) + ";USER=" + database.user() + ";PASSWORD=" + password;
  }

  private int run(String... arguments) {
    PrintWriter out = new PrintWriter(output, true);
    return Demo.run(out, out, Ansi.OFF, arguments);
  }

  @Test
  void plainRetriesMultiplyAndOutliveTheCallerWherePatienceDoesNeither() {
    assertThat(run("--scene", "chains")).isZero();
    assertThat(output.toString())
        .containsPattern("Plain retries +4 +16 +64")
        .containsPattern("Patience +1 +1 +4")
        .containsPattern(
            "(?s)Plain retries.*stock +=+\\|#+x +16 requests.*Patience.*stock[ =|#x]+[1-4] request");
    assertThat(output.toString().lines()).allMatch(line -> line.matches("[ -~]{0,96}"));
  }

  @Test
  void theFirstVisitorIsServedWithoutAndWithKeepWarm() {
    assertThat(run("--scene", "warm")).isZero();
    assertThat(output.toString())
        .containsPattern("never been used +ok in \\S+ s +ok in \\d")
        .containsPattern("died silently +ok in \\S+ s +ok in \\d");
    assertThat(output.toString().lines()).allMatch(line -> line.matches("[ -~]{0,96}"));
  }
}
