package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.SetSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the target reaches the pods.
 *
 * @param inPlace set if the target's template is reached by patching them
 * @param unpatched zombies, which no patch revives: they are left on their revision, to be healed
 * @param replace those that the operator is to replace itself, once the set is as planned
 * @param excused pods that are not waited for between replacements
 * @param heldStrategy set if the target is not on the user's update strategy: the strategy to give back
 */
public record PodPlan(
        @Nullable InPlace inPlace,
        List<String> unpatched,
        List<String> replace,
        List<String> excused,
        @Nullable ObjectNode heldStrategy) {
    static final PodPlan NONE = new PodPlan(null, List.of(), List.of(), List.of(), null);

    /** The update strategy that the user asks for. */
    public JsonNode askedStrategy(SetSpec target) {
        return heldStrategy != null ? heldStrategy : target.json().path("updateStrategy");
    }

    public boolean asksForPartition(SetSpec target) {
        return askedStrategy(target).at("/rollingUpdate/partition").asInt() > 0;
    }
}
