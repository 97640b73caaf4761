package dev.patience.http.okhttp;

import dev.patience.http.ClientContract;

class OkHttpExecuteTest extends ClientContract {
  OkHttpExecuteTest() {
    super(new OkHttpDriver(false));
  }
}
