package io.steadyset.set.plan;

import io.steadyset.model.SetSpec;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the target reaches the pods.
 *
 * @param inPlace set if the target's template is reached by patching them
 * @param unpatched zombies, which no patch revives: they are left on their revision, to be healed
 * @param replace those that the operator is to replace itself, once the set is as planned
 * @param excused pods that are not waited for between replacements
 * @param overridden the user's update strategy, if the target has another for now
 */
public record PodPlan(
        @Nullable InPlace inPlace,
        List<String> unpatched,
        List<String> replace,
        List<String> excused,
        @Nullable UpdateStrategy overridden) {
    public static final PodPlan NONE = new PodPlan(null, List.of(), List.of(), List.of(), null);

    /** The update strategy that the user asks for. */
    public UpdateStrategy usersStrategy(SetSpec target) {
        return overridden != null ? overridden : UpdateStrategy.of(target);
    }

    public boolean asksForPartition(SetSpec target) {
        return usersStrategy(target).partition() > 0;
    }
}
