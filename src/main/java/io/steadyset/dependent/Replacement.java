package io.steadyset.dependent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Relabel;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The new set is the old one in all but the changed fields: same pod template, whoever wrote it, same count, same metadata. */
public final class Replacement {
    private Replacement() {}

    /**
     * The spec fields that a recreate has to carry: the immutable fields, and a pod template that is valid only together
     * with them.
     */
    public static ObjectNode changes(SetSpec live, SetSpec target, boolean inPlace) {
        ObjectNode changes = live.immutableChangesTo(target);
        if (!live.sameStructure(target) && !inPlace) {
            changes.set("template", target.template());
            UpdateStrategy.of(target).putOn(changes);
        }
        return changes;
    }

    /** With a new selector every pod must match it, whichever revision it is on. */
    public static @Nullable Relabel relabel(SetSpec live, SetSpec target) {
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
    public static Relabel undo(Relabel relabel, SetSpec old) {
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
        ObjectNode set = SetName.of(old).skeleton();
        ObjectNode metadata = set.withObject("/metadata");
        for (String field : List.of("labels", "annotations", "ownerReferences"))
            Json.put(metadata, field, old.metadata().path(field));
        Json.putUnlessEmpty(metadata, "finalizers", Json.tree(recreation.finalizers()));
        metadata.withObject("/annotations").put(Keys.REPLACES, recreation.uid());
        if (recreation.applied() != null) metadata.withObject("/annotations").put(Keys.APPLIED, recreation.applied());
        ObjectNode spec = Json.copy(spec(old, recreation).json());
        // Until it has found its revisions, the controller must not take any pod for outdated.
        UpdateStrategy.ON_DELETE.putOn(spec);
        set.set("spec", spec);
        PendingChange.carry(old, set);
        return new LiveSet(set);
    }

    /** The specs by which its pods and claims are found while a recreate is under way. */
    public static List<SetSpec> specs(@Nullable LiveSet live, RecreationStatus recreation) {
        LiveSet old = recreation.saved() == null ? live : new LiveSet(recreation.saved());
        return old == null ? List.of() : List.of(spec(old, recreation), old.setSpec());
    }

    public static boolean is(LiveSet set, RecreationStatus recreation) {
        return set.annotation(Keys.REPLACES).equals(recreation.uid());
    }

    /**
     * The pods that run the new set's template under the old set's name for that revision. The name differs after a change of
     * labels, an upgrade of Kubernetes or a hash collision.
     */
    public static List<Pod> podsToRelabel(LiveSet set, Snapshot snapshot, RecreationStatus recreation) {
        String former = recreation.savedSet(LiveSet::new).updateRevision();
        return isRenamed(set, recreation)
                ? snapshot.standingPods()
                        .filter(pod -> pod.revision().equals(former))
                        .toList()
                : List.of();
    }

    /** Whether the controller sees the running pods as up to date, as far as they were under the old set. */
    public static boolean takesPodsForCurrent(LiveSet set, Snapshot snapshot, RecreationStatus recreation) {
        return set.observed()
                && (!isRenamed(set, recreation)
                        || (podsToRelabel(set, snapshot, recreation).isEmpty() && snapshot.revisionsAreCounted()));
    }

    private static boolean isRenamed(LiveSet set, RecreationStatus recreation) {
        LiveSet old = recreation.savedSet(LiveSet::new);
        return set.setSpec().template().equals(spec(old, recreation).template())
                && !recreation.changes().has("template")
                && Json.digest(old.setSpec().template()).equals(recreation.template())
                && !set.updateRevision().equals(old.updateRevision());
    }

    /** The new set with the old one's field managers, and no longer marked as a replacement. */
    static LiveSet finished(LiveSet set, LiveSet old) {
        LiveSet finished = set.copy();
        finished.json().withObject("/metadata/annotations").remove(Keys.REPLACES);
        JsonNode managers = old.metadata().path("managedFields");
        // On a labelled set the webhook has put them back in the create, and the set's writers may have moved on since.
        if (set.manifestWriters()
                .anyMatch(entry -> entry.path("manager").asText().equals(Keys.FIELD_MANAGER)))
            // The server ignores an empty list, and takes one empty entry to mean that.
            finished.json()
                    .withObject("/metadata")
                    .set("managedFields", managers.isEmpty() ? Json.array(Stream.of(Json.object())) : managers);
        return finished;
    }

    /** Either set, without the marks of a recreate. */
    static LiveSet unmarked(LiveSet set) {
        LiveSet unmarked = set.withFinalizer(Keys.GUARD, false);
        if (unmarked.metadata().get("annotations") instanceof ObjectNode annotations) annotations.remove(Keys.REPLACES);
        return unmarked;
    }

    /** Whether an admission webhook has changed the template in the create. At generation 1, nobody else can have. */
    public static boolean lostTemplate(LiveSet set, RecreationStatus recreation) {
        return set.generation() == 1
                && !set.setSpec()
                        .template()
                        .equals(spec(recreation.savedSet(LiveSet::new), recreation)
                                .template());
    }

    /** Whether the new set is still on the OnDelete that it was created with. */
    public static boolean lacksStrategy(LiveSet set, RecreationStatus recreation) {
        return set.setSpec().onDelete()
                && !spec(recreation.savedSet(LiveSet::new), recreation).onDelete();
    }
}
