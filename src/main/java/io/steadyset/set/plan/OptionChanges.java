package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Retention;
import io.steadyset.api.SteadySetSpec;
import io.steadyset.model.Json;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Specs;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Edits that take no work, so that no plan of the operator's has them, but that change what it does later. */
public final class OptionChanges {
    /** The planner lists what these lead to. */
    private static final List<String> PLANNED = List.of("services", "dataVolume");

    private OptionChanges() {}

    /** @param goes whether a field that the manifest's spec leaves out is removed, by its path */
    public static List<Change> between(JsonNode live, JsonNode manifest, Predicate<List<String>> goes) {
        return Difference.between("", options(live), options(applied(live, manifest, List.of(), goes))).stream()
                .map(difference -> difference.as(Change.Method.Update, Cause.Other))
                .toList();
    }

    private static JsonNode options(JsonNode spec) {
        ObjectNode options = Json.copy(spec).retain(SteadySetSpec.FIELDS).remove(PLANNED);
        options.set(SetSpec.RETENTION, Json.tree(Specs.read(spec.path(SetSpec.RETENTION), Retention.class)));
        return options;
    }

    /** What the API server would store. */
    private static JsonNode applied(JsonNode live, JsonNode manifest, List<String> path, Predicate<List<String>> goes) {
        if (manifest.isNull()) return MissingNode.getInstance();
        if (manifest.isMissingNode()) return goes.test(path) ? manifest : live;
        if (manifest.isNumber() && live.isNumber() && manifest.decimalValue().compareTo(live.decimalValue()) == 0)
            return live;
        if (!manifest.isObject()) return manifest;
        ObjectNode merged = Json.object();
        for (String key : Json.keys(live, manifest))
            Json.put(
                    merged,
                    key,
                    applied(
                            live.path(key),
                            manifest.path(key),
                            Stream.concat(path.stream(), Stream.of(key)).toList(),
                            goes));
        return merged;
    }
}
