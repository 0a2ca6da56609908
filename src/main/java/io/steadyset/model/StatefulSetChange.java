package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.ChangeSpec;
import io.steadyset.api.ChangeStatus;
import io.steadyset.api.Keys;
import java.util.Map;

/** A one-off change of a StatefulSet that someone else owns. */
public record StatefulSetChange(ObjectNode json) implements OneOff {
    public static StatefulSetChange of(Stored set, String name, ObjectNode spec) {
        return new StatefulSetChange(OneOff.manifest(Kind.CHANGE, set, name, spec));
    }

    @Override
    public Kind kind() {
        return Kind.CHANGE;
    }

    public ChangeSpec readSpec() {

        return Specs.read(spec(), ChangeSpec.class);
    }

    @Override
    public ChangeStatus readStatus() {
        return StoredStatus.of(this, ChangeStatus.class).read();
    }

    /** Whether the operator made it, and not a person. */
    public boolean automatic() {
        return !label(Keys.AUTOMATIC).isEmpty();
    }

    /** Whether the change has the turn on its set. */
    public boolean underWay() {
        return started() && inLine();
    }

    @Override
    public boolean inLine() {
        return !finished() && !applied() && !replacesStuckPods() && !followsPolicy();
    }

    /** Such a change edits nothing, so it needs no turn. */
    public boolean replacesStuckPods() {
        return spec().path("replaceStuckPods").asBoolean();
    }

    /** Such a change edits nothing either. */
    public boolean followsPolicy() {
        return spec().path("followPolicy").asBoolean();
    }

    /** Whether the set has all of the change, and only the pods' rollout is left. */
    public boolean applied() {
        return status().has("applied");
    }

    /** The spec that the change asks for, before the API server has seen it. */
    public ObjectNode appliedTo(SetSpec live) {
        return appliedTo(live, readSpec().patch());
    }

    /** @param patch stands in for the change's own */
    public ObjectNode appliedTo(SetSpec live, ObjectNode patch) {
        ObjectNode wanted = Json.copy(Json.patched(live.json(), patch));
        Map<String, JsonNode> storage = readSpec().storage();
        for (JsonNode template : wanted.path(SetSpec.CLAIM_TEMPLATES)) {
            JsonNode size = storage.get(new ClaimTemplate(template).name());
            if (size != null && template.at("/spec/resources/requests") instanceof ObjectNode requests)
                requests.set("storage", size);
        }
        return wanted;
    }
}
