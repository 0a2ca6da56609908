package io.steadyset.labelled.pending;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.set.plan.Difference;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An update of a labelled StatefulSet, as the webhook sees it.
 *
 * @param sent the set as it would be stored
 * @param manager the writer's field manager
 */
public record Request(LiveSet live, LiveSet sent, String manager) {
    /**
     * @param spec what the set would now have if all its fields were mutable, but for defaults
     * @param chart the outline of what Helm names, for its next request
     * @param doubtful fields that the request may name at their live values, and that stay as they were wanted
     * @param restored those that go back to their live values, because it looks like a rollback
     * @param managers the set's {@code managedFields}, likewise as if all its fields were mutable
     */
    public record Outcome(
            SetSpec spec, JsonNode chart, List<String> doubtful, List<String> restored, JsonNode managers) {}

    public Outcome outcome() {
        Optional<PendingChange> before = PendingChange.on(live);
        // A replace, or a removal by hand, comes without the annotation.
        // So does an apply that drops the last of its own.
        Optional<PendingChange> repeated = repeated();
        Optional<PendingChange> pending = repeated.or(
                () -> before.filter(any -> !sent.annotation(Keys.WANTED).isEmpty() || isServerSideApply()));
        // Flux corrects drift by a JSON patch of what differs. Only its upgrades wipe the mark.
        boolean corrects = repeated.isPresent()
                || (manager.equals(Diffs.FLUX) && before.isPresent() && !ApplyMarks.wipesHelms(live, sent));
        JsonNode from = held(live.spec());
        JsonNode to = held(sent.spec());
        JsonNode wanted = pending.map(
                        change -> held(change.appliedTo(live.setSpec()).json()))
                .orElse(from);
        JsonNode chart = before.map(PendingChange::chart)
                .orElseGet(() -> HelmUpdate.named(
                        Outline.owned(
                                live,
                                entry -> HelmUpdate.isHelm(entry.path("manager").asText())),
                        from));

        boolean byHelm = !corrects
                && !isServerSideApply()
                && !isClientSideApply()
                && (HelmUpdate.isHelm(manager) || ApplyMarks.wipesHelms(live, sent));
        HelmUpdate helm = new HelmUpdate(from, to, wanted, chart);
        Replay.Naming naming = byHelm ? helm.naming() : naming();
        ObjectNode merged = Replay.of(from, to, wanted, naming);
        ObjectNode spec = Json.copy(sent.spec());
        PendingChange.FIELDS.forEach(field -> Json.put(spec, field, merged.path(field)));

        // A write that changes nothing has set some field to its live value, and nothing shows which.
        boolean blind = naming.equals(Replay.Naming.CHANGES)
                && live.spec().equals(sent.spec())
                && editable(live).equals(editable(sent));
        List<String> doubtful = Difference.between("", to, merged).stream()
                .filter(difference -> blind || (byHelm && !difference.from().isMissingNode()))
                .map(Difference::field)
                .toList();
        List<String> restored =
                Difference.between("", byHelm ? Replay.of(from, to, wanted, helm.evident()) : merged, merged).stream()
                        .map(Difference::field)
                        .toList();
        JsonNode managers = before.isEmpty() || isServerSideApply()
                ? sent.metadata().path("managedFields")
                : FieldOwners.afterUpdate(
                        live, sent, held(PendingChange.wanted(live).json()), merged);
        return new Outcome(
                new SetSpec(spec),
                byHelm ? HelmUpdate.named(naming.now(), merged) : chart,
                doubtful,
                restored,
                managers);
    }

    private Replay.Naming naming() {
        if (isServerSideApply()) {
            Predicate<JsonNode> own = entry -> ApplyMarks.isAppliedBy(entry, manager);
            return new Replay.Naming(
                    Outline.owned(live, own),
                    Outline.union(Json.object(), Outline.owned(sent, own)),
                    Outline.owned(sent, own.negate()));
        }
        return isClientSideApply()
                ? new Replay.Naming(manifest(live), manifest(sent), Outline.NONE)
                : Replay.Naming.CHANGES;
    }

    /**
     * The request does not say so. An apply wipes its manager's mark, and changes nothing that the manager owns by
     * updates. The time of those updates shows a removal too, but not in the same second as the update before it.
     */
    private boolean isServerSideApply() {
        Predicate<JsonNode> updates = entry -> isOwn(entry, "Update");
        return entries(sent, "Apply").findAny().isPresent()
                && !ApplyMarks.isOn(sent, manager)
                && repeated().isEmpty()
                && !Outline.coversChange("", Outline.owned(sent, updates), live.spec(), sent.spec())
                && entries(sent, "Update")
                        .map(entry -> entry.path("time"))
                        .allMatch(time -> entries(live, "Update")
                                .anyMatch(entry -> entry.path("time").equals(time)));
    }

    private Stream<JsonNode> entries(LiveSet set, String operation) {
        return set.metadata().path("managedFields").valueStream().filter(entry -> isOwn(entry, operation));
    }

    private boolean isOwn(JsonNode entry, String operation) {
        return entry.path("manager").asText().equals(manager)
                && entry.path("operation").asText().equals(operation);
    }

    private boolean isClientSideApply() {
        String manifest = sent.annotation(ApplyMarks.LAST_APPLIED);
        // These two rewrite the annotation with the whole object that they read.
        return !manifest.isEmpty()
                && !Set.of("kubectl-replace", "kubectl-edit").contains(manager)
                && (manager.equals("kubectl-client-side-apply")
                        || !manifest.equals(live.annotation(ApplyMarks.LAST_APPLIED)));
    }

    /** The pending change that the webhook made of Flux's dry run, and that Flux now sends as the correction. */
    private Optional<PendingChange> repeated() {
        JsonNode fields = Json.parseOrEmpty(sent.annotation(Keys.WANTED)).path("spec");
        return manager.equals(Diffs.FLUX)
                        && fields.isObject()
                        && !sent.annotation(Keys.WANTED).equals(live.annotation(Keys.WANTED))
                ? Optional.of(new PendingChange("", Json.copy(fields).retain(PendingChange.FIELDS), Outline.NONE))
                : Optional.empty();
    }

    private static JsonNode manifest(LiveSet set) {
        return Outline.of(
                "",
                Json.copy(Json.parseOrEmpty(set.annotation(ApplyMarks.LAST_APPLIED))
                        .path("spec")));
    }

    private static JsonNode editable(LiveSet set) {
        return Json.copy(set.metadata())
                .retain("labels", "annotations", "finalizers", "ownerReferences", "managedFields");
    }

    private static JsonNode held(JsonNode spec) {
        return Json.copy(spec).retain(PendingChange.FIELDS);
    }
}
