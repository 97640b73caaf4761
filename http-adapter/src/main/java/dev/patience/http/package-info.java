/**
 * The rules for HTTP, whatever the client or server. Applications use {@link
 * dev.patience.http.ClientPolicy} and {@link dev.patience.http.ServerPolicy}. Types marked "for
 * adapters" are what the subpackages translate to and from.
 */
package dev.patience.http;
