package io.steadyset.set.strategy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.SetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import java.util.Optional;

/**
 * A StatefulSet's {@code updateStrategy}. No other class writes that field.
 *
 * <p>The operator overrides the user's strategy for a while, in four ways:
 *
 * <ul>
 *   <li>{@link #ON_DELETE}, while the operator replaces the pods itself, and while a new set finds its revisions.
 *   <li>{@link #paused}, while running pods are patched to a new revision.
 *   <li>{@link #containing}, to keep a failing revision from further pods.
 *   <li>{@link #withZeroPartition}, so that a plain set's stuck pod comes back on the newest revision.
 * </ul>
 *
 * The user's strategy is in the status before the set loses it: see {@link #saved}. A plain set also has it in a {@link
 * #note}, because many backups leave out the status.
 */
public record UpdateStrategy(JsonNode json) {
    /** For plans and messages. */
    public static final String FIELD = "updateStrategy";

    public static final UpdateStrategy ON_DELETE =
            new UpdateStrategy(Json.object().put("type", "OnDelete"));

    private static final String ROLLING = "rollingUpdate";

    /** The one in this spec, which may be an override. */
    public static UpdateStrategy of(SetSpec spec) {
        return new UpdateStrategy(spec.json().path(FIELD));
    }

    public static UpdateStrategy of(LiveSet set) {
        return of(set.setSpec());
    }

    /** The user's own, outside a recreate. */
    public static UpdateStrategy users(LiveSet set, SetStatus status) {
        return status.rollout != null ? new UpdateStrategy(status.rollout.strategy()) : of(set);
    }

    /** The user's own, if an operation is keeping it in order to give it back. */
    public static Optional<UpdateStrategy> saved(SetStatus status) {
        if (status.rollout != null) return Optional.of(new UpdateStrategy(status.rollout.strategy()));
        return Optional.ofNullable(status.recreation)
                .map(RecreationStatus::saved)
                .map(saved -> of(new LiveSet(saved)))
                .filter(strategy -> strategy.json.isObject());
    }

    /** The user's own according to the set's {@link #note}, while the set is still overridden. */
    public static Optional<UpdateStrategy> noted(LiveSet set) {
        return Optional.of(new UpdateStrategy(noteOn(set).path("strategy")))
                .filter(noted -> noted.json.isObject() && of(set).mayBeOverride());
    }

    /** The UID of the StatefulSetChange that wrote the set's {@link #note}. */
    public static String notedBy(LiveSet set) {
        return noteOn(set).path("change").asText();
    }

    private static JsonNode noteOn(LiveSet set) {
        return Json.parseOrEmpty(set.annotation(Keys.OWN_STRATEGY));
    }

    /** The value of the annotation {@link Keys#OWN_STRATEGY}. */
    public String note(Stored change) {
        return Json.text(Json.object().put("change", change.uid()).set("strategy", json));
    }

    public void putOn(ObjectNode spec) {
        Json.put(spec, FIELD, json);
    }

    /** A copy of the set with this strategy. */
    public LiveSet on(LiveSet set) {
        LiveSet copy = set.copy();
        putOn(copy.editableSpec());
        return copy;
    }

    /** For a status. */
    public ObjectNode tree() {
        return Json.copy(json);
    }

    public boolean onDelete() {
        return json.path("type").asText().equals("OnDelete");
    }

    public int partition() {
        return json.path(ROLLING).path("partition").asInt();
    }

    /** Whether this could be what {@link #paused} gives. */
    public boolean mayBeOverride() {
        return onDelete() || partition() == Integer.MAX_VALUE;
    }

    /** Replaces no pod. Under OnDelete, a pod below the user's partition would come back on the newest template. */
    public UpdateStrategy paused() {
        return partition() == 0 ? ON_DELETE : withPartition(Integer.MAX_VALUE);
    }

    /**
     * Under a partition, even an evicted pod comes back on its old revision. Under OnDelete it would not.
     *
     * @param live has the defaults that the server adds to a {@code rollingUpdate} which the user did not write
     */
    public UpdateStrategy containing(int partition, UpdateStrategy live) {
        ObjectNode base = tree();
        base.putIfAbsent(ROLLING, Json.copy(live.json.path(ROLLING)));
        return new UpdateStrategy(base).withPartition(partition);
    }

    private UpdateStrategy withPartition(int partition) {
        ObjectNode copy = tree();
        copy.withObjectProperty(ROLLING).put("partition", partition);
        return new UpdateStrategy(copy);
    }

    /** Without a {@code rollingUpdate}, the controller brings the lowest ordinals back on the current revision. */
    public boolean hasRollingUpdate() {
        return json.has(ROLLING);
    }

    /** A copy of the set, marked as having the partition only for now. */
    public static LiveSet withZeroPartition(LiveSet set) {
        LiveSet copy = of(set).withPartition(0).on(set);
        copy.json().withObject("/metadata/annotations").put(Keys.PARTITION_ADDED, "true");
        return copy;
    }

    public static boolean hasAddedPartition(LiveSet set) {
        return !set.annotation(Keys.PARTITION_ADDED).isEmpty();
    }

    /** Undoes {@link #withZeroPartition}. A {@code rollingUpdate} that someone has edited since then stays. */
    public static LiveSet withoutAddedPartition(LiveSet set) {
        if (!hasAddedPartition(set)) return set;
        UpdateStrategy live = of(set);
        UpdateStrategy without = new UpdateStrategy(live.tree().without(ROLLING));
        LiveSet copy = (live.sameAs(without.withPartition(0)) ? without : live).on(set);
        copy.json().withObject("/metadata/annotations").remove(Keys.PARTITION_ADDED);
        return copy;
    }

    /** Some versions of Kubernetes fill in a maxUnavailable of 1, also in sets that they read from storage. */
    public boolean sameAs(UpdateStrategy other) {
        return withMaxUnavailable().equals(other.withMaxUnavailable());
    }

    private JsonNode withMaxUnavailable() {
        ObjectNode copy = tree();
        if (copy.get(ROLLING) instanceof ObjectNode rolling) rolling.putIfAbsent("maxUnavailable", Json.tree(1));
        return copy;
    }

    /** As the API server would store it. */
    public UpdateStrategy withDefaults() {
        ObjectNode copy = tree();
        if (!copy.has("type")) copy.put("type", "RollingUpdate").withObjectProperty(ROLLING);
        if (copy.get(ROLLING) instanceof ObjectNode rolling) rolling.putIfAbsent("partition", Json.tree(0));
        return new UpdateStrategy(copy);
    }
}
