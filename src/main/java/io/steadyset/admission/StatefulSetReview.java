package io.steadyset.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.cluster.Kind;
import io.steadyset.cluster.Observer;
import io.steadyset.cluster.Preview;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Note;
import io.steadyset.plan.OneOff;
import io.steadyset.plan.Plan;
import io.steadyset.plan.Resend;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lets an update of a labelled StatefulSet through with its immutable fields as they were, and a {@link Note} of the wanted ones. */
record StatefulSetReview(Preview preview) {

    Verdict of(JsonNode request) {
        String manager = request.at("/options/fieldManager")
                .asText(request.at("/userInfo/username").asText());
        if (manager.equals(Keys.FIELD_MANAGER)) return Verdict.PASS;
        LiveSet set = new LiveSet(Json.copy(request.path("object")));
        if (request.path("operation").asText().equals("CREATE")) {
            // A set made from the manifest lacks what the live one had, and would replace the pods.
            return operations(set)
                            .anyMatch(status -> status.has("recreation")
                                    && !status.at("/recreation/phase").asText().equals("Preparing"))
                    ? Verdict.refuse("StatefulSet " + set.name()
                            + " is being recreated around its pods. Try again in a few seconds.")
                    : Verdict.PASS;
        }
        LiveSet live = new LiveSet(Json.copy(request.path("oldObject")));
        if (!live.label(Keys.OWNER).isEmpty()) return Verdict.PASS;
        return set.label(Keys.ENABLED).equals("true")
                ? update(live, set, manager)
                : patched(set, Json.copy(set.spec()), Optional.empty(), List.of());
    }

    private Verdict update(LiveSet live, LiveSet set, String manager) {
        ObjectNode spec = Json.copy(set.spec());
        List<String> warnings = new ArrayList<>();
        SetSpec saved = live.setSpec().onDelete() && !set.setSpec().onDelete()
                ? operations(live)
                        .flatMap(status -> savedStrategy(status).stream())
                        .findFirst()
                        .orElse(null)
                : null;
        if (saved != null) {
            // The saved strategy is the one that comes back, so another would be lost.
            if (saved.onDelete() || saved.partition() != set.setSpec().partition())
                return Verdict.refuse(
                        "updateStrategy cannot change until SteadySet has finished its change. Try again then.");
            spec.set("updateStrategy", live.spec().path("updateStrategy"));
            warnings.add("updateStrategy stays OnDelete until SteadySet has finished its change.");
        }
        Optional<Note> before = Note.on(live);
        Note note = before.filter(new Resend(live, set, manager)::repeats)
                .or(() -> Note.of(live, set.setSpec(), manager))
                .orElse(null);
        if (note == null)
            return patched(
                    set, spec, before.filter(earlier -> !earlier.manager().equals(manager)), warnings);

        OneOff change = note.change(live);
        if (before.filter(earlier -> earlier.id().equals(note.id())).isEmpty()) {
            Verdict verdict = change.obstacle(live)
                    .map(problem -> Verdict.refuse(problem.message()))
                    .orElseGet(() -> Verdict.on(
                            preview.ofChange(change, live),
                            () -> before.map(earlier -> preview.ofChange(earlier.change(live), live))
                                    .orElse(Plan.untouched(List.of(), List.of()))));
            if (verdict.refusal() != null) return verdict;
            warnings.addAll(verdict.warnings());
        } else {
            preview.observer()
                    .api()
                    .get(Kind.CHANGE, live.namespace(), change.name())
                    .map(earlier -> new OneOff(earlier).condition("Failed"))
                    .filter(JsonNode::isObject)
                    .ifPresent(failed -> warnings.add("That has failed. To try again, delete the StatefulSetChange. "
                            + failed.path("message").asText()));
        }
        Note.heldFields(live.setSpec(), set.setSpec())
                .forEach(field -> Json.put(spec, field, live.spec().path(field)));
        warnings.add(
                0,
                "SteadySet applies " + String.join(", ", Json.keys(note.patch()))
                        + " in the background. See: kubectl get stschange -n " + live.namespace() + " "
                        + change.name());
        return patched(set, spec, Optional.of(note), warnings);
    }

    private static Verdict patched(LiveSet set, ObjectNode spec, Optional<Note> note, List<String> warnings) {
        ObjectNode annotations = Json.copy(set.metadata().path("annotations")).without(Keys.WANTED);
        note.ifPresent(kept -> annotations.put(Keys.WANTED, kept.text()));
        List<JsonNode> patch = new ArrayList<>();
        if (!spec.equals(set.spec()))
            patch.add(Json.object().put("op", "replace").put("path", "/spec").set("value", spec));
        if (!annotations.equals(Json.copy(set.metadata().path("annotations"))))
            patch.add(Json.object()
                    .put("op", "add")
                    .put("path", "/metadata/annotations")
                    .set("value", annotations));
        return new Verdict(null, warnings, patch);
    }

    /** The status of each resource that may be at work on the set. */
    private Stream<JsonNode> operations(LiveSet set) {
        Observer observer = preview.observer();
        return Stream.concat(
                observer.changesOf(set).stream().filter(OneOff::underWay).map(Stored::status),
                observer.api().get(Kind.STEADY_SET, set.namespace(), set.name()).stream()
                        .map(owner -> owner.path("status")));
    }

    /** The strategy that an operation is keeping for the set, as a spec with nothing else. */
    private static Optional<SetSpec> savedStrategy(JsonNode status) {
        return Stream.of("/rollout/strategy", "/recreation/saved/spec/updateStrategy")
                .map(status::at)
                .filter(JsonNode::isObject)
                .findFirst()
                .map(strategy -> new SetSpec(Json.object().set("updateStrategy", strategy)));
    }
}
