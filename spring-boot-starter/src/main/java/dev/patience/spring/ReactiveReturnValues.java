package dev.patience.spring;

import java.util.List;
import java.util.stream.Collectors;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.MethodParameter;
import org.springframework.http.ResponseEntity;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitterReturnValueHandler;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** Carries a request's deadline through the whole Mono or Flux that its handler returns. */
final class ReactiveReturnValues implements BeanPostProcessor {
  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof RequestMappingHandlerAdapter) {
      RequestMappingHandlerAdapter mvc = (RequestMappingHandlerAdapter) bean;
      List<HandlerMethodReturnValueHandler> handlers = mvc.getReturnValueHandlers();
      if (handlers != null) {
        mvc.setReturnValueHandlers(
            handlers.stream()
                .map(
                    each ->
                        each instanceof ResponseBodyEmitterReturnValueHandler
                            ? new Carrying(each)
                            : each)
                .collect(Collectors.toList()));
      }
    }
    return bean;
  }

  private static final class Carrying implements HandlerMethodReturnValueHandler {
    private final HandlerMethodReturnValueHandler stock;

    Carrying(HandlerMethodReturnValueHandler stock) {
      this.stock = stock;
    }

    @Override
    public boolean supportsReturnType(MethodParameter type) {
      return stock.supportsReturnType(type);
    }

    @Override
    public void handleReturnValue(
        @Nullable Object value,
        MethodParameter type,
        ModelAndViewContainer view,
        NativeWebRequest request)
        throws Exception {
      boolean stream = value instanceof Mono && LaterStreams.follows(type, request);
      ContextView context = stream ? RequestBudget.lifted() : RequestBudget.carried();
      stock.handleReturnValue(within(context, value), type, view, request);
    }

    private static @Nullable Object within(ContextView context, @Nullable Object value) {
      if (value instanceof Mono) {
        return ((Mono<?>) value).contextWrite(context);
      }
      if (value instanceof Flux) {
        return ((Flux<?>) value).contextWrite(context);
      }
      if (value instanceof ResponseEntity) {
        ResponseEntity<?> entity = (ResponseEntity<?>) value;
        return new ResponseEntity<>(
            within(context, entity.getBody()), entity.getHeaders(), entity.getStatusCodeValue());
      }
      return value;
    }
  }
}
