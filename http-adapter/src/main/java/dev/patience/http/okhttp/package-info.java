/** Carries a deadline through OkHttp. Start at {@link dev.patience.http.okhttp.DeadlineOkHttp}. */
package dev.patience.http.okhttp;
