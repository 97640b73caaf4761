package dev.patience.http.okhttp;

import dev.patience.http.ClientAttempt;
import dev.patience.http.ClientCall;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.Call;
import okhttp3.Request;
import okhttp3.Response;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * An attempt in progress, which the inner interceptors find by its call: a user's interceptor may
 * drop tags, or change threads.
 */
final class Sending implements AutoCloseable {
  private static final Map<Call, Sending> BY_CALL = new ConcurrentHashMap<>();

  final Request request;
  final ClientCall<Response> rules;
  final ClientAttempt attempt;
  /** Whether a hop has been answered or a streamed body read, so that it cannot start afresh. */
  volatile boolean underWay;
  /** Whether OkHttp has given the user's interceptors a response. */
  volatile boolean answered;

  private final Call call;

  private Sending(Call call, Request request, ClientCall<Response> rules, ClientAttempt attempt) {
    this.call = call;
    this.request = request;
    this.rules = rules;
    this.attempt = attempt;
  }

  static Sending begin(
      Call call, Request request, ClientCall<Response> rules, ClientAttempt attempt) {
    Sending sending = new Sending(call, request, rules, attempt);
    BY_CALL.put(call, sending);
    return sending;
  }

  static @Nullable Sending of(Call call) {
    return BY_CALL.get(call);
  }

  @Override
  public void close() {
    BY_CALL.remove(call);
  }
}
