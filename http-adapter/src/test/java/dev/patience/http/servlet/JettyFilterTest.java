package dev.patience.http.servlet;

class JettyFilterTest extends ServletContract {
  JettyFilterTest() {
    super(Container.JETTY);
  }
}
