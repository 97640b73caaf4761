package dev.patience.http;

import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;

/** What a failure's causes say about it. */
final class Failures {
  /** Causes may form a cycle. */
  private static final int DEEPEST = 32;

  private Failures() {}

  static boolean causedBy(Throwable failure, Class<? extends Throwable> type) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(DEEPEST)
        .anyMatch(type::isInstance);
  }

  /** Returns whether the network is to blame. A peer that we distrust will not improve. */
  static boolean isTransient(Throwable failure) {
    return (failure instanceof IOException || failure instanceof TimeoutException)
        && !causedBy(failure, CertificateException.class)
        && !causedBy(failure, SSLPeerUnverifiedException.class);
  }
}
