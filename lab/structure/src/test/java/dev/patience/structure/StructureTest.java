package dev.patience.structure;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.properties.HasModifiers.Predicates.modifier;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StructureTest {
  private static final JavaClasses PATIENCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.patience");

  private static final String STARTER = "dev.patience.spring..";

  /** What every user has. */
  private static final DescribedPredicate<JavaClass> REQUIRED =
      resideInAnyPackage(
          "", // Arrays of primitives.
          "dev.patience..",
          "java..",
          "javax.naming..",
          "javax.net..",
          "javax.sql..",
          "io.github.resilience4j..",
          "io.vavr..",
          "org.checkerframework..",
          "org.slf4j..");

  /** What a user may lack, and a pattern for the names of the classes that may use it. */
  enum OptionalLibrary {
    MICROMETER(in("micrometer"), "io.micrometer.."),
    HIKARI(namedFor("Hikari"), "com.zaxxer.hikari.."),
    DBCP(namedFor("Dbcp"), "org.apache.commons.dbcp2..", "org.apache.commons.pool2.."),
    TOMCAT_POOL(namedFor("Tomcat"), "org.apache.tomcat.jdbc.."),
    POSTGRES(namedFor("Postgres"), "org.postgresql.."),
    MARIADB(namedFor("MariaDb"), "org.mariadb.."),
    MYSQL(namedFor("MySql"), "com.mysql.."),
    SQL_SERVER(namedFor("SqlServer"), "com.microsoft.sqlserver.."),
    H2(namedFor("H2"), "org.h2.."),
    JDK_HTTP(in("http.jdk"), "java.net.http..", "com.sun.net.httpserver.."),
    OKHTTP(in("http.okhttp"), "okhttp3..", "okio.."),
    APACHE_4(in("http.apache4"), "org.apache.http.."),
    APACHE_5(in("http.apache5"), "org.apache.hc.."),
    SERVLET(in("http.servlet"), "javax.servlet.."),
    WEB_CLIENT(
        in("http.webclient"),
        "org.springframework..",
        "org.reactivestreams..",
        "reactor..",
        "io.netty..");

    final String users;
    final String[] packages;

    OptionalLibrary(String users, String... packages) {
      this.users = users;
      this.packages = packages;
    }

    private static String in(String subpackage) {
      return "dev.patience." + subpackage + "\\..*";
    }

    /** A file or a subpackage. A class nested in another file does not count. */
    private static String namedFor(String library) {
      return "dev.patience.jdbc\\.[^$]*(?i:" + library + ").*";
    }
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(PATIENCE);
  }

  @Test
  void adaptersUseOnlyThePublicApiOfCore() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.patience")
        .should()
        .dependOnClassesThat(resideInAPackage("dev.patience").and(not(modifier(PUBLIC))))
        .check(PATIENCE);
  }

  /** An adapter's class in core's package would get past the compiler, and the rule above. */
  @Test
  void onlyCoreHasClassesInItsPackage() {
    noClasses()
        .that(
            DescribedPredicate.describe(
                "come from an adapter or the starter",
                (JavaClass type) ->
                    type.getSource()
                        .get()
                        .getUri()
                        .toString()
                        .matches(".*/(\\w+-adapter|spring-boot-starter)/target/.*")))
        .should()
        .resideInAPackage("dev.patience")
        .check(PATIENCE);
  }

  /** The starter wires every library, and Boot's conditions decide which of its classes load. */
  @ParameterizedTest
  @EnumSource
  void anOptionalLibraryIsUsedOnlyByTheCodeNamedForIt(OptionalLibrary library) {
    noClasses()
        .that()
        .resideOutsideOfPackage(STARTER)
        .and()
        .haveNameNotMatching(library.users)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(library.packages)
        .check(PATIENCE);
  }

  @Test
  void everyLibraryInUseIsListedHere() {
    String[] optional =
        Stream.of(OptionalLibrary.values())
            .flatMap(library -> Stream.of(library.packages))
            .toArray(String[]::new);

    classes()
        .that()
        .resideOutsideOfPackage(STARTER)
        .should()
        .onlyDependOnClassesThat(REQUIRED.or(resideInAnyPackage(optional)))
        .check(PATIENCE);
  }
}
