/**
 * Keeps retries inside the time that the caller will really wait. Start with {@link
 * dev.patience.Deadline} and {@link dev.patience.Retrier}.
 */
package dev.patience;
