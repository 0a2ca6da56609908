package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a writer wanted of a StatefulSet and the webhook held back, as an annotation on the set.
 *
 * @param id new whenever the wish is
 * @param patch a JSON merge patch on the spec
 */
public record Note(String id, String manager, JsonNode patch) {
    private static final Pattern ID = Pattern.compile("[0-9a-f]{8}");

    public static Optional<Note> in(String annotation) {
        JsonNode note = Json.parseOrEmpty(annotation);
        return Optional.of(
                        new Note(note.path("id").asText(), note.path("manager").asText(), note.path("patch")))
                .filter(found -> ID.matcher(found.id).matches() && found.patch.isObject());
    }

    public static Optional<Note> on(Stored set) {
        return in(set.annotation(Keys.WANTED));
    }

    /** @return empty if the update is one that Kubernetes takes by itself */
    public static Optional<Note> of(LiveSet live, SetSpec wanted, String manager) {
        if (live.setSpec().immutableChangesTo(wanted).isEmpty()) return Optional.empty();
        List<String> fields = heldFields(live.setSpec(), wanted);
        ObjectNode patch = Json.copy(Json.deepMergePatch(
                Json.copy(live.spec()).retain(fields), Json.copy(wanted.json()).retain(fields)));
        // Another writer's wish stands where this one does not overrule it.
        on(live).filter(before -> !before.manager.equals(manager)).ifPresent(before -> {
            boolean overruled = patch.has("selector") || patch.has(SetSpec.CLAIM_TEMPLATES);
            Json.copy(before.patch)
                    .remove(
                            overruled && before.patch.has("template")
                                    ? List.of("selector", "template", SetSpec.CLAIM_TEMPLATES)
                                    : List.of())
                    .forEachEntry(patch::putIfAbsent);
        });
        String id = on(live).filter(before -> before.patch.equals(patch))
                .map(Note::id)
                .orElse(Json.digest(List.of(live.uid(), live.resourceVersion(), patch))
                        .substring(0, 8));
        return Optional.of(new Note(id, manager, patch));
    }

    /** The template is held too where it is valid only beside the new selector or claims. */
    public static List<String> heldFields(SetSpec live, SetSpec wanted) {
        return live.sameStructure(wanted)
                ? SetSpec.IMMUTABLE
                : Stream.concat(SetSpec.IMMUTABLE.stream(), Stream.of("template"))
                        .toList();
    }

    public String text() {
        return Json.text(Json.object().put("id", id).put("manager", manager).set("patch", patch));
    }

    public OneOff change(Stored set) {
        OneOff change = OneOff.of(set, set.name() + "-" + id, Json.object().set("patch", patch));
        change.json().withObject("/metadata/labels").put(Keys.AUTOMATIC, id);
        return change;
    }
}
