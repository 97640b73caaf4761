package dev.patience.http.apache4;

import dev.patience.http.ClientContract;

class Apache4ContractTest extends ClientContract {
  Apache4ContractTest() {
    super(new Apache4Driver());
  }
}
