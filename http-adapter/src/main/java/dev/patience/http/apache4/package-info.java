/** Deadlines and retries for Apache HttpClient 4's classic client. */
package dev.patience.http.apache4;
