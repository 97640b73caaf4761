package dev.patience.http.okhttp;

import dev.patience.http.ClientContract;

class OkHttpEnqueueTest extends ClientContract {
  OkHttpEnqueueTest() {
    super(new OkHttpDriver(true));
  }
}
