import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Writes the forwarding methods of JDBC's wide interfaces. The build runs it as a script.
 *
 * <p>Each class that it writes completes an abstract one from the source, whose constructor calls
 * the wrapped object {@code target}. A method that the source declares is left to it, with all its
 * overloads. Any other follows the first rule that matches its name and return type, as in {@code
 * "executeQuery:ResultSet"}, or else is forwarded as it is. In a rule, CALL stands for the
 * forwarded call and SQL for the statement's text.
 */
final class Forwarders {

  private final Class<?> type;
  private final String base;

  private final List<String[]> rules = new ArrayList<>();

  private Forwarders(Class<?> type, String base) {
    this.type = type;
    this.base = base;
  }

  public static void main(String[] args) throws IOException {
    Path source = Path.of(args[0], "dev", "patience", "jdbc");
    Path output = Files.createDirectories(Path.of(args[1], "dev", "patience", "jdbc"));

    new Forwarders(Connection.class, "BoundedConnection")
        .rule("createStatement:.*", "new StatementProxy(this, CALL, null)")
        .rule(
            "prepareStatement:.*", "new PreparedStatementProxy(this, loan.prepare(() -> CALL), a0)")
        .rule("prepareCall:.*", "new CallableStatementProxy(this, loan.prepare(() -> CALL), a0)")
        .rule("setSavepoint:.*", "savepoint(() -> CALL)")
        .rule("(clearWarnings|getAutoCommit|.etNetworkTimeout):.*", "CALL")
        .rule("setClientInfo:.*", "setInfo(() -> CALL)")
        .rule("(set|release).*:void", "change(() -> CALL)")
        .rule("(get|isReadOnly|createArrayOf).*", "loan.errand(() -> CALL)")
        .write("ConnectionProxy", source, output);

    for (Class<?> type :
        List.of(Statement.class, PreparedStatement.class, CallableStatement.class)) {
      new Forwarders(type, "BoundedStatement")
          .rule("execute.*Batch:.*", "batch(() -> CALL)")
          .rule("executeQuery:.*", "rows(run(SQL, () -> CALL))")
          .rule("execute.*", "run(SQL, () -> CALL)")
          .rule("getResultSet:.*", "rows(CALL)")
          .rule("getMoreResults:.*", "nextResult(() -> CALL)")
          .rule("getWarnings:.*", "loan.followUp(() -> CALL)")
          .rule("get(Parameter)?MetaData:.*", "loan.errand(() -> CALL)")
          .write(type.getSimpleName() + "Proxy", source, output);
    }

    new Forwarders(ResultSet.class, "BoundedResultSet")
        .rule("(absolute|relative|previous|first|last|isLast):.*", "move(() -> CALL)")
        .rule("(beforeFirst|afterLast):.*", "jump(() -> CALL)")
        .rule("(insert|update|delete|refresh)Row:.*", "write(() -> CALL)")
        .write("ResultSetProxy", source, output);

    new Forwarders(DatabaseMetaData.class, "BoundedMetaData")
        .rule(".*:ResultSet", "query(() -> CALL)")
        .rule("getDriverM..orVersion:.*", "CALL")
        .rule(".*", "connection.loan.errand(() -> CALL)")
        .write("DatabaseMetaDataProxy", source, output);

    new Forwarders(Connection.class, "HikariValidation")
        .write("HikariValidationProxy", source, output);
  }

  private Forwarders rule(String pattern, String body) {
    rules.add(new String[] {pattern, body});
    return this;
  }

  private void write(String name, Path source, Path output) throws IOException {
    String baseText = Files.readString(source.resolve(base + ".java"));
    String parameters =
        baseText
            .replaceFirst("(?s).*?\n  " + base + "\\(([^)]*).*", "$1")
            .replaceFirst("\\w+ target", type.getName() + " target");
    Set<String> written =
        Pattern.compile("public [^(=]* (\\w+)\\(")
            .matcher(baseText)
            .results()
            .map(declaration -> declaration.group(1))
            .collect(toSet());
    String methods =
        Arrays.stream(type.getMethods())
            .filter(method -> method.getDeclaringClass() != Wrapper.class)
            .filter(method -> !written.contains(method.getName()))
            .sorted(Comparator.comparing(Forwarders::signature))
            .map(this::forward)
            .collect(joining());
    String text =
        String.join(
            "\n",
            "// Written by src/build/Forwarders.java.",
            "package dev.patience.jdbc;",
            "",
            "import java.sql.*;",
            "import org.checkerframework.checker.nullness.qual.Nullable;",
            "",
            "@SuppressWarnings(\"deprecation\")",
            "final class " + name + " extends " + base + " implements " + type.getName() + " {",
            "  private final " + type.getName() + " target;",
            "",
            "  " + name + "(" + parameters + ") {",
            "    super(" + parameters.replaceAll("[^,]* ", "") + ");",
            "    this.target = target;",
            "  }",
            methods + "}",
            "");
    Path file = output.resolve(name + ".java");
    // An untouched file spares the module a recompile.
    if (!Files.exists(file) || !Files.readString(file).equals(text)) {
      Files.writeString(file, text);
    }
  }

  private String forward(Method method) {
    int count = method.getParameterCount();
    String arguments = IntStream.range(0, count).mapToObj(i -> "a" + i).collect(joining(", "));
    String key = method.getName() + ":" + method.getReturnType().getSimpleName();
    String body =
        rules.stream()
            .filter(rule -> key.matches(rule[0]))
            .map(rule -> rule[1])
            .findFirst()
            .orElse("CALL")
            .replace("SQL", count == 0 ? "preparedSql" : "a0")
            .replace("CALL", "target." + method.getName() + "(" + arguments + ")");
    return String.format(
        "\n  @Override\n  public %s {\n    %s%s;\n  }\n",
        signature(method), method.getReturnType() == void.class ? "" : "return ", body);
  }

  private static String signature(Method method) {
    Type[] types = method.getGenericParameterTypes();
    String parameters =
        IntStream.range(0, types.length)
            .mapToObj(i -> types[i].getTypeName() + " a" + i)
            .collect(joining(", "));
    Class<?>[] thrown = method.getExceptionTypes();
    return String.format(
        "%s%s %s(%s)%s",
        method.getTypeParameters().length == 0 ? "" : "<T> ",
        method.getGenericReturnType().getTypeName(),
        method.getName(),
        parameters,
        thrown.length == 0 ? "" : " throws " + thrown[0].getName());
  }
}
