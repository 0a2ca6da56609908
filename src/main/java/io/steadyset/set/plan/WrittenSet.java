package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.SteadySetSpec;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ownership;
import io.steadyset.model.SetName;
import io.steadyset.model.Specs;
import io.steadyset.model.Stored;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A StatefulSet as a user wrote it.
 *
 * @param spec has no {@code replicas} if the count is left to whoever scales the set
 * @param dataVolume is still to be spelt out in the spec
 */
public record WrittenSet(
        SetName name,
        JsonNode labels,
        Map<String, String> annotations,
        ObjectNode spec,
        SteadySetSpec.@Nullable DataVolume dataVolume) {
    /** The live set with another spec. */
    public static WrittenSet edited(LiveSet live, ObjectNode spec) {
        return new WrittenSet(
                SetName.of(live),
                Json.tree(Ownership.inherited(live, "labels")),
                Ownership.inherited(live, "annotations"),
                spec,
                null);
    }

    /** The manifest of a StatefulSet or of a SteadySet. */
    public static WrittenSet of(Stored manifest, SteadySetSpec.@Nullable DataVolume dataVolume) {
        Specs.checkLimits(manifest.spec());
        return new WrittenSet(
                SetName.of(manifest),
                manifest.metadata().path("labels"),
                Ownership.inherited(manifest, "annotations"),
                Json.copy(manifest.spec()).remove(SteadySetSpec.FIELDS),
                dataVolume);
    }

    public WrittenSet named(String other) {
        return new WrittenSet(new SetName(name.namespace(), other), labels, annotations, spec, dataVolume);
    }
}
