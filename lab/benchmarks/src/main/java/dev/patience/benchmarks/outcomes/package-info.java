/** Measures what callers get when things go wrong, with Patience and with its peers. */
package dev.patience.benchmarks.outcomes;
