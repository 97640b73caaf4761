package dev.patience.http.apache5;

import dev.patience.http.ClientContract;

class Apache5ContractTest extends ClientContract {
  Apache5ContractTest() {
    super(new Apache5Driver());
  }
}
