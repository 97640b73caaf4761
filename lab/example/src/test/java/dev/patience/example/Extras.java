package dev.patience.example;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.spring.DeadlineTaskDecorator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.context.request.async.WebAsyncTask;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.config.annotation.EnableWebSocket;
import org.springframework.web.socket.config.annotation.WebSocketConfigurer;
import org.springframework.web.socket.config.annotation.WebSocketHandlerRegistry;
import org.springframework.web.socket.handler.TextWebSocketHandler;

/** What other applications have beside the example's endpoints. Component scanning finds it. */
@Configuration
@EnableAsync
@EnableWebSocket
class Extras implements WebSocketConfigurer {
  /** Longer than the tests' short budget. */
  static final double SLOW = 0.8;

  @Autowired private Notes notes;

  @Override
  public void registerWebSocketHandlers(WebSocketHandlerRegistry registry) {
    registry.addHandler(
        new TextWebSocketHandler() {
          @Override
          public void afterConnectionEstablished(WebSocketSession session) throws IOException {
            notes.countSlowly(SLOW);
            session.sendMessage(new TextMessage("done"));
          }
        },
        "/short/socket");
  }

  @Bean
  ThreadPoolTaskExecutor taskExecutor() {
    return new ThreadPoolTaskExecutor();
  }

  @Bean
  ThreadPoolTaskExecutor awaited() {
    ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
    executor.setTaskDecorator(new DeadlineTaskDecorator());
    return executor;
  }

  @Bean
  RestTemplate rest(RestTemplateBuilder builder) {
    return builder.build();
  }

  @Service
  static class Work {
    @Autowired private Notes notes;

    @Async
    public void writeLater() {
      notes.countSlowly(SLOW);
      notes.save(new Note("background"));
    }

    @Async("awaited")
    public CompletableFuture<Long> awaited() {
      return CompletableFuture.completedFuture(notes.countSlowly(60));
    }

    @Transactional
    public void write(AtomicInteger runs) {
      runs.incrementAndGet();
      notes.save(new Note("blip"));
    }

    @Transactional
    public void writeAndOverrun() {
      notes.save(new Note("half"));
      notes.countSlowly(60);
    }
  }

  @RestController
  static class Endpoints {
    @Autowired private Notes notes;
    @Autowired private Work work;
    @Autowired private HikariDataSource pool;

    @GetMapping("/short/pool")
    void byType() {
      new JdbcTemplate(pool).execute("select pg_sleep(60)");
    }

    @GetMapping("/short/transaction")
    void transaction() {
      work.writeAndOverrun();
    }

    @GetMapping("/short/callable")
    Callable<Long> callable() {
      return () -> notes.countSlowly(60);
    }

    @GetMapping("/short/task")
    WebAsyncTask<Long> task() {
      return new WebAsyncTask<>(callable());
    }

    @GetMapping("/short/awaited")
    CompletableFuture<Long> awaited() {
      return work.awaited();
    }

    @GetMapping("/short/background")
    void background() {
      work.writeLater();
    }

    @GetMapping("/short/stream")
    StreamingResponseBody stream() {
      return out -> {
        notes.countSlowly(SLOW);
        out.write("done".getBytes(StandardCharsets.UTF_8));
      };
    }

    @GetMapping("/short/events")
    SseEmitter events() {
      SseEmitter emitter = new SseEmitter();
      CompletableFuture.runAsync(
          () -> {
            try {
              emitter.send("begun");
              notes.countSlowly(SLOW);
              emitter.send("done");
              emitter.complete();
            } catch (IOException failure) {
              emitter.completeWithError(failure);
            }
          });
      return emitter;
    }
  }

  @RestController
  static class WithHandler {
    @Autowired private Notes notes;

    @GetMapping("/short/handled")
    long handled() {
      return notes.countSlowly(60);
    }

    @ExceptionHandler
    ResponseEntity<String> mine(RuntimeException failure) {
      return ResponseEntity.status(503).body("mine");
    }
  }
}
