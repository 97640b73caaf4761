package dev.patience.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.Deadline;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerStreamTracer;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks our {@code grpc-timeout} against grpc-java's own client, on loopback. */
class GrpcTimeoutTest {
  private static final Metadata.Key<String> TIMEOUT =
      Metadata.Key.of("grpc-timeout", Metadata.ASCII_STRING_MARSHALLER);
  private static final BlockingQueue<String> SENT = new LinkedBlockingQueue<>();

  private static Server server;
  private static ManagedChannel channel;

  @BeforeAll
  static void connect() throws IOException {
    ServerStreamTracer.Factory recorder =
        new ServerStreamTracer.Factory() {
          @Override
          public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
            SENT.add(headers.get(TIMEOUT));
            return new ServerStreamTracer() {};
          }
        };
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
            .addStreamTracerFactory(recorder)
            .build()
            .start();
    channel =
        NettyChannelBuilder.forAddress(new InetSocketAddress("127.0.0.1", server.getPort()))
            .usePlaintext()
            .build();
  }

  @AfterAll
  static void disconnect() {
    channel.shutdownNow();
    server.shutdownNow();
  }

  @ParameterizedTest
  @CsvSource({"PT90S, u", "PT10M, m", "P30D, S", "P3650D, M"})
  void theServersDeadlineIsTheOneThatTheClientSet(Duration timeout, String unit) throws Exception {
    Deadline callers = Deadline.after(timeout);
    String header = headerFor(timeout);
    Duration left = callers.remaining();
    Deadline ours = ServerPolicy.internal().reserve(Duration.ZERO).deadlineFor(requestWith(header));

    assertThat(header).endsWith(unit);
    // The client rounds down to its unit.
    Duration rounding = Duration.ofNanos(DeadlineHeader.GRPC.shortestIn("1" + unit));
    assertThat(ours.remaining()).isBetween(left.minus(rounding).minusSeconds(5), timeout);
  }

  private static String headerFor(Duration timeout) throws InterruptedException {
    MethodDescriptor.Marshaller<InputStream> bytes =
        new MethodDescriptor.Marshaller<>() {
          @Override
          public InputStream stream(InputStream value) {
            return value;
          }

          @Override
          public InputStream parse(InputStream stream) {
            return stream;
          }
        };
    ClientCall<InputStream, InputStream> call =
        channel.newCall(
            MethodDescriptor.newBuilder(bytes, bytes)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName("panel/Load")
                .build(),
            CallOptions.DEFAULT.withDeadlineAfter(timeout.toNanos(), TimeUnit.NANOSECONDS));
    call.start(new ClientCall.Listener<>() {}, new Metadata());
    call.halfClose();
    return SENT.take();
  }

  private static IncomingRequest requestWith(String timeout) {
    return new IncomingRequest() {
      @Override
      public String method() {
        return "POST";
      }

      @Override
      public String path() {
        return "/panel/Load";
      }

      @Override
      public List<String> headers(String name) {
        return name.equals(TIMEOUT.name()) ? List.of(timeout) : List.of();
      }

      @Override
      public InetAddress remoteAddress() {
        return InetAddress.getLoopbackAddress();
      }
    };
  }
}
