package dev.patience.http.jdk;

import dev.patience.http.ClientContract;

class JdkSendAsyncTest extends ClientContract {
  JdkSendAsyncTest() {
    super(new JdkDriver(true));
  }
}
