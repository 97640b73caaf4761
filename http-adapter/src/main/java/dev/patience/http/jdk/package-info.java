/** Deadlines for the JDK's own HTTP client and server. */
package dev.patience.http.jdk;
