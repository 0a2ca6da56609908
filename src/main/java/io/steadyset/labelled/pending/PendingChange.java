package io.steadyset.labelled.pending;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.Stored;
import io.steadyset.set.plan.DataLoss;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the writers of a StatefulSet want and the webhook has held back, as the annotation {@link Keys#WANTED}. It has
 * whole values and no patch, so it means the same before and after a recreate.
 *
 * @param id new whenever the values are
 * @param fields the wanted value of each held field of the spec; null for one that is to go
 * @param chart see {@link HelmUpdate}
 */
public record PendingChange(String id, ObjectNode fields, JsonNode chart) {
    /** The fields that the webhook can hold back. */
    public static final List<String> FIELDS =
            Stream.concat(SetSpec.IMMUTABLE.stream(), Stream.of("template")).toList();

    private static final Pattern ID = Pattern.compile("[0-9a-f]{8}");

    /**
     * The set's pending change, as the writes leave it that the webhook did not see. An apply of a whole manifest has
     * withdrawn it, since Kubernetes takes one only with the live immutable fields. An edit of the template joins it.
     */
    public static Optional<PendingChange> on(LiveSet set) {
        JsonNode stored = Json.parseOrEmpty(set.annotation(Keys.WANTED));
        String id = stored.path("id").asText();
        if (!ID.matcher(id).matches()
                || Json.texts(stored.path("marks")).stream().anyMatch(mark -> ApplyMarks.isWiped(set, mark)))
            return Optional.empty();
        if (stored.path("patch").isObject()) return Optional.of(fromPatch(id, stored, set));
        ObjectNode fields = Json.copy(stored.path("spec")).retain(FIELDS);
        if (fields.has("template") && stored.has("liveTemplate")) {
            ObjectNode edited = Replay.of(
                    stored.path("liveTemplate"),
                    set.setSpec().template(),
                    fields.path("template"),
                    Replay.Naming.CHANGES);
            if (!edited.equals(fields.replace("template", edited))) id = idOf(List.of(id, edited));
        }
        return Optional.of(new PendingChange(id, fields, stored.path("chart")));
    }

    /** The one that this automatic StatefulSetChange was made for, while the set still has it. */
    public static Optional<PendingChange> behind(Stored change, LiveSet set) {
        return on(set).filter(held -> held.id().equals(change.label(Keys.AUTOMATIC)));
    }

    /** The spec that the set would have if all its fields were mutable. */
    public static SetSpec wanted(LiveSet set) {
        return on(set).map(pending -> pending.appliedTo(set.setSpec())).orElse(set.setSpec());
    }

    /** The stored form that has one writer's merge patch on the spec. */
    private static PendingChange fromPatch(String id, JsonNode stored, LiveSet set) {
        JsonNode wanted = Json.patched(set.spec(), stored.path("patch"));
        ObjectNode fields = Json.object();
        FIELDS.stream().filter(stored.path("patch")::has).forEach(field -> fields.set(field, wanted.get(field)));
        boolean byHelm = HelmUpdate.isHelm(stored.path("manager").asText());
        return new PendingChange(id, fields, byHelm ? HelmUpdate.named(Outline.of("", wanted), wanted) : Outline.NONE);
    }

    /** What is to be held of the wanted spec, if anything. The rest can be stored at once. */
    public static Optional<PendingChange> of(LiveSet live, SetSpec wanted, JsonNode chart) {
        SetSpec spec = live.setSpec();
        Optional<PendingChange> before = on(live);
        Optional<SetSpec> earlier = before.map(pending -> pending.appliedTo(spec));
        if (earlier.filter(same -> FIELDS.stream()
                        .allMatch(field ->
                                same.json().path(field).equals(wanted.json().path(field))))
                .isPresent()) return before.map(same -> new PendingChange(same.id, same.fields, chart));

        ObjectNode fields = spec.immutableChangesTo(wanted);
        // The template still waits for its turn or its approval, although the fields that it was held for have changed.
        boolean templateWaits = earlier.filter(
                        left -> !spec.holdsTemplateFor(left) && !left.template().equals(spec.template()))
                .isPresent();
        if (!wanted.template().equals(spec.template())
                && (spec.holdsTemplateFor(wanted)
                        || templateWaits
                        || !DataLoss.between(live.name(), spec, wanted).isEmpty()))
            fields.set("template", wanted.template());
        // The set that is about to replace this one has the earlier values, so going back is a change too.
        if (live.finalizers().contains(Keys.GUARD))
            before.ifPresent(pending -> Json.keys(pending.fields)
                    .forEach(field -> fields.set(field, wanted.json().get(field))));
        return fields.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new PendingChange(idOf(List.of(live.uid(), live.resourceVersion(), fields)), fields, chart));
    }

    private static String idOf(Object content) {
        return Json.digest(content).substring(0, 8);
    }

    public SetSpec appliedTo(SetSpec live) {
        ObjectNode spec = Json.copy(live.json());
        fields.forEachEntry((field, value) -> Json.put(spec, field, value));
        return new SetSpec(spec);
    }

    /** The fields that do not have their wanted values yet. */
    public List<String> outstanding(SetSpec live) {
        SetSpec wanted = appliedTo(live);
        ObjectNode immutable = live.immutableChangesTo(wanted);
        return FIELDS.stream()
                .filter(field ->
                        field.equals("template") ? !wanted.template().equals(live.template()) : immutable.has(field))
                .toList();
    }

    /** Puts it on a set, which has the live values of the held fields. */
    public void writeTo(ObjectNode set) {
        ObjectNode stored = Json.object().put("id", id).set("spec", fields);
        if (fields.has("template")) stored.set("liveTemplate", set.at("/spec/template"));
        Json.putUnlessEmpty(stored, "chart", chart);
        Json.putUnlessEmpty(stored, "marks", Json.tree(ApplyMarks.put(set)));
        set.withObject("/metadata/annotations").put(Keys.WANTED, Json.text(stored));
    }

    /** For the operator's own write of a template, which must not pass for an edit that the webhook missed. */
    public static void carry(LiveSet before, ObjectNode after) {
        on(before).ifPresent(pending -> {
            ObjectNode stored = Json.parseOrEmpty(before.annotation(Keys.WANTED));
            if (!stored.has("liveTemplate")) return;
            stored.put("id", pending.id)
                    .<ObjectNode>set("spec", pending.fields)
                    .set("liveTemplate", after.at("/spec/template"));
            after.withObject("/metadata/annotations").put(Keys.WANTED, Json.text(stored));
        });
    }

    /** Takes the annotation and its marks from a set. */
    public static void removeFrom(ObjectNode set) {
        ApplyMarks.clear(set);
        if (set.at("/metadata/annotations") instanceof ObjectNode annotations) annotations.remove(Keys.WANTED);
    }

    /** {@link #removeFrom} as a merge patch. */
    public static ObjectNode removal(Stored set) {
        ObjectNode without = set.json().deepCopy();
        removeFrom(without);
        return Json.copy(Json.deepMergePatch(set.json(), without));
    }

    /** The StatefulSetChange that carries it out. */
    public StatefulSetChange change(LiveSet set) {
        JsonNode wanted = appliedTo(set.setSpec()).json();
        ObjectNode patch = Json.object();
        fields.forEachEntry((field, value) -> patch.set(
                field, value.isNull() ? value : Json.deepMergePatch(set.spec().path(field), wanted.path(field))));
        StatefulSetChange change =
                StatefulSetChange.of(set, set.name() + "-" + id, Json.object().set("patch", patch));
        change.json().withObject("/metadata/labels").put(Keys.AUTOMATIC, id);
        return change;
    }
}
