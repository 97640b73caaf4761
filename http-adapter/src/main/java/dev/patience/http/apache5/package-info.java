/** Deadlines and retries for Apache HttpClient 5's classic client. */
package dev.patience.http.apache5;
