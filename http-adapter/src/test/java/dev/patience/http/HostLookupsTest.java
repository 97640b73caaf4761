package dev.patience.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

class HostLookupsTest {
  @Test
  @ResourceLock(TestHosts.LOCK)
  void aNameIsInstantOnlyWhileTheJvmIsKnownToCacheIt() throws Exception {
    String name = TestHosts.newName();
    HostLookups.resolve(name).get();
    assertThat(HostLookups.isInstant(name)).isFalse();
    await().until(() -> !HostLookups.resolve(name).get().isEmpty() && HostLookups.isInstant(name));
    await().until(() -> !HostLookups.isInstant(name));
    assertThat(List.of("127.0.0.1", "[::1]")).allMatch(HostLookups::isInstant);
  }
}
