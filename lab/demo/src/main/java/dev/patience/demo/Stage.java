package dev.patience.demo;

import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** What every scene is given. */
final class Stage {
  final Target target;
  final Scale scale;
  final Terminal terminal;

  Stage(Target target, Scale scale, Terminal terminal) {
    this.target = target;
    this.scale = scale;
    this.terminal = terminal;
  }

  /** Experiments mostly wait, so they run side by side, each with its own proxy. */
  static <T> Future<T> inBackground(Callable<T> experiment) {
    FutureTask<T> task = new FutureTask<>(experiment);
    Thread thread = new Thread(task, "demo-experiment");
    thread.setDaemon(true);
    thread.start();
    return task;
  }
}
