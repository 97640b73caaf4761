package dev.patience.spring;

import dev.patience.http.ClientPolicy;
import dev.patience.http.DeadlineHeader;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The settings under {@code patience.client}. */
@ConfigurationProperties("patience.client")
public class ClientProperties {
  private static final Pattern HOST = Pattern.compile("(\\*\\.)?[\\w-]+(\\.[\\w-]+)*");

  /** Header that tells the next service how much time is left. */
  private DeadlineHeader header = DeadlineHeader.REQUEST_TIMEOUT_MS;

  /** Hosts that get that header, such as "orders" or "*.internal". All if unset, none if empty. */
  private @Nullable List<String> headerHosts;

  public DeadlineHeader getHeader() {
    return header;
  }

  public void setHeader(DeadlineHeader header) {
    this.header = header;
  }

  public @Nullable List<String> getHeaderHosts() {
    return headerHosts;
  }

  public void setHeaderHosts(List<String> hosts) {
    headerHosts =
        hosts.stream()
            .map(host -> host.strip().toLowerCase(Locale.ROOT))
            .filter(host -> !host.isEmpty())
            .collect(Collectors.toList());
    if (!headerHosts.stream().allMatch(HOST.asMatchPredicate())) {
      throw new IllegalArgumentException(
          "patience.client.header-hosts takes names such as orders or *.internal, with no scheme, port or path");
    }
  }

  ClientPolicy toPolicy() {
    ClientPolicy policy = ClientPolicy.defaults().header(header);
    List<String> hosts = headerHosts;
    return hosts == null
        ? policy
        : policy.headerOnlyTo(host -> hosts.stream().anyMatch(each -> matches(each, host)));
  }

  private static boolean matches(String pattern, String host) {
    return pattern.startsWith("*") ? host.endsWith(pattern.substring(1)) : host.equals(pattern);
  }
}
