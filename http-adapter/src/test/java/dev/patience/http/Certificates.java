package dev.patience.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A throwaway certificate for 127.0.0.1. */
public final class Certificates {
  public static final String PASSWORD = "throwaway";
  public static final Path STORE = Path.of("target", "loopback.p12").toAbsolutePath();
  public static final SSLContext TRUSTING = create();

  private Certificates() {}

  private static SSLContext create() {
    try {
      Files.deleteIfExists(STORE);
      List<String> command = new ArrayList<>(List.of("keytool", "-genkeypair", "-keyalg", "EC"));
      command.addAll(List.of("-dname", "CN=loopback", "-ext", "san=ip:127.0.0.1"));
      command.addAll(List.of("-storepass", PASSWORD, "-keystore", STORE.toString()));
      assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      KeyStore store = KeyStore.getInstance(STORE.toFile(), PASSWORD.toCharArray());
      trust.init(store);
      KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
      keys.init(store, PASSWORD.toCharArray());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return context;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
