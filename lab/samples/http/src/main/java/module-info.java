module sample {
  requires dev.patience;
  requires dev.patience.http;
  requires java.net.http;
  requires jdk.httpserver;
}
