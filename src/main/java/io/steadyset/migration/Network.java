package io.steadyset.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Peer;
import io.steadyset.api.Reason;
import io.steadyset.job.JobPod;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Selector;
import io.steadyset.model.Stored;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The NetworkPolicies between a sender and its receiver, which have the same labels. A rule with an {@code ipBlock} is taken to let them
 * through, and the first connection shows whether it does.
 */
record Network(List<Stored> policies, Map<String, String> labels, Map<String, String> namespaceLabels) {
    private static final String REMEDY = "Allow TCP port " + Peer.PORT + " from and to the pods with the label "
            + Keys.MIGRATION + " in this namespace.";

    static Network of(Migration migration) {
        ObjectNode metadata = JobPod.metadata();
        metadata.withObject("/labels").put(Keys.MIGRATION, migration.uid());
        Map<String, String> labels =
                Json.strings(migration.request().decorate(metadata).path("labels"));
        List<Stored> policies = migration.cluster().listIfAllowed(Kind.NETWORK_POLICY, migration.namespace()).stream()
                .filter(policy -> new Selector(policy.spec().path("podSelector")).matches(labels))
                .toList();
        return new Network(
                policies,
                labels,
                policies.isEmpty()
                        ? Map.of()
                        : migration.ownNamespace().map(Stored::labels).orElse(Map.of()));
    }

    /** Throws a refusal that names the policies which keep the two apart. */
    void demandOpen() {
        for (List<String> way : List.of(List.of("Ingress", "ingress", "from"), List.of("Egress", "egress", "to"))) {
            List<Stored> isolating = policies.stream()
                    .filter(policy ->
                            Json.texts(policy.spec().path("policyTypes")).contains(way.get(0)))
                    .toList();
            if (!isolating.isEmpty()
                    && isolating.stream()
                            .flatMap(policy -> policy.spec().path(way.get(1)).valueStream())
                            .noneMatch(rule -> anyOrNone(rule.path("ports"), Network::isThePort)
                                    && anyOrNone(rule.path(way.get(2)), this::isThePeer)))
                throw new Refusal(Problem.of(
                        Reason.NetworkBlocked,
                        "placement",
                        "NetworkPolicy " + named(isolating) + " allows no " + way.get(1)
                                + " between the Jobs on the two nodes",
                        REMEDY));
        }
    }

    Problem unreachable() {
        return noAnswer("The old volume is untouched. " + REMEDY + " Then create a new VolumeMigration.");
    }

    Problem cutOff() {
        return noAnswer("Check the network between the nodes; the copy goes on where it was. " + REMEDY);
    }

    private Problem noAnswer(String remedy) {
        return Problem.of(
                Reason.NetworkBlocked,
                "placement",
                "the Job beside the old volume cannot reach the one beside the new volume"
                        + (policies.isEmpty() ? "" : "; NetworkPolicy " + named(policies) + " applies to them"),
                remedy);
    }

    private static String named(List<Stored> policies) {
        return Names.few(policies.stream().map(Stored::name).toList());
    }

    private static boolean anyOrNone(JsonNode list, Predicate<JsonNode> test) {
        return list.isEmpty() || list.valueStream().anyMatch(test);
    }

    private static boolean isThePort(JsonNode rule) {
        JsonNode port = rule.path("port");
        return rule.path("protocol").asText("TCP").equals("TCP")
                && (port.isMissingNode()
                        || port.asText().equals(CopyPod.PORT_NAME)
                        || (port.isInt()
                                && port.asInt() <= Peer.PORT
                                && Peer.PORT <= rule.path("endPort").asInt(port.asInt())));
    }

    private boolean isThePeer(JsonNode peer) {
        return new Selector(peer.path("podSelector")).matches(labels)
                && new Selector(peer.path("namespaceSelector")).matches(namespaceLabels);
    }
}
