import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Writes the classes that forward JDBC's wide interfaces. The build runs it as a script. */
final class Forwarders {
  private Forwarders() {}

  public static void main(String[] args) throws IOException {
    Path directory = Files.createDirectories(Path.of(args[0], "dev", "patience", "jdbc"));
    write(directory, Connection.class);
  }

  private static void write(Path directory, Class<?> type) throws IOException {
    String name = "Forwarding" + type.getSimpleName();
    String methods =
        Arrays.stream(type.getMethods())
            .filter(method -> !Modifier.isStatic(method.getModifiers()))
            .sorted(Comparator.comparing(Forwarders::signature))
            .map(Forwarders::forward)
            .collect(joining());
    String source =
        String.join(
            "\n",
            "// Written by src/build/Forwarders.java.",
            "package dev.patience.jdbc;",
            "",
            "abstract class %1$s implements %2$s {",
            "  final %2$s delegate;",
            "",
            "  %1$s(%2$s delegate) {",
            "    this.delegate = delegate;",
            "  }",
            "%3$s}",
            "");
    Path file = directory.resolve(name + ".java");
    String text = String.format(source, name, type.getName(), methods);
    // An untouched file spares the module a recompile.
    if (!Files.exists(file) || !Files.readString(file).equals(text)) {
      Files.writeString(file, text);
    }
  }

  private static String forward(Method method) {
    String arguments =
        IntStream.range(0, method.getParameterCount())
            .mapToObj(i -> "a" + i)
            .collect(joining(", "));
    String result = method.getReturnType() == void.class ? "" : "return ";
    return String.format(
        "\n  @Override\n  public %s {\n    %sdelegate.%s(%s);\n  }\n",
        signature(method), result, method.getName(), arguments);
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
