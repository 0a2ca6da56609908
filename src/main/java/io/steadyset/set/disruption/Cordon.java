package io.steadyset.set.disruption;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Whether a cordon would keep a pod's successor from running. Without the roles to read nodes and volumes, nothing is known. */
final class Cordon {
    private Cordon() {}

    /** The claim whose volume is on the pod's own node alone, if that node is cordoned. */
    static Optional<String> volumeBehind(Cluster cluster, Snapshot snapshot, Pod pod) {
        if (pod.node().isEmpty() || pod.spec().path("tolerations").valueStream().anyMatch(Cordon::tolerates))
            return Optional.empty();
        try {
            Stored node = cluster.find(Kind.NODE, "", pod.node())
                    .filter(found -> found.spec().path("unschedulable").asBoolean())
                    .orElse(null);
            if (node == null) return Optional.empty();
            return snapshot.claims().stream()
                    .filter(claim -> claim.bound() && pod.mounts(claim.name()))
                    .filter(claim -> cluster.find(Kind.VOLUME, "", claim.volumeName())
                            .filter(volume -> isLocal(volume, node))
                            .isPresent())
                    .map(Claim::name)
                    .findFirst();
        } catch (ApiError e) {
            if (!e.unauthorised()) throw e;
            return Optional.empty();
        }
    }

    private static boolean tolerates(JsonNode toleration) {
        return Set.of("", "node.kubernetes.io/unschedulable")
                        .contains(toleration.path("key").asText())
                && !toleration.path("effect").asText().equals("NoExecute");
    }

    /** Each driver has a key of its own, whose value is the node's name. */
    private static boolean isLocal(Stored volume, Stored node) {
        JsonNode terms = volume.spec().at("/nodeAffinity/required/nodeSelectorTerms");
        List<List<String>> names = List.of(List.of(node.name()), List.of(node.label("kubernetes.io/hostname")));
        return !terms.isEmpty()
                && terms.valueStream()
                        .allMatch(term -> term.findParents("operator").stream()
                                .anyMatch(rule -> rule.path("operator").asText().equals("In")
                                        && names.contains(Json.texts(rule.path("values")))));
    }
}
