package dev.patience.spring;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Matches unless {@code patience.enabled} is false. Boot's own condition compares text, so "yes", a
 * stray space or a typo would switch Patience off in silence.
 */
final class WhenEnabled implements Condition {
  @Override
  public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
    return Binder.get(context.getEnvironment())
        .bind("patience.enabled", Boolean.class)
        .orElse(true);
  }
}
