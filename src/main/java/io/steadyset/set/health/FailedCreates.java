package io.steadyset.set.health;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.HealthStatus;
import io.steadyset.api.HealthStatus.Missing;
import io.steadyset.api.Reason;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Snapshot;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.step.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;

/** A StatefulSet that cannot create a pod or its claim says why only in an Event. */
record FailedCreates(Cluster cluster, HealthStatus memory, Instant now) {
    /** An Event outlives its cause, so the pod must also stay missing for longer than creating it takes. */
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    Optional<PodFailure> check(LiveSet set, Snapshot snapshot) {
        Missing before = memory.missing;
        memory.missing = null;
        OptionalInt missing = set.setSpec()
                .ordinals()
                .filter(ordinal -> snapshot.pod(set.name() + "-" + ordinal).isEmpty())
                .findFirst();
        if (missing.isEmpty()
                || (set.setSpec().ordered()
                        && snapshot.pods().stream()
                                .anyMatch(pod -> pod.ordinal() < missing.getAsInt() && !pod.ready())))
            return Optional.empty();
        String pod = set.name() + "-" + missing.getAsInt();
        String cause = lastFailure(set, pod).orElse(null);
        if (cause == null) return Optional.empty();

        memory.missing = before != null && before.pod().equals(pod) && before.generation() == set.generation()
                ? before
                : new Missing(pod, set.generation(), now.toString());
        if (now.isBefore(Instant.parse(memory.missing.since()).plus(PATIENCE))) return Optional.empty();
        return Optional.of(new PodFailure(
                pod,
                cause.contains(" quota")
                        ? Problem.of(
                                Reason.QuotaExceeded,
                                "replicas",
                                "pod " + pod + " cannot be created: " + cause,
                                "Raise the ResourceQuota, or ask for less.")
                        : Problem.of(
                                Reason.PodsCannotBeCreated,
                                "template",
                                "pod " + pod + " cannot be created: " + cause,
                                "Correct the spec, or provide what it refers to.")));
    }

    /** A failure counts until the pod is next created. */
    private Optional<String> lastFailure(LiveSet set, String pod) {
        ObjectNode events = cluster.read(
                Kind.EVENT.path(set.namespace()) + "?fieldSelector=" + Names.encode("involvedObject.uid=" + set.uid()));
        return events.path("items")
                .valueStream()
                .filter(event -> event.path("reason").asText().endsWith("Create")
                        && event.path("message").asText().contains("Pod " + pod + " in"))
                .max(Comparator.comparing(
                                (JsonNode event) -> event.path("lastTimestamp").asText())
                        .thenComparingLong(
                                event -> event.at("/metadata/resourceVersion").asLong()))
                .filter(event -> event.path("reason").asText().equals("FailedCreate"))
                .map(event -> event.path("message").asText().replaceFirst("^.*? failed error: ", ""))
                .filter(cause -> !cause.contains("already exists"));
    }
}
