package dev.patience.example;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** An ordinary application. None of its code knows of Patience. */
@SpringBootApplication
public class ExampleApplication {
  /** Starts it. Give it a PostgreSQL database with {@code --spring.datasource.url}. */
  public static void main(String[] args) {
    SpringApplication.run(ExampleApplication.class, args);
  }
}
