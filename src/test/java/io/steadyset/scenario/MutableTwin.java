package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.testing.Workload;
import java.util.List;

/**
 * A ReplicationController that stands for a StatefulSet with no immutable field. It has the same pod template under the
 * same merge rules, and a selector that can change. The other fields are annotations.
 */
final class MutableTwin {
    private static final List<String> ANNOTATED =
            List.of("serviceName", "podManagementPolicy", SetSpec.CLAIM_TEMPLATES);

    private MutableTwin() {}

    /** Of a manifest, or of a patch. */
    static ObjectNode of(JsonNode set) {
        ObjectNode twin = Json.copy(set);
        ObjectNode spec = twin.withObject("/spec");
        if (twin.has("kind")) twin.put("apiVersion", "v1").put("kind", "ReplicationController");
        if (spec.has("selector")) spec.set("selector", spec.at("/selector/matchLabels"));
        for (String field : ANNOTATED) {
            if (spec.has(field)) twin.withObject("/metadata/annotations").put(field, Json.text(spec.remove(field)));
        }
        return twin;
    }

    /** The StatefulSet manifest that the stored twin stands for. */
    static ObjectNode read(Workload twin) {
        Stored stored = new Stored.Any((ObjectNode) Json.parse(twin.kubectl("get", "rc/db", "-o", "json")));
        ObjectNode spec = Json.copy(stored.spec());
        spec.set("selector", Json.object().set("matchLabels", spec.path("selector")));
        ANNOTATED.stream()
                .filter(field -> !stored.annotation(field).isEmpty())
                .forEach(field -> spec.set(field, Json.parse(stored.annotation(field))));
        return yaml("{apiVersion: apps/v1, kind: StatefulSet}").set("spec", spec);
    }
}
