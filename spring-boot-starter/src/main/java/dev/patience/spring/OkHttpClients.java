package dev.patience.spring;

import dev.patience.http.ClientPolicy;
import dev.patience.http.okhttp.DeadlineOkHttp;
import okhttp3.OkHttpClient;

/** Wraps an OkHttp client, unless the user has done so with a policy of their own. */
final class OkHttpClients {
  private OkHttpClients() {}

  static Object wrap(Object client, ClientPolicy policy) {
    OkHttpClient okHttp = (OkHttpClient) client;
    boolean wrapped =
        okHttp.interceptors().stream()
            .anyMatch(
                each -> each.getClass().getPackage().equals(DeadlineOkHttp.class.getPackage()));
    return wrapped ? client : DeadlineOkHttp.wrap(okHttp, policy);
  }
}
