package io.steadyset.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Change;
import io.steadyset.api.Keys;
import io.steadyset.labelled.pending.NamespaceMarks;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.StatefulSetPolicy;
import io.steadyset.model.Stored;
import io.steadyset.set.plan.OptionChanges;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What applying a manifest does by leaving something out: a field goes if the earlier manifest had it.
 *
 * @param live a StatefulSet or a SteadySet
 */
record Reapplied(LiveSet live, Stored manifest) {
    /** Whether the set loses a replica count above the default of one. */
    boolean dropsReplicas() {
        JsonNode last = lastApplied();
        return lacksReplicas()
                && (last.isEmpty()
                        ? ofEarlierManifest("/f:spec", "f:replicas")
                        : last.path("spec").has("replicas"));
    }

    /** Helm 3 goes by its own record of the earlier manifest, and an autoscaler has taken over the trace of that. */
    boolean mayDropReplicas() {
        return lacksReplicas()
                && !dropsReplicas()
                && live.manifestWriters()
                        .anyMatch(entry -> entry.path("manager").asText().equals("helm")
                                && entry.path("operation").asText().equals("Update"));
    }

    List<Change> optionChanges() {
        JsonNode last = lastApplied();
        List<JsonNode> records = live.manifestWriters()
                .filter(entry -> entry.path("operation").asText().equals("Apply")
                        || entry.path("manager").asText().equals("helm"))
                .map(entry -> entry.at("/fieldsV1/f:spec"))
                .toList();
        return OptionChanges.between(
                live.spec(),
                manifest.spec(),
                path -> has(last.path("spec"), "", path)
                        || records.stream().anyMatch(fields -> has(fields, "f:", path)));
    }

    private static boolean has(JsonNode tree, String prefix, List<String> path) {
        for (String key : path) tree = tree.path(prefix + key);
        return !tree.isMissingNode();
    }

    private JsonNode lastApplied() {
        return Json.parseOrEmpty(live.annotation("kubectl.kubernetes.io/last-applied-configuration"));
    }

    /** The live set, opted in or not as it will be. */
    LiveSet marked(Optional<Stored> namespace, Optional<StatefulSetPolicy> policy) {
        LiveSet next = new LiveSet(live.json().deepCopy());
        Map.of("labels", Keys.ENABLED, "annotations", Keys.RESTARTS).forEach((map, key) -> {
            JsonNode value = manifest.metadata().path(map).path(key);
            if (!value.isMissingNode() || ofEarlierManifest("/f:metadata/f:" + map, "f:" + key))
                Json.put(next.json().withObject("/metadata/" + map), key, value);
        });
        if (policy.isPresent()) {
            next.json()
                    .withObject("/metadata/annotations")
                    .put(Keys.POLICY, policy.get().name());
            if (!next.consents()) next.json().withObject("/metadata/labels").put(Keys.ENABLED_BY_NAMESPACE, "true");
            return namespace
                    .map(found -> new NamespaceMarks(found).appliedTo(next))
                    .orElse(next);
        }
        return namespace
                .map(found -> new NamespaceMarks(found).appliedTo(next))
                .orElseGet(() -> NamespaceMarks.keptFrom(live, next));
    }

    private boolean lacksReplicas() {
        return !manifest.spec().hasNonNull("replicas") && live.setSpec().replicas() > 1;
    }

    private boolean ofEarlierManifest(String parent, String field) {
        return live.manifestWriters()
                .anyMatch(entry -> entry.path("fieldsV1").at(parent).has(field));
    }
}
