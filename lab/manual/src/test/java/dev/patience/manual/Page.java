package dev.patience.manual;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One Markdown file of the manual. */
final class Page {
  static final Path ROOT = Path.of("..", "..");
  private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w*)\n(.*?)```");
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  final Path file;
  private final String text;

  Page(Path file) throws IOException {
    this.file = file;
    this.text = Files.readString(file);
  }

  static Page named(String name) throws IOException {
    return new Page(ROOT.resolve(name));
  }

  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>();
    for (Path folder : List.of(ROOT, ROOT.resolve("docs"))) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.md")) {
        for (Path file : files) {
          pages.add(new Page(file));
        }
      }
    }
    return pages;
  }

  List<String> blocks(String language) {
    return BLOCK
        .matcher(text)
        .results()
        .filter(block -> block.group(1).equals(language))
        .map(block -> block.group(2))
        .collect(toList());
  }

  List<URI> relativeLinks() {
    return inProse(LINK).map(URI::create).filter(link -> !link.isAbsolute()).collect(toList());
  }

  /** Returns the anchors that GitHub makes of the headings. */
  List<String> anchors() {
    return inProse(HEADING)
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .collect(toList());
  }

  private Stream<String> inProse(Pattern pattern) {
    return pattern.matcher(BLOCK.matcher(text).replaceAll("")).results().map(hit -> hit.group(1));
  }

  @Override
  public String toString() {
    return ROOT.relativize(file).toString();
  }
}
