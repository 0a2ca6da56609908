package io.steadyset.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Kind;
import io.steadyset.plan.Json;
import io.steadyset.plan.Pod;
import io.steadyset.plan.Size;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;

/** Stands in for kubelets: a scheduled pod runs and is ready, unless its image is called {@code crashing}. No running pod is given more than 100 CPUs. No container exists. */
final class SimulatedNodes {
    private static final int NODES = 4;
    private final Cluster cluster;

    SimulatedNodes(Cluster cluster) {
        this.cluster = cluster;
        for (int index = 0; index < NODES; index++) {
            cluster.api.send("POST", "api/v1/nodes", Api.JSON, Manifests.yaml("""
                    apiVersion: v1
                    kind: Node
                    metadata:
                      name: node-%1$d
                      labels: {kubernetes.io/hostname: node-%1$d, kubernetes.io/os: linux, topology.kubernetes.io/zone: zone-%1$d}
                    status:
                      capacity: {cpu: "1000", memory: 4Ti, pods: "5000"}
                      conditions: [{type: Ready, status: "True"}]
                    """.formatted(index)));
        }
    }

    void sync(io.fabric8.kubernetes.api.model.Pod model) {
        ObjectMeta metadata = model.getMetadata();
        if (model.getSpec().getNodeName() == null) return;
        if (model.isMarkedForDeletion()) {
            ObjectNode options = Json.object().put("gracePeriodSeconds", 0);
            options.putObject("preconditions").put("uid", metadata.getUid());
            cluster.api.send("DELETE", Kind.POD.path(metadata.getNamespace(), metadata.getName()), Api.JSON, options);
        } else if (!Objects.equals(metadata.getGeneration(), model.getStatus().getObservedGeneration())
                || model.getStatus().getStartTime() == null) {
            Pod pod = new Pod((ObjectNode) Json.tree(model));
            cluster.api.replaceStatus(Kind.POD, pod, status(pod));
        }
    }

    private static ObjectNode status(Pod pod) {
        ObjectNode status = Json.copy(pod.status());
        String started = status.path("startTime")
                .asText(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
        status.put("phase", "Running")
                .put("startTime", started)
                .put(
                        "podIP",
                        pod.spec().findValuesAsText("name").contains("admin")
                                ? FakeQueue.address(pod.ordinal())
                                : "192.0.2." + (1 + Math.floorMod(pod.name().hashCode(), 250)));
        Json.put(status, "observedGeneration", pod.metadata().path("generation"));
        boolean ready = true;
        ArrayNode containers = status.putArray("containerStatuses");
        for (JsonNode container : pod.spec().path("containers")) {
            boolean crashing = container.path("image").asText().equals("crashing");
            ready &= !crashing;
            ObjectNode entry = containers
                    .addObject()
                    .put("name", container.path("name").asText())
                    .put("image", container.path("image").asText())
                    .put("imageID", "simulated")
                    .put("ready", !crashing)
                    .put("started", !crashing)
                    .put("restartCount", crashing ? 3 : 0);
            entry.set("resources", container.path("resources"));
            if (crashing) entry.withObject("/state/waiting").put("reason", "CrashLoopBackOff");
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
                    .put("lastTransitionTime", started);
        return status;
    }
}
