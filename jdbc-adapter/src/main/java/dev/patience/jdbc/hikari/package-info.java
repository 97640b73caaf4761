/** Builds a HikariCP pool that obeys its callers' deadlines. */
package dev.patience.jdbc.hikari;
