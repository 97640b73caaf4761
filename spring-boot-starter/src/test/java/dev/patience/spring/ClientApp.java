package dev.patience.spring;

import dev.patience.Deadline;
import dev.patience.Retrier;
import dev.patience.http.ClientPolicy;
import feign.Retryer;
import java.time.Duration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.http.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.autoconfigure.web.client.RestTemplateAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.cloud.commons.httpclient.HttpClientConfiguration;
import org.springframework.cloud.openfeign.FeignAutoConfiguration;
import org.springframework.cloud.openfeign.FeignClientBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.http.client.OkHttp3ClientHttpRequestFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.client.RestTemplate;

/** Each way that an application comes by a blocking client. */
enum ClientApp {
  REST_STOCK(null, "org.apache.http", "okhttp3", "feign"),
  REST_APACHE(null, "feign"),
  REST_OKHTTP(null, "org.apache.http", "feign"),
  FEIGN_STOCK("feign.httpclient.enabled=false"),
  FEIGN_APACHE("feign.httpclient.enabled=true"),
  FEIGN_OKHTTP("feign.okhttp.enabled=true", "feign.httpclient");

  private final String feignProperty;
  private final String[] absent;

  ClientApp(String feignProperty, String... absent) {
    this.feignProperty = feignProperty;
    this.absent = absent;
  }

  static ApplicationContextRunner base() {
    return new ApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(
                PatienceAutoConfiguration.class,
                PatienceClientAutoConfiguration.class,
                HttpMessageConvertersAutoConfiguration.class,
                RestTemplateAutoConfiguration.class));
  }

  static ClientPolicy quickRetries() {
    return ClientPolicy.defaults()
        .retrier(Retrier.builder("http").backoff(Duration.ofMillis(1), 1).build());
  }

  static Deadline.Scope within(long millis) {
    return Deadline.after(Duration.ofMillis(millis), "the test").attach();
  }

  ApplicationContextRunner runner() {
    ApplicationContextRunner runner = base().withClassLoader(new FilteredClassLoader(absent));
    return feignProperty == null
        ? runner
        : runner
            .withConfiguration(
                AutoConfigurations.of(FeignAutoConfiguration.class, HttpClientConfiguration.class))
            .withPropertyValues(feignProperty)
            // It would resend a POST four times.
            .withBean(Retryer.class, () -> new Retryer.Default(1, 1, 5));
  }

  Api client(ApplicationContext context, String url) {
    if (feignProperty != null) {
      return new FeignClientBuilder(context).forType(Api.class, "orders").url(url).build();
    }
    RestTemplateBuilder builder = context.getBean(RestTemplateBuilder.class).rootUri(url);
    // Boot looks for clients with its own class loader, from which a test can hide nothing.
    if (this == REST_STOCK) {
      builder = builder.detectRequestFactory(false);
    } else if (this == REST_OKHTTP) {
      builder = builder.requestFactory(OkHttp3ClientHttpRequestFactory.class);
    }
    RestTemplate template = builder.build();
    return new Api() {
      @Override
      public String get(String path) {
        return template.getForObject("/" + path, String.class);
      }

      @Override
      public String post(String path, String body) {
        return template.postForObject("/" + path, body, String.class);
      }
    };
  }

  interface Api {
    @GetMapping("/{path}")
    String get(@PathVariable("path") String path);

    @PostMapping("/{path}")
    String post(@PathVariable("path") String path, @RequestBody String body);
  }
}
