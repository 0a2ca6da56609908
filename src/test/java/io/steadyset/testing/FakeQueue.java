package io.steadyset.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The application inside simulated pods that declare a port: on loopback, one address for each ordinal. */
public final class FakeQueue implements AutoCloseable {
    public record Reply(int code, String body) {
        public static Reply length(int events) {
            return new Reply(200, "{\"queue\": {\"length\": " + events + "}}");
        }
    }

    public final int port = Programs.freePort();
    /** Each request as "ordinal METHOD path". */
    public final List<String> calls = new CopyOnWriteArrayList<>();

    public final Map<Integer, Reply> stats = new ConcurrentHashMap<>();
    public final Set<String> tokens = ConcurrentHashMap.newKeySet();
    private final List<HttpServer> servers = new ArrayList<>();

    public FakeQueue() {
        IntStream.range(0, 5)
                .forEach(ordinal -> servers.add(Programs.unchecked(() -> {
                    HttpServer server = HttpServer.create(new InetSocketAddress(address(ordinal), port), 0);
                    server.createContext("/", exchange -> answer(ordinal, exchange));
                    server.start();
                    return server;
                })));
    }

    static String address(int ordinal) {
        return "127.0.0." + (10 + ordinal);
    }

    private void answer(int ordinal, HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        calls.add(ordinal + " " + exchange.getRequestMethod() + " " + path);
        tokens.addAll(exchange.getRequestHeaders().getOrDefault("X-Token", List.of()));
        Reply reply = path.equals("/stats") ? stats.getOrDefault(ordinal, Reply.length(0)) : Reply.length(0);
        exchange.getResponseHeaders().add("Location", "/elsewhere");
        LoopbackTls.reply(exchange, reply.code(), reply.body());
    }

    /** Declares the port and a drain that uses it. */
    public Consumer<ObjectNode> drain() {
        return Manifests.with("/template/spec/containers/0/ports", "[{name: admin, containerPort: " + port + "}]")
                .andThen(Manifests.with("/drain", """
                {start: {port: admin, path: /drain, httpHeaders: [{name: X-Token, value: t}]}, cancel: {port: admin, path: /drain}, \
                check: {port: %d, path: /stats, jsonPointer: /queue/length, equals: 0}}""".formatted(port)));
    }

    @Override
    public void close() {
        servers.forEach(server -> server.stop(0));
    }
}
