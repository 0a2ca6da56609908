package io.steadyset.kube;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import io.steadyset.api.Hook;
import io.steadyset.model.Pod;
import io.steadyset.model.Specs;
import io.steadyset.testing.LoopbackTls;
import io.vertx.core.Vertx;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class HookCallerTest {
    @Test
    void namesAnIpv6PodInBrackets() throws Exception {
        InetAddress loopback = InetAddress.getAllByName("::1")[0];
        assumeTrue(NetworkInterface.getByInetAddress(loopback) != null);
        List<String> hosts = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
        server.createContext("/", exchange -> {
            hosts.add(exchange.getRequestHeaders().getFirst("Host"));
            LoopbackTls.reply(exchange, 200, "{}");
        });
        server.start();
        int port = server.getAddress().getPort();
        Vertx vertx = Vertx.vertx();
        try {
            Pod pod = new Pod(yaml(
                    "{spec: {containers: [{ports: [{containerPort: %d}]}]}, status: {podIP: '::1'}}".formatted(port)));
            assertThat(new HookCaller(vertx)
                            .call(pod, Specs.read(yaml("{method: GET, port: " + port + "}"), Hook.class))
                            .get()
                            .success())
                    .isTrue();
            assertThat(hosts).containsExactly("[::1]:" + port);
        } finally {
            vertx.close();
            server.stop(0);
        }
    }
}
