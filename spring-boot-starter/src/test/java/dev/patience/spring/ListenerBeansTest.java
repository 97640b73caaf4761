package dev.patience.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.Listener;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ListenerBeansTest {
  @Test
  void aListenerBeanHearsEventsFromStartUpAndLater() {
    List<String> heard = new ArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void lateResult(String name) {
            heard.add(name);
          }
        };
    new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(PatienceAutoConfiguration.class))
        .withBean(Early.class)
        .withBean(Listener.class, () -> listener)
        .run(context -> context.getBean(ListenerBeans.class).combined().lateResult("later"));
    assertThat(heard).containsExactly("early", "later");
  }

  static class Early {
    Early(ListenerBeans listeners) {
      listeners.combined().lateResult("early");
    }
  }
}
