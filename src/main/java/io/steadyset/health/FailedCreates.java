package io.steadyset.health;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Journal;
import io.steadyset.cluster.Kind;
import io.steadyset.cluster.Step;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Problem;
import io.steadyset.plan.Snapshot;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;

/** A StatefulSet that cannot create a pod or its claim says why only in an Event. */
public record FailedCreates(Api api, Journal journal) {
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(3);

    /** Empty unless the set should be creating a pod right now. */
    public Optional<Step> check(LiveSet set, Snapshot snapshot) {
        OptionalInt missing = set.setSpec()
                .ordinals()
                .filter(ordinal -> snapshot.pod(set.name() + "-" + ordinal).isEmpty())
                .findFirst();
        boolean ordered = set.setSpec().ordered();
        if (missing.isEmpty()
                || (ordered
                        && snapshot.pods().stream()
                                .anyMatch(pod -> pod.ordinal() < missing.getAsInt() && !pod.ready())))
            return Optional.empty();
        String pod = set.name() + "-" + missing.getAsInt();

        // A failure counts until the pod is next created.
        ObjectNode events = api.send(
                "GET",
                Kind.EVENT.path(set.namespace()) + "?fieldSelector=" + Api.encode("involvedObject.uid=" + set.uid()),
                Api.JSON,
                null);
        events.path("items")
                .valueStream()
                .filter(event -> event.path("reason").asText().endsWith("Create")
                        && event.path("message").asText().contains("Pod " + pod + " in"))
                .max(Comparator.comparing(
                                (JsonNode event) -> event.path("lastTimestamp").asText())
                        .thenComparingLong(
                                event -> event.at("/metadata/resourceVersion").asLong()))
                .filter(event -> event.path("reason").asText().equals("FailedCreate"))
                .map(event -> event.path("message").asText().replaceFirst("^.*? failed error: ", ""))
                .filter(cause -> !cause.contains("already exists"))
                .ifPresent(cause -> journal.report(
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
        return Optional.of(new Step("PodsNotReady", "waiting for " + pod + " to be created", LOOK_AGAIN));
    }
}
