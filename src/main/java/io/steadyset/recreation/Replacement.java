package io.steadyset.recreation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.RecreationStatus;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Planner;
import java.util.List;

/** The new set is the old one in all but the changed fields: same pod template, whoever wrote it, same count, same metadata. */
final class Replacement {
    private Replacement() {}

    static LiveSet of(LiveSet old, RecreationStatus recreation) {
        ObjectNode set = Planner.skeleton(old);
        ObjectNode metadata = set.withObject("/metadata");
        for (String field : List.of("labels", "annotations", "ownerReferences"))
            Json.put(metadata, field, old.metadata().path(field));
        Json.putUnlessEmpty(metadata, "finalizers", Json.tree(recreation.finalizers()));
        metadata.withObject("/annotations").put(Keys.REPLACES, recreation.uid());
        ObjectNode spec = Json.copy(old.spec());
        recreation.changes().forEachEntry((field, value) -> Json.put(spec, field, value));
        // Until it has found its revisions, the controller must not take any pod for outdated.
        spec.putObject("updateStrategy").put("type", "OnDelete");
        set.set("spec", spec);
        return new LiveSet(set);
    }
}
