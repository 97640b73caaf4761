package dev.patience.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class SoakTest {
  @Test
  void aShortStormLeavesNothingBehind() {
    StringWriter report = new StringWriter();

    int status = SoakCommand.run(new PrintWriter(report), "--duration", "8s", "--seed", "7");

    // The rig's way to skip a test where a server is not installed.
    assumeFalse(report.toString().contains("TestAbortedException"), report::toString);
    assertThat(status).as("%s", report).isZero();
    assertThat(report.toString())
        .contains("Faults for PostgreSQL: {RESTART=", "Faults for MariaDB: {RESTART=", "PASSED");
  }
}
