package dev.patience.manual;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives a client's examples a server to call. */
abstract class ClientFixture extends OnTestClock {
  Downstream downstream;
  String url;

  @BeforeEach
  void startServer() throws IOException {
    downstream = new Downstream();
    url = downstream.url;
  }

  @AfterEach
  void stopServer() {
    downstream.close();
  }
}
