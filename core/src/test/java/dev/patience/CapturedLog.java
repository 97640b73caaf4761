package dev.patience;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** What a logger and those below it write during a test. Register it as an extension. */
final class CapturedLog extends ListAppender<ILoggingEvent>
    implements BeforeEachCallback, AfterEachCallback {
  private final Logger logger;

  CapturedLog(Class<?> owner) {
    this(owner.getName());
  }

  CapturedLog(String name) {
    this.logger = (Logger) LoggerFactory.getLogger(name);
  }

  @Override
  public void beforeEach(ExtensionContext test) {
    start();
    logger.addAppender(this);
  }

  @Override
  public void afterEach(ExtensionContext test) {
    logger.detachAppender(this);
  }
}
