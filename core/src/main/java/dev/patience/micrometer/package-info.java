/** Metrics for Micrometer, which is an optional dependency. */
package dev.patience.micrometer;
