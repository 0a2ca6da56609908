package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Stored;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * The record, kept in an annotation on each object we own, of which fields came from the
 * SteadySet. It tells a field that the user removed, which goes, from one that another tool added,
 * which stays. Being on the object, it is written together with what it describes.
 */
public record Applied(ObjectNode json) {

    public static Applied on(Stored object) {
        return new Applied(Json.parseOrEmpty(object.annotation(Keys.APPLIED)));
    }

    /** For a plain set: the template as its last writer left it. */
    public static Applied ofLastManifest(LiveSet set) {
        JsonNode written = Json.parseOrEmpty(set.annotation("kubectl.kubernetes.io/last-applied-configuration"))
                .at("/spec/template");
        // With no digests in the outline, each annotation in the manifest wins, as it does in an apply.
        return new Applied(Json.object()
                .set(
                        "template",
                        TemplateMerge.keysOf(
                                written.isObject() ? written : set.setSpec().template())));
    }

    /** Gives {@code object} these labels or annotations, and takes away those we gave it before. */
    public void merge(ObjectNode object, String map, Map<String, String> wanted) {
        ObjectNode values = object.withObject("/metadata/" + map);
        values.remove(Json.texts(json.path(map)));
        wanted.forEach(values::put);
        Json.putUnlessEmpty(json, map, Json.tree(new TreeSet<>(wanted.keySet())));
    }

    /** With what the record on another object says of the pod template. */
    Applied withTemplateOf(Stored other) {
        ObjectNode mixed = json.deepCopy();
        ObjectNode theirs = on(other).json;
        for (String key : List.of("template", Rollback.WRITTEN)) Json.put(mixed, key, theirs.path(key));
        return new Applied(mixed);
    }

    public void writeTo(ObjectNode object) {
        object.withObject("/metadata/annotations").put(Keys.APPLIED, Json.text(json));
    }
}
