package dev.patience.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectTest {
  @ParameterizedTest
  @CsvSource({
    "select 1,READ",
    "'  (SELECT 1) ; ',READ",
    "'/* call */ -- do\n Select 1',READ",
    "insert into t values (1);,WRITE",
    "with d as (delete from t) select 1,WRITE",
    "call p(),CALL",
    "{call p()},CALL",
    "select \"a;b\" -- ;c,READ",
    "select \"a\\\";commit -- \",ANYTHING",
    "with d as (select 1) select 1,READ",
    "/* select */ commit,ANYTHING",
    "select 1; commit,ANYTHING",
    "create table t (),ANYTHING",
    "'',ANYTHING",
    ",ANYTHING"
  })
  void theFirstWordOfASingleStatementDecides(String sql, Effect effect) {
    assertThat(Effect.of(sql)).isEqualTo(effect);
  }

  @Test
  void hugeCommentsOverflowNothing() {
    assertThat(Effect.of("/*" + "x".repeat(1 << 20) + "*/select 1")).isEqualTo(Effect.READ);
    assertThat(Effect.of("/* ".repeat(1 << 18) + "select 1")).isEqualTo(Effect.ANYTHING);
  }
}
