package io.steadyset.operation.recreation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Relabel;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.pending.PendingChange;
import io.steadyset.plan.Planner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The new set is the old one in all but the changed fields: same pod template, whoever wrote it, same count, same metadata. */
public final class Replacement {
    private Replacement() {}

    /** The spec fields that a recreate has to carry: the immutable ones, and the template if it is valid only beside them. */
    static ObjectNode changes(SetSpec live, SetSpec target, boolean inPlace) {
        ObjectNode changes = live.immutableChangesTo(target);
        if (!live.sameStructure(target) && !inPlace) {
            changes.set("template", target.template());
            changes.set("updateStrategy", target.json().path("updateStrategy"));
        }
        return changes;
    }

    /** With a new selector every pod must match it, whichever revision it is on. */
    static @Nullable Relabel relabel(SetSpec live, SetSpec target) {
        if (live.selector().equals(target.selector())) return null;
        ObjectNode pods = Json.mergePatch(Json.tree(live.podLabels()), Json.tree(target.podLabels()));
        target.serviceSelector().forEach(pods::put);
        return new Relabel(
                pods,
                Json.mergePatch(
                        Json.tree(live.selector().matchLabels()),
                        Json.tree(target.selector().matchLabels())));
    }

    /** The patches that give the old labels back. */
    static Relabel undo(Relabel relabel, SetSpec old) {
        ObjectNode pods = Json.object();
        ObjectNode claims = Json.object();
        Json.keys(relabel.pods()).forEach(key -> pods.put(key, old.podLabels().get(key)));
        Json.keys(relabel.claims())
                .forEach(key -> claims.put(key, old.selector().matchLabels().get(key)));
        return new Relabel(pods, claims);
    }

    /** The spec that the new set ends with. */
    public static SetSpec spec(LiveSet old, RecreationStatus recreation) {
        ObjectNode spec = Json.copy(old.spec());
        Relabel relabel = recreation.relabel();
        if (relabel != null)
            relabel.pods()
                    .forEachEntry((key, value) -> Json.put(spec.withObject("/template/metadata/labels"), key, value));
        recreation.changes().forEachEntry((field, value) -> Json.put(spec, field, value));
        return new SetSpec(spec);
    }

    static LiveSet of(LiveSet old, RecreationStatus recreation) {
        ObjectNode set = Planner.skeleton(old);
        ObjectNode metadata = set.withObject("/metadata");
        for (String field : List.of("labels", "annotations", "ownerReferences"))
            Json.put(metadata, field, old.metadata().path(field));
        Json.putUnlessEmpty(metadata, "finalizers", Json.tree(recreation.finalizers()));
        metadata.withObject("/annotations").put(Keys.REPLACES, recreation.uid());
        if (recreation.applied() != null) metadata.withObject("/annotations").put(Keys.APPLIED, recreation.applied());
        ObjectNode spec = Json.copy(spec(old, recreation).json());
        // Until it has found its revisions, the controller must not take any pod for outdated.
        spec.putObject("updateStrategy").put("type", "OnDelete");
        set.set("spec", spec);
        PendingChange.carry(old, set);
        return new LiveSet(set);
    }

    /** The specs by which its pods and claims are found while a recreate is under way. */
    public static List<SetSpec> specs(@Nullable LiveSet live, RecreationStatus recreation) {
        LiveSet old = recreation.saved() == null ? live : new LiveSet(recreation.saved());
        return old == null ? List.of() : List.of(spec(old, recreation), old.setSpec());
    }
}
