package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import java.util.Optional;
import java.util.TreeSet;

/** A StatefulSetChange. */
public record ChangeRequest(ObjectNode json) implements Stored {

    public static ChangeRequest of(Stored set, String name, ObjectNode spec) {
        ObjectNode change = Json.object().put("apiVersion", Keys.API_VERSION).put("kind", "StatefulSetChange");
        change.putObject("metadata")
                .put("namespace", set.namespace())
                .put("name", name)
                .set("labels", Ownership.companionLabels(set));
        change.set("spec", spec.deepCopy().put("statefulSetName", set.name()));
        return new ChangeRequest(change);
    }

    public String setName() {
        return spec().path("statefulSetName").asText();
    }

    /** Whether it was made for an edit that the webhook held back, and not by a person. */
    public boolean automatic() {
        return !label(Keys.AUTOMATIC).isEmpty();
    }

    /** The same resource, asking for another patch. */
    public ChangeRequest patching(JsonNode patch) {
        ObjectNode copy = json.deepCopy();
        copy.withObject("/spec").set("patch", patch);
        return new ChangeRequest(copy);
    }

    public boolean changesTemplate() {
        return spec().path("patch").has("template");
    }

    /** Whether it asks for the present claims to grow, and not only for another claim template. */
    public boolean grows(String claimTemplate) {
        return spec().path("storage").has(claimTemplate);
    }

    public boolean finished() {
        return !condition("Complete").isMissingNode() || !condition("Failed").isMissingNode();
    }

    /** Whether it is this one's turn on its set. */
    public boolean underWay() {
        return status().has("startedAt") && !finished() && !applied();
    }

    /** Whether the set has all of it, and only the pods' rollout is left. */
    public boolean applied() {
        return status().has("applied");
    }

    /** As the engine takes either kind: named after the set, with a SteadySet's options. */
    public Stored asResource() {
        ObjectNode view = Json.object();
        view.set("metadata", Json.copy(metadata()).put("name", setName()).without("managedFields"));
        view.withObject("/spec/restarts")
                .put("policy", spec().path("allowRestarts").asBoolean() ? "IfRequired" : "Manual");
        return new Stored.Any(view);
    }

    /** Claims of other templates are left as they are, even if they differ from theirs. */
    boolean concerns(String claimTemplate) {
        return grows(claimTemplate) || spec().path("patch").has(SetSpec.CLAIM_TEMPLATES);
    }

    /** Why it may not touch this set. */
    public Optional<Problem> obstacle(LiveSet set) {
        if (!set.label(Keys.OWNER).isEmpty()) {
            return Optional.of(Problem.of(
                    Reason.NameConflict,
                    "statefulSetName",
                    "StatefulSet " + set.name() + " belongs to a SteadySet",
                    "Edit the SteadySet instead."));
        }
        Optional<String> owner = Ownership.otherOwner(set);
        if (owner.isPresent()
                && !set.consents()
                && !automatic()
                && !spec().path("ownerPaused").asBoolean()) {
            return Optional.of(Problem.of(
                    Reason.NameConflict,
                    "statefulSetName",
                    "StatefulSet " + set.name() + " belongs to " + owner.get()
                            + ", which could recreate it or undo the change",
                    "Pause that owner, and apply a StatefulSetChange with ownerPaused: true."));
        }
        JsonNode patch = spec().path("patch");
        Optional<String> stray = Json.keys(patch).stream()
                .filter(field -> !SetSpec.IMMUTABLE.contains(field) && !field.equals("template"))
                .findFirst();
        if (stray.isPresent()) {
            return invalid(
                    "patch." + stray.get(),
                    "only " + String.join(", ", SetSpec.IMMUTABLE) + " and template can be patched",
                    "Edit the StatefulSet for anything else.");
        }
        SetSpec patched = new SetSpec(Json.patched(set.spec(), patch));
        if (changesTemplate()
                && !automatic()
                && !status().has("plan")
                && !set.setSpec().holdsTemplateFor(patched)) {
            return invalid(
                    "patch.template",
                    "it is accepted only beside a new selector or serviceName, or a claim template that comes or goes",
                    "Edit the StatefulSet instead.");
        }
        return Json.keys(spec().path("storage")).stream()
                .filter(name -> !patched.claimTemplate(name)
                        .filter(found -> found.json().path("spec").isObject())
                        .isPresent())
                .findFirst()
                .flatMap(name -> invalid(
                        "storage[" + name + "]",
                        "the StatefulSet has no such claim template",
                        "It has " + new TreeSet<>(patched.claimNames()) + "."));
    }

    /** The spec that it asks for, before the API server has seen it. */
    public ObjectNode appliedTo(SetSpec live) {
        ObjectNode wanted = Json.copy(Json.patched(live.json(), spec().path("patch")));
        for (JsonNode template : wanted.path(SetSpec.CLAIM_TEMPLATES)) {
            JsonNode size = spec().path("storage").path(new ClaimTemplate(template).name());
            if (!size.isMissingNode() && template.at("/spec/resources/requests") instanceof ObjectNode requests)
                requests.set("storage", size);
        }
        return wanted;
    }

    private static Optional<Problem> invalid(String field, String cause, String wayOut) {
        return Optional.of(Problem.of(Reason.InvalidSpec, field, cause, wayOut));
    }
}
