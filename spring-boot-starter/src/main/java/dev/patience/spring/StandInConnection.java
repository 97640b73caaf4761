package dev.patience.spring;

import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.CookieHandler;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.io.Closer;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * As much of an HttpURLConnection as Spring and Feign use, over a wrapped client. They go on
 * applying their own settings and conventions to it, and it starts with the JVM's TLS defaults.
 */
final class StandInConnection extends HttpsURLConnection {
  private static final Set<Integer> REDIRECTS = Set.of(300, 301, 302, 303, 307);
  private static final Pattern CREDENTIALS = Pattern.compile("(?i)(proxy-)?authorization|cookie2?");

  private final StandInClient client;
  private final @Nullable Proxy proxy;
  private final Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Never connected. It knows which headers the JDK refuses or drops, such as a copied Host. */
  private final URLConnection stock;

  private @Nullable ByteArrayOutputStream upload;
  private @Nullable CloseableHttpResponse response;
  private @Nullable IOException failure;
  private Header[] answered = {};

  private StandInConnection(StandInClient client, URLConnection stock, @Nullable Proxy proxy) {
    super(stock.getURL());
    this.client = client;
    this.stock = stock;
    this.proxy = proxy;
    setConnectTimeout(Math.max(0, Integer.getInteger("sun.net.client.defaultConnectTimeout", 0)));
    setReadTimeout(Math.max(0, Integer.getInteger("sun.net.client.defaultReadTimeout", 0)));
  }

  /** Returns a stand-in for a connection that is not connected yet, or else that connection. */
  static HttpURLConnection replace(
      HttpURLConnection stock, @Nullable Proxy proxy, Transports transports) {
    if (proxyFor(stock.getURL(), proxy).type() == Proxy.Type.SOCKS) {
      transports.cannotBound(
          "HttpURLConnection through a SOCKS proxy", "Use OkHttp for that proxy");
      return stock;
    }
    return new StandInConnection(transports.standIn(), stock, proxy);
  }

  private static Proxy proxyFor(URL target, @Nullable Proxy chosen) {
    ProxySelector selector = ProxySelector.getDefault();
    if (chosen != null || selector == null) {
      return Objects.requireNonNullElse(chosen, Proxy.NO_PROXY);
    }
    return selector.select(addressOf(target)).stream().findFirst().orElse(Proxy.NO_PROXY);
  }

  /** A URL may hold characters that a URI may not. */
  private static URI addressOf(URL target) {
    return URI.create(
        target.getProtocol()
            + "://"
            + hostOf(target).toHostString()
            + target.getPath().replaceAll("[^\\w/.~-]", "_"));
  }

  private static HttpHost hostOf(URL target) {
    return new HttpHost(target.getProtocol(), target.getHost(), target.getPort());
  }

  @Override
  public void setRequestProperty(String name, String value) {
    headers.remove(name);
    addRequestProperty(name, value);
  }

  @Override
  public void addRequestProperty(String name, String value) {
    stock.addRequestProperty(name, value);
    // The JDK keeps credentials, but does not show them. The client frames the body itself.
    if ((stock.getRequestProperty(name) != null || CREDENTIALS.matcher(name).matches())
        && !name.equalsIgnoreCase("Content-Length")
        && !name.equalsIgnoreCase("Transfer-Encoding")) {
      headers.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
    }
  }

  /** Connecting is part of each attempt, so it waits until the response is asked for. */
  @Override
  public void connect() {}

  @Override
  public OutputStream getOutputStream() {
    if (method.equals("GET")) {
      method = "POST"; // As the JDK does, which Feign clients have come to rely on.
    }
    upload =
        new ByteArrayOutputStream() {
          @Override
          public void close() throws IOException {
            response();
          }
        };
    return upload;
  }

  /** Sends once. Both callers swallow what close() throws, and ask again. */
  private CloseableHttpResponse response() throws IOException {
    if (failure != null) {
      throw failure;
    }
    if (response == null) {
      try {
        response = followRedirects();
        answered = response.getHeaders();
      } catch (IOException e) {
        failure = e;
        throw e;
      }
    }
    return response;
  }

  private CloseableHttpResponse followRedirects() throws IOException {
    int most = Integer.getInteger("http.maxRedirects", 20);
    for (int hops = 0; hops < most; hops++) {
      CloseableHttpResponse hop = send();
      Header location = hop.getFirstHeader("Location");
      if (!instanceFollowRedirects
          || upload != null
          || location == null
          || !REDIRECTS.contains(hop.getCode())) {
        return hop;
      }
      URL next = sameProtocol(location.getValue());
      if (next == null || proxyFor(next, proxy).type() == Proxy.Type.SOCKS) {
        return hop;
      }
      hop.close();
      if (!hostOf(next).equals(hostOf(url))) {
        headers.keySet().removeIf(CREDENTIALS.asMatchPredicate().or("Host"::equalsIgnoreCase));
      }
      if (method.equals("POST") && hop.getCode() != 307) {
        method = "GET";
      }
      url = next;
    }
    throw new ProtocolException("Server redirected too many times (" + most + ")");
  }

  private @Nullable URL sameProtocol(String location) {
    try {
      URL next = new URL(url, location);
      return next.getProtocol().equals(url.getProtocol()) && !next.getHost().isEmpty()
          ? next
          : null;
    } catch (MalformedURLException unknownProtocol) {
      return null;
    }
  }

  private CloseableHttpResponse send() throws IOException {
    ClassicHttpRequest request =
        new BasicClassicHttpRequest(
            method, hostOf(url), url.getPath().isEmpty() ? "/" + url.getFile() : url.getFile());
    addAll(request, headers);
    if (!request.containsHeader("Accept")) {
      request.addHeader("Accept", "*/*");
    }
    if (upload != null) {
      request.setEntity(new ByteArrayEntity(upload.toByteArray(), null));
      if (!method.equals("PUT") && !request.containsHeader("Content-Type")) {
        request.addHeader("Content-Type", "application/x-www-form-urlencoded");
      }
    }
    CookieHandler cookies = CookieHandler.getDefault();
    if (cookies != null) {
      cookies
          .get(addressOf(url), headers)
          .forEach(
              (name, values) -> {
                if (!values.isEmpty()) {
                  request.addHeader(name, String.join("; ", values));
                }
              });
    }
    CloseableHttpResponse hop = client.send(request, proxyFor(url, proxy), this);
    if (cookies != null) {
      cookies.put(addressOf(url), toMap(hop.getHeaders()));
    }
    return hop;
  }

  private static void addAll(ClassicHttpRequest request, Map<String, List<String>> headers) {
    headers.forEach((name, values) -> values.forEach(value -> request.addHeader(name, value)));
  }

  private static Map<String, List<String>> toMap(Header[] headers) {
    Map<String, List<String>> map = new LinkedHashMap<>();
    for (Header header : headers) {
      map.computeIfAbsent(header.getName(), unused -> new ArrayList<>()).add(header.getValue());
    }
    return map;
  }

  @Override
  public int getResponseCode() throws IOException {
    return response().getCode();
  }

  @Override
  public @Nullable String getResponseMessage() throws IOException {
    return response().getReasonPhrase();
  }

  @Override
  public Map<String, List<String>> getHeaderFields() {
    return toMap(answered);
  }

  @Override
  public @Nullable String getHeaderFieldKey(int index) {
    return index < answered.length ? answered[index].getName() : null;
  }

  @Override
  public @Nullable String getHeaderField(int index) {
    return index < answered.length ? answered[index].getValue() : null;
  }

  @Override
  public @Nullable String getHeaderField(String name) {
    Header header = response == null ? null : response.getLastHeader(name);
    return header == null ? null : header.getValue();
  }

  @Override
  public InputStream getInputStream() throws IOException {
    CloseableHttpResponse open = response();
    HttpEntity body = open.getEntity();
    return new FilterInputStream(body == null ? InputStream.nullInputStream() : body.getContent()) {
      /** The client's own stream would read an endless body to its end. */
      @Override
      public void close() throws IOException {
        open.close();
      }
    };
  }

  @Override
  public @Nullable InputStream getErrorStream() {
    try {
      return response != null && response.getCode() >= HTTP_BAD_REQUEST ? getInputStream() : null;
    } catch (IOException noBody) {
      return null;
    }
  }

  @Override
  public boolean usingProxy() {
    return proxyFor(url, proxy).type() != Proxy.Type.DIRECT;
  }

  @Override
  public void disconnect() {
    Closer.closeQuietly(response);
  }

  @Override
  public String getCipherSuite() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Certificate[] getLocalCertificates() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Certificate[] getServerCertificates() {
    throw new UnsupportedOperationException();
  }
}
