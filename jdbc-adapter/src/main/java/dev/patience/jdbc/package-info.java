/** A {@code DataSource} that obeys its caller's deadline. Start at {@link DeadlineDataSource}. */
package dev.patience.jdbc;
