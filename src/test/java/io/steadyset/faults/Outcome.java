package io.steadyset.faults;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A namespace without its UIDs, times and versions, so that two runs of one operation can be compared. */
final class Outcome {
    private Outcome() {}

    /** @param before the pods and claims that were there at the start */
    static Map<String, String> of(Workload db, Set<String> before) {
        Map<String, String> facts = new TreeMap<>();
        for (Kind kind : List.of(
                Kind.STEADY_SET,
                Kind.POLICY,
                Kind.JOB,
                Kind.CHANGE,
                Kind.STATEFUL_SET,
                Kind.POD,
                Kind.CLAIM,
                Kind.SERVICE)) {
            for (Stored object : db.all(kind)) {
                ObjectNode described = describe(kind, object);
                if (kind == Kind.POD || kind == Kind.CLAIM) described.put("kept", before.contains(object.uid()));
                described.put("terminating", object.terminating());
                described.set("finalizers", Json.tree(object.finalizers()));
                described.set("owners", Json.array(object.owners().stream().map(owner -> owner.path("kind"))));
                described.set(
                        "labels",
                        Json.copy(object.metadata().path("labels"))
                                .put(Keys.OWNER, !object.label(Keys.OWNER).isEmpty()));
                described.set(
                        "annotations",
                        Json.tree(Json.keys(object.metadata().path("annotations")).stream()
                                // The binder adds this only if it sees the claim before its volume.
                                .filter(key -> !key.endsWith("/storage-provisioner"))
                                .toList()));
                described.forEachEntry((field, value) -> facts.put(
                        kind.plural() + "/" + object.name().replaceFirst("-pods-.*", "-pods") + " " + field,
                        Json.text(value)));
            }
        }
        return facts;
    }

    private static ObjectNode describe(Kind kind, Stored object) {
        ObjectNode spec = Json.copy(object.spec());
        return switch (kind) {
            case STATEFUL_SET ->
                spec.<ObjectNode>setAll(Json.copy(object.status()).retain("updatedReplicas", "readyReplicas"))
                        .set(
                                "managers",
                                Json.tree(new TreeSet<>(object.metadata().findValuesAsText("manager"))));
            case POD ->
                spec.retain("subdomain")
                        .<ObjectNode>setAll(
                                Json.copy(object.spec().at("/containers/0")).retain("image", "resources"))
                        .set("claims", Json.tree(new TreeSet<>(object.spec().findValuesAsText("claimName"))));
            case CLAIM ->
                spec.retain("resources").set("capacity", object.status().path("capacity"));
            case SERVICE -> spec.retain("selector", "ports");
            default ->
                Json.copy(object.status())
                        .retain(
                                "phase",
                                "observedGeneration",
                                "restartsAvoided",
                                "recreation",
                                "rollout",
                                "bridge",
                                "drain",
                                "stop",
                                "sets",
                                "ledger")
                        .put("generation", object.generation())
                        .<ObjectNode>set("plannedRestarts", object.status().at("/plan/restarts"))
                        .set(
                                "conditions",
                                Json.tree(object.status()
                                        .path("conditions")
                                        .valueStream()
                                        .map(each -> each.path("type").asText() + " "
                                                + each.path("reason").asText())
                                        .sorted()
                                        .toList()));
        };
    }

    static List<String> differences(Map<String, String> expected, Map<String, String> found) {
        return Stream.concat(expected.keySet().stream(), found.keySet().stream())
                .distinct()
                .filter(key -> !Objects.equals(expected.get(key), found.get(key)))
                .map(key -> key + " is " + found.get(key) + " instead of " + expected.get(key))
                .toList();
    }
}
