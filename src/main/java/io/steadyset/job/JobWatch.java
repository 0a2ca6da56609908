package io.steadyset.job;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.step.Cluster;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a {@link HelperJob} has come, from its pod.
 *
 * @param container the status of the pod's container; empty until there is one
 */
public record JobWatch(Stored job, @Nullable Pod pod, JsonNode container) {

    /** @param pods any pods among which the Job's own may be */
    public static JobWatch of(Stored job, List<Pod> pods, String containerName) {
        Pod pod = pods.stream()
                .filter(each -> each.ownedBy(job.uid()))
                .findFirst()
                .orElse(null);
        return new JobWatch(
                job,
                pod,
                Stream.ofNullable(pod)
                        .flatMap(Pod::containerStatuses)
                        .filter(each -> each.path("name").asText().equals(containerName))
                        .findFirst()
                        .orElseGet(Json::object));
    }

    public boolean running() {
        return container.path("state").has("running");
    }

    /** The container's {@code terminated} state, or a missing node. */
    public JsonNode ended() {
        return container.at("/state/terminated");
    }

    /** Whether the container has ended by itself, and not because its pod was deleted or evicted. */
    public boolean exited() {
        return ended().isObject() && pod != null && !pod.terminating() && !pod.isTrue("DisruptionTarget");
    }

    /** Whether no result will come any more. */
    public boolean over() {
        return ended().isObject() || job.isTrue("Failed") || job.isTrue("Complete");
    }

    /** Why the kubelet has turned the pod away, such as OutOfcpu. */
    public Optional<String> rejection() {
        return Optional.ofNullable(pod)
                .filter(found -> found.finished() && !ended().has("startedAt"))
                .map(found -> found.status().path("reason").asText())
                .filter(reason -> !reason.isEmpty());
    }

    /** What a Job that neither runs nor is over is waiting for. */
    public String whyNotStarted() {
        if (pod == null) return "its pod has not been created";
        return pod.node().isEmpty()
                ? pod.anyCondition("PodScheduled").path("message").asText("its pod has no node yet")
                : container.at("/state/waiting/reason").asText("ContainerCreating");
    }

    /** The last Warning about an object, such as why a volume is not mounted or not provisioned. */
    public static Optional<String> lastWarning(Cluster cluster, Stored object) {
        return cluster.read(Kind.EVENT.path(object.namespace()) + "?fieldSelector="
                        + Names.encode("type=Warning,involvedObject.uid=" + object.uid()))
                .path("items")
                .valueStream()
                .max(Comparator.comparingLong(
                        event -> event.at("/metadata/resourceVersion").asLong()))
                .map(event -> event.path("reason").asText() + ": "
                        + Names.shortened(event.path("message").asText(), 300));
    }
}
