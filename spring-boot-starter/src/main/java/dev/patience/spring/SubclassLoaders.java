package dev.patience.spring;

import java.security.ProtectionDomain;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.util.ClassUtils;

/**
 * Spring defines a generated subclass inside its parent's package. On the module path a library
 * such as Hikari forbids that, so the subclass gets a class loader of its own.
 */
final class SubclassLoaders {
  private SubclassLoaders() {}

  /** Naming the thread's loader would define the subclass twice once a second server starts. */
  static Object proxy(ProxyFactory factory, Class<?> type) {
    return type.getModule().isOpen(type.getPackageName(), Enhancer.class.getModule())
        ? factory.getProxy()
        : factory.getProxy(new Outside(ClassUtils.getDefaultClassLoader()));
  }

  /** Public, since Spring finds and calls its method by name. */
  public static final class Outside extends ClassLoader {
    Outside(@Nullable ClassLoader parent) {
      super(parent);
    }

    public Class<?> publicDefineClass(String name, byte[] code, @Nullable ProtectionDomain domain) {
      return defineClass(name, code, 0, code.length, domain);
    }
  }
}
