package io.steadyset.operation.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.RolloutStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Target;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.pending.FieldOwners;
import io.steadyset.pending.PendingChange;

/** Takes from the set all that is ours: a hold, the pending change if it is carried out, and our entry among its field managers. */
public final class Departure implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.presentSet();
        boolean delivered = view.goal().equals(new Goal.Leave(true))
                && PendingChange.behind(view.stored(), set).isPresent();
        RolloutStatus held = view.status().rollout;
        if (held == null) return unmark(set, delivered);
        ObjectNode update = set.json().deepCopy();
        update.withObject("/spec").set("updateStrategy", held.strategy());
        Target release = Target.replaced(Kind.STATEFUL_SET, update);
        return Step.begin()
                .write(release)
                .edit(status -> status.rollout = null)
                .onAnswers(answers -> unmark(answers.setAfter(release), delivered));
    }

    private static Step unmark(LiveSet set, boolean delivered) {
        ObjectNode plain = set.json().deepCopy();
        if (delivered) PendingChange.removeFrom(plain);
        if (plain.at("/metadata/annotations") instanceof ObjectNode annotations) annotations.remove(Keys.OWN_STRATEGY);
        JsonNode managers = plain.at("/metadata/managedFields");
        ArrayNode others = FieldOwners.withoutOurs(new LiveSet(plain));
        if (others.size() < managers.size() && set.label(Keys.OWNER).isEmpty())
            plain.withObject("/metadata").set("managedFields", others.isEmpty() ? others.add(Json.object()) : others);
        if (plain.equals(set.json())) return Step.IDLE;
        return Step.begin()
                .write(Target.patch(Kind.STATEFUL_SET, set, Json.copy(Json.deepMergePatch(set.json(), plain))));
    }
}
