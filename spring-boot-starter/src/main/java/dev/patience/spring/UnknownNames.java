package dev.patience.spring;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Refuses a name under {@code patience} that is no property. Boot's own check sees one class at a
 * time, and takes an empty switch for unknown.
 */
final class UnknownNames {
  private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("patience");
  private static final Map<String, Class<?>> SECTIONS =
      Map.of(
          "server", PatienceServerProperties.class,
          "client", ClientProperties.class,
          "datasource", PatienceDataSourceProperties.class,
          "health", PatienceHealthProperties.class,
          "audit", PatienceAuditProperties.class);

  private UnknownNames() {}

  static void refuse(Environment environment) {
    Set<String> unknown = new TreeSet<>();
    for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
      // Others set environment variables too, as Kubernetes does for each service.
      if (source instanceof IterableConfigurationPropertySource
          && !(source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource)) {
        for (ConfigurationPropertyName name : (IterableConfigurationPropertySource) source) {
          if (ROOT.isAncestorOf(name) && !isKnown(name, source.getConfigurationProperty(name))) {
            unknown.add(name.toString());
          }
        }
      }
    }
    if (!unknown.isEmpty()) {
      throw new IllegalArgumentException(
          "Patience has no such property: " + String.join(", ", unknown));
    }
  }

  private static boolean isKnown(ConfigurationPropertyName name, ConfigurationProperty property) {
    Class<?> section = SECTIONS.get(name.getElement(1, Form.UNIFORM));
    if (section == null) {
      return has(ResolvableType.forClass(PatienceProperties.class), name, 1);
    }
    // YAML gives a section with nothing in it as an empty value.
    return name.getNumberOfElements() == 2
        ? property.getValue().toString().isBlank()
        : has(ResolvableType.forClass(section), name, 2);
  }

  private static boolean has(ResolvableType type, ConfigurationPropertyName name, int from) {
    if (from == name.getNumberOfElements()) {
      return true;
    }
    String element = name.getElement(from, Form.UNIFORM);
    if (type.toClass() == List.class) {
      return element.matches("\\d+") && has(type.getGeneric(), name, from + 1);
    }
    return type.toClass().getPackageName().equals(UnknownNames.class.getPackageName())
        && Arrays.stream(type.toClass().getDeclaredFields())
            .filter(field -> isNamed(field, element))
            .anyMatch(field -> has(ResolvableType.forField(field), name, from + 1));
  }

  private static boolean isNamed(Field field, String element) {
    return !Modifier.isStatic(field.getModifiers()) && field.getName().equalsIgnoreCase(element);
  }
}
