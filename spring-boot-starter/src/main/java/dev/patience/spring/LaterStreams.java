package dev.patience.spring;

import java.util.Collection;
import java.util.List;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.HttpMediaTypeNotAcceptableException;
import org.springframework.web.accept.HeaderContentNegotiationStrategy;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.servlet.HandlerMapping;
import reactor.core.publisher.Flux;

/**
 * Foresees whether MVC will stream the body of a {@code Mono<ResponseEntity<Flux<T>>>}. It decides
 * that only once the entity is there, when the call that feeds the body has left with its deadline.
 */
final class LaterStreams {
  private static final List<MediaType> STREAMED =
      MediaType.parseMediaTypes("text/event-stream, application/x-ndjson, application/stream+json");

  private LaterStreams() {}

  static boolean follows(MethodParameter mono, NativeWebRequest request)
      throws HttpMediaTypeNotAcceptableException {
    ResolvableType body =
        ResolvableType.forMethodParameter(mono).getGeneric().as(ResponseEntity.class).getGeneric();
    if (!Flux.class.isAssignableFrom(body.toClass())) {
      return false;
    }
    Class<?> element = body.getGeneric().toClass();
    return CharSequence.class.isAssignableFrom(element)
        || element == ServerSentEvent.class
        || mediaTypes(request).stream()
            .anyMatch(type -> STREAMED.stream().anyMatch(each -> each.includes((MediaType) type)));
  }

  private static Collection<?> mediaTypes(NativeWebRequest request)
      throws HttpMediaTypeNotAcceptableException {
    Object produced =
        request.getAttribute(
            HandlerMapping.PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE, RequestAttributes.SCOPE_REQUEST);
    return produced != null
        ? (Collection<?>) produced
        : new HeaderContentNegotiationStrategy().resolveMediaTypes(request);
  }
}
