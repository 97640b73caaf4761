package dev.patience.http.webclient;

import dev.patience.http.ClientContract;

class WebClientContractTest extends ClientContract {
  WebClientContractTest() {
    super(new WebClientDriver());
  }
}
