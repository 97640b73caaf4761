package dev.patience.http.jdk;

import dev.patience.http.ClientContract;

class JdkSendTest extends ClientContract {
  JdkSendTest() {
    super(new JdkDriver(false));
  }
}
