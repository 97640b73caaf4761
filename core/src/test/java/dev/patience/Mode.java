package dev.patience;

/** The two ways to make a call, so that a scenario is written once. */
enum Mode {
  BLOCKING,
  ASYNC
}
