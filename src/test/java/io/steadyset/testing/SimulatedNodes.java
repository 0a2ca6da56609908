package io.steadyset.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.steadyset.api.Keys;
import io.steadyset.kube.Api;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Size;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stands in for kubelets. No container exists: a scheduled pod runs and is ready, unless its image is
 * {@code crashing}, {@code missing} or {@code zombie}, or it has the annotation {@link #DEAD}. Its
 * log is the annotation {@link #LOG}. No running pod is given more than 100 CPUs.
 */
public final class SimulatedNodes {
    public static final String DEAD = "dead";
    public static final String LOG = "log";
    /** The namespaces in which a log has been read. */
    public static final Set<String> LOGS_READ = ConcurrentHashMap.newKeySet();

    /** By namespace: stands in for the command of a hook's Job, and gives its exit code. With null it goes on running. */
    public static final Map<String, Function<Pod, Integer>> COMMANDS = new ConcurrentHashMap<>();

    private static final int NODES = 4;
    private final Cluster cluster;
    private final SimulatedDisks disks;
    private final Map<String, Map<String, String>> started = new ConcurrentHashMap<>();

    SimulatedNodes(Cluster cluster) {
        this.cluster = cluster;
        this.disks = new SimulatedDisks(cluster);
        int port = LoopbackTls.serve(cluster.folder.resolve("kubelet.p12"), exchange -> {
                    String[] path = exchange.getRequestURI().getPath().split("/", -1);
                    if (path[1].equals("stats")) {
                        LoopbackTls.reply(exchange, 200, "{}");
                        return;
                    }
                    answerLog(cluster, exchange);
                })
                .port();
        for (int index = 0; index < NODES; index++)
            cluster.api.create(Kind.NODE, node("node-" + index, "zone-" + index, port));
    }

    static ObjectNode node(String name, String zone, int port) {
        return Manifests.yaml("""
                apiVersion: v1
                kind: Node
                metadata:
                  name: %1$s
                  labels: {kubernetes.io/hostname: %1$s, kubernetes.io/os: linux, topology.kubernetes.io/zone: %2$s}
                status:
                  capacity: {cpu: "1000", memory: 4Ti, pods: "5000"}
                  conditions: [{type: Ready, status: "True"}]
                  addresses: [{type: InternalIP, address: 127.0.0.1}]
                  daemonEndpoints: {kubeletEndpoint: {Port: %3$d}}
                """.formatted(name, zone, port));
    }

    /** As the kubelet does: the last lines, and of those the first bytes. A long last line follows many of its length. */
    private static String tail(String last, String query) {
        Map<String, String> options = Stream.of(query.split("&"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        String log = ("x".repeat(last.length()) + "\n").repeat(Integer.parseInt(options.get("tailLines")) - 1) + last;
        return log.substring(0, Math.min(log.length(), Integer.parseInt(options.get("limitBytes"))));
    }

    /** Returns whether it is done with the pod. */
    boolean sync(io.fabric8.kubernetes.api.model.Pod model) {
        ObjectMeta metadata = model.getMetadata();
        if (model.getSpec().getNodeName() == null) return true;
        boolean readyButDead = metadata.getAnnotations().containsKey(DEAD)
                && model.getStatus().getContainerStatuses().stream().anyMatch(container -> container.getReady());
        if (metadata.getAnnotations().containsKey(Keys.PEER))
            SimulatedDisks.project(new Pod((ObjectNode) Json.tree(model)));
        if (model.isMarkedForDeletion()) {
            if (!SimulatedDisks.stop(metadata.getNamespace(), metadata.getName())) return false;
            if (model.getStatus().getStartTime() == null && disks.hasMounted(metadata.getUid())) {
                // It has written to its volumes, and its first status has met the deletion.
                Pod pod = new Pod((ObjectNode) Json.tree(model));
                String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
                cluster.api.replaceStatus(Kind.POD, pod, Json.copy(pod.status()).put("startTime", now));
                return false;
            }
            if (metadata.getFinalizers().contains(Keys.MIGRATION)
                    && !Set.of("Succeeded", "Failed").contains(model.getStatus().getPhase())) {
                Pod pod = new Pod((ObjectNode) Json.tree(model));
                cluster.api.replaceStatus(
                        Kind.POD,
                        pod,
                        Json.copy(pod.status()).put("phase", "Succeeded").without("conditions"));
            }
            ObjectNode options = Json.object().put("gracePeriodSeconds", 0);
            options.putObject("preconditions").put("uid", metadata.getUid());
            cluster.api.send("DELETE", Kind.POD.path(metadata.getNamespace(), metadata.getName()), Api.JSON, options);
        } else if (readyButDead
                || !Objects.equals(metadata.getGeneration(), model.getStatus().getObservedGeneration())
                || model.getStatus().getStartTime() == null) {
            Pod pod = new Pod((ObjectNode) Json.tree(model));
            if (!pod.status().has("startTime") && !disks.mount(pod)) return false;
            if (pod.label(Keys.MIGRATION).isEmpty() && pod.label(Keys.HOOK).isEmpty())
                started.computeIfAbsent(pod.namespace(), any -> new ConcurrentHashMap<>())
                        .put(pod.uid(), pod.name());
            cluster.api.replaceStatus(Kind.POD, pod, pod.label(Keys.HOOK).isEmpty() ? status(pod) : ofHook(pod));
        }
        return true;
    }

    List<String> started(String namespace) {
        return started.getOrDefault(namespace, Map.of()).values().stream()
                .sorted()
                .toList();
    }

    private static ObjectNode ofHook(Pod pod) {
        ObjectNode status = status(pod);
        Integer code = pod.label(Keys.PURPOSE).equals("pull")
                ? null
                : COMMANDS.getOrDefault(pod.namespace(), any -> null).apply(pod);
        if (code == null) return status;
        status.put("phase", code == 0 ? "Succeeded" : "Failed")
                .withObject("/containerStatuses/0")
                .put("ready", false)
                .putObject("state")
                .putObject("terminated")
                .put("exitCode", code);
        return status;
    }

    private static ObjectNode status(Pod pod) {
        ObjectNode status = Json.copy(pod.status());
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        String started = status.path("startTime").asText(now);
        String image = pod.spec().at("/containers/0/image").asText();
        String waiting = Map.of("crashing", "CrashLoopBackOff", "missing", "ImagePullBackOff")
                .get(image);
        boolean dead = !pod.annotation(DEAD).isEmpty();
        boolean ready = waiting == null && !dead && !image.equals("zombie");
        // Endpoints may not be on loopback, so only pods that are called have an address there.
        boolean called = pod.spec().findValuesAsText("name").contains("admin");
        status.put("phase", image.equals("missing") ? "Pending" : "Running")
                .put("startTime", started)
                .put(
                        "podIP",
                        called
                                ? FakeQueue.address(pod.ordinal())
                                : !pod.label(Keys.MIGRATION).isEmpty()
                                        ? SimulatedDisks.address(pod)
                                        : "192.0.2."
                                                + (1 + Math.floorMod(pod.name().hashCode(), 250)));
        Json.put(status, "observedGeneration", pod.metadata().path("generation"));

        ArrayNode containers = status.putArray("containerStatuses");
        for (JsonNode container : pod.spec().path("containers")) {
            ObjectNode entry = containers
                    .addObject()
                    .put("name", container.path("name").asText())
                    .put("image", container.path("image").asText())
                    .put("imageID", "simulated")
                    .put("ready", ready)
                    .put("started", waiting == null)
                    .put("restartCount", image.equals("crashing") ? 3 : 0);
            entry.set("resources", container.path("resources"));
            if (waiting != null) entry.withObject("/state/waiting").put("reason", waiting);
            else entry.withObject("/state/running").put("startedAt", started);
        }
        ArrayNode conditions = status.putArray("conditions");
        boolean tooLarge = pod.spec().findValues("cpu").stream()
                .anyMatch(cpu -> Size.of("100").below(Size.of(cpu)));
        if (tooLarge && pod.generation() > 1)
            conditions
                    .addObject()
                    .put("type", "PodResizePending")
                    .put("status", "True")
                    .put("reason", "Infeasible");
        for (String type : List.of("ContainersReady", "Ready"))
            conditions
                    .addObject()
                    .put("type", type)
                    .put("status", ready ? "True" : "False")
                    .put("lastTransitionTime", dead ? now : started);
        return status;
    }

    static void answerLog(Cluster cluster, HttpExchange exchange) throws IOException {
        String[] path = exchange.getRequestURI().getPath().split("/", -1);
        LOGS_READ.add(path[2]);
        LoopbackTls.reply(
                exchange,
                200,
                tail(
                        cluster.api
                                .get(Kind.POD, path[2], path[3])
                                .map(pod -> SimulatedDisks.log(path[2], path[3]).orElse(new Pod(pod).annotation(LOG)))
                                .orElse(""),
                        exchange.getRequestURI().getQuery()));
    }
}
