/** Turns measurements into Markdown tables and SVG plots. */
package dev.patience.benchmarks.report;
