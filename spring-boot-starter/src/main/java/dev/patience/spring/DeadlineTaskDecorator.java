package dev.patience.spring;

import dev.patience.Deadline;
import org.springframework.core.task.TaskDecorator;

/**
 * Runs an executor's tasks under the deadline of the thread that submits them. Set it only on an
 * executor whose results the request waits for, never on one that does background writes.
 */
public final class DeadlineTaskDecorator implements TaskDecorator {
  @Override
  public Runnable decorate(Runnable task) {
    return Deadline.current().wrapRunnable(task);
  }
}
