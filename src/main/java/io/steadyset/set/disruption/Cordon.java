package io.steadyset.set.disruption;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Json;
import io.steadyset.model.Node;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether a cordon would keep a pod's successor from running. Without the roles to read nodes and volumes, nothing is known. */
final class Cordon {
    private Cordon() {}

    /** The claim whose volume is on the pod's own node alone, if that node is cordoned. */
    static Optional<String> volumeBehind(Cluster cluster, Pod pod) {
        return Scheduling.node(cluster, pod.node())
                .filter(node -> node.taintAgainst(pod.lastingSpec()).equals(Optional.of(Node.CORDON)))
                .flatMap(node -> pod.claims()
                        .filter(claim -> Scheduling.volumesOf(cluster, pod.namespace(), Stream.of(claim)).stream()
                                .anyMatch(volume -> isLocal(volume, node)))
                        .findFirst());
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
