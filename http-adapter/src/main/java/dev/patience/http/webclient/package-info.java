/**
 * Carries a deadline through Spring's WebClient. Start at {@link
 * dev.patience.http.webclient.DeadlineWebClient}.
 */
package dev.patience.http.webclient;
