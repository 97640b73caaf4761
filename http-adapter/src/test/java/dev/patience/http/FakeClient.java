package dev.patience.http;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A client with no network: each test makes its responses up. */
final class FakeClient extends ClientAdapter<FakeClient.Response> {
  final List<Response> released = new ArrayList<>();

  FakeClient(ClientPolicy policy) {
    super(policy);
  }

  @Override
  protected int status(Response response) {
    return response.status;
  }

  @Override
  protected String header(Response response, String name) {
    return response.headers.get(name);
  }

  @Override
  protected void release(Response response) {
    released.add(response);
  }

  @Override
  protected IOException newTimeout(String message) {
    return new SocketTimeoutException(message);
  }

  @Override
  protected boolean isPermanent(Throwable failure) {
    return failure instanceof ProtocolException || super.isPermanent(failure);
  }

  static final class Response {
    final int status;
    final Map<String, String> headers;

    Response(int status) {
      this(status, Map.of());
    }

    Response(int status, Map<String, String> headers) {
      this.status = status;
      this.headers = headers;
    }
  }
}
