package io.steadyset.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A replicated database inside simulated pods, on loopback, with one address for each ordinal. It labels its leader as Patroni does,
 * and counts how the role changes. The pods' watch, and not the operator, tells it of a leader that was stopped.
 */
public final class FakeDatabase implements AutoCloseable {
    public static final String LEADER_LABEL = "lastPods: {matchLabels: {role: master}}";

    public final int port = Programs.freePort();
    private final Map<String, Members> clusters = new ConcurrentHashMap<>();
    private final List<HttpServer> servers = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** The database of one namespace. */
    public static final class Members {
        public final Set<Integer> behind = ConcurrentHashMap.newKeySet();
        /** The pods in the order in which they began to stop, with "handed over" in between. A leader that stopped is "FAILOVER". */
        public final List<String> history = new CopyOnWriteArrayList<>();
        /** By hook: a code to answer with instead, or 0 for no answer. */
        public final Map<String, Integer> broken = new ConcurrentHashMap<>();

        private final Set<String> stopped = ConcurrentHashMap.newKeySet();
        /** By name: the pod that has it, as last seen. */
        private final Map<String, Pod> seen = new HashMap<>();

        private final Workload db;
        private final AutoCloseable watch;
        private volatile int leader;

        private Members(Workload db, int leader) {
            this.db = db;
            lead(leader);
            watch = db.watchPods(model -> see(new Pod((ObjectNode) Json.tree(model))));
        }

        /** After a restart of the API server, the watch may show a pod's successor and never its end. */
        private synchronized void see(Pod pod) {
            if (!Ordinals.stem(pod.name()).equals(db.name()) || stopped.contains(pod.uid())) return;
            Pod before = seen.put(pod.name(), pod);
            if (before != null && !before.uid().equals(pod.uid())) noteStop(before);
            if (pod.terminating()) noteStop(pod);
        }

        private void noteStop(Pod pod) {
            if (!stopped.add(pod.uid())) return;
            history.add(pod.ordinal() == leader && db.pods().size() > 1 ? "FAILOVER" : pod.name());
            if (pod.ordinal() == leader) lead(pod.ordinal() == 0 ? 1 : 0);
        }

        /** As a real database does, it tries again while the API server is away. */
        public synchronized void lead(int ordinal) {
            leader = ordinal;
            Wait.eventually(() -> label(ordinal));
        }

        private void label(int ordinal) {
            db.pods().stream()
                    .filter(pod -> !pod.terminating())
                    .sorted(Comparator.comparing(pod -> pod.ordinal() == ordinal))
                    .forEach(pod -> db.cluster()
                            .api
                            .write(Write.metadata(
                                    Kind.POD,
                                    pod,
                                    Manifests.yaml("labels: {role: " + (pod.ordinal() == ordinal ? "master" : "null")
                                            + "}"))));
        }

        /** As HTTP calls: the leader by its label, a check and a hand-over. */
        public String hooks() {
            return LEADER_LABEL + ", check: " + http("check") + ", handOver: " + http("handOver");
        }

        public String http(String hook) {
            return "{port: admin, path: /%s/%s%s}"
                    .formatted(db.namespace(), hook, hook.equals("handOver") ? ", body: '$(POD_NAME)'" : "");
        }

        /** The same as commands, and the leader by a hook. */
        public String commands() {
            return "leader: {command: [leader]}, check: {command: [check]}, handOver: {command: [handOver]}";
        }

        private synchronized int answer(String hook, int ordinal) {
            if (broken.containsKey(hook)) return broken.get(hook);
            // The watch may also be late, and the order of the stops and the hand-over is what counts.
            if (hook.equals("handOver")) Wait.eventually(() -> db.pods().forEach(this::see));
            if (hook.equals("handOver") && ordinal == leader) {
                history.add("handed over");
                lead(ordinal == 0 ? 1 : 0);
                return 200;
            }
            if (hook.equals("remove")) history.add("removed " + ordinal);
            return switch (hook) {
                        case "leader" -> ordinal == leader;
                        case "check" -> ordinal != leader && !behind.contains(ordinal);
                        case "remove" -> true;
                        case "removed" -> history.contains("removed " + ordinal);
                        default -> false;
                    }
                    ? 200
                    : 503;
        }

        private Integer run(Pod job) {
            int code = answer(
                    job.spec().at("/containers/0/command/0").asText(),
                    Ordinals.of(job.spec().at("/containers/0/env/1/value").asText()));
            return code == 0 ? null : Integer.valueOf(code == 200 ? 0 : code == 404 ? 127 : 1);
        }
    }

    public FakeDatabase() {
        IntStream.range(0, 5)
                .forEach(ordinal -> servers.add(Programs.unchecked(() -> {
                    HttpServer server = HttpServer.create(new InetSocketAddress(FakeQueue.address(ordinal), port), 0);
                    server.setExecutor(threads);
                    server.createContext("/", exchange -> {
                        String[] path = exchange.getRequestURI().getPath().split("/", -1);
                        String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
                        Members members = clusters.get(path[1]);
                        int code = path[2].equals("handOver") && !body.equals(members.db.name() + "-" + ordinal)
                                ? 400
                                : members.answer(path[2], ordinal);
                        if (code != 0) LoopbackTls.reply(exchange, code, "secret-answer");
                    });
                    server.start();
                    return server;
                })));
    }

    /** Three members that declare the port. */
    public Consumer<ObjectNode> members() {
        return Manifests.replicas(3)
                .andThen(Manifests.with(
                        "/template/spec/containers/0/ports", "[{name: admin, containerPort: " + port + "}]"));
    }

    /** For pods that are running. */
    public Members start(Workload db, int leader) {
        Members members = new Members(db, leader);
        clusters.put(db.namespace(), members);
        SimulatedNodes.COMMANDS.put(db.namespace(), members::run);
        return members;
    }

    public Members of(Workload db) {
        return clusters.get(db.namespace());
    }

    @Override
    public void close() {
        clusters.values()
                .forEach(members -> Programs.unchecked(() -> {
                    members.watch.close();
                    return null;
                }));
        servers.forEach(server -> server.stop(0));
        threads.shutdownNow();
    }
}
