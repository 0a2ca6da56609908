package io.steadyset.operation.statefulset;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Target;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.operation.rollout.InPlaceUpdate;
import io.steadyset.pending.PendingChange;
import io.steadyset.plan.InPlace;
import io.steadyset.plan.Planner;
import java.util.List;

/** Gives the set the plan's mutable fields. While that is refused no pod is replaced, since the set lacks its template or hold. */
public final class Update implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.presentSet();
        LiveSet update = Planner.partly(set, view.target(), spec(view, set));
        if (!update.equals(set))
            return write(view, update)
                    .ifRefused(
                            error -> Step.begin().report(error.problem("spec")).then(allButThePods(view, update)));
        return view.recreates()
                ? Step.begin().watching(Progress.waiting("Recreating", "waiting to recreate the StatefulSet"))
                : Step.IDLE;
    }

    private static ObjectNode spec(View view, LiveSet set) {
        SetSpec target = view.target().setSpec();
        ObjectNode spec = target.withImmutableOf(set.setSpec());
        // A SteadySet's template goes ahead of a serviceName that cannot change, since it may be the fix.
        // A StatefulSetChange is all one edit.
        boolean holdsTemplate = view.kind() == Kind.CHANGE
                ? set.setSpec().holdsTemplateFor(target)
                : !set.setSpec().sameStructure(target);
        if (!holdsTemplate) return spec;
        spec.set("template", set.setSpec().template());
        // Our own partition would hold up the very recreate that brings the fix.
        boolean makesWay = set.setSpec().partition() > 0
                && target.onDelete()
                && !view.plan().pods().asksForPartition(target);
        if (view.status().rollout != null && !makesWay)
            spec.set("updateStrategy", set.spec().path("updateStrategy"));
        return spec;
    }

    /** A template or a hold that is refused does not keep a SteadySet from scaling. */
    private static Step allButThePods(View view, LiveSet refused) {
        LiveSet set = view.presentSet();
        ObjectNode spec = Json.copy(refused.spec());
        for (String field : List.of("template", "updateStrategy"))
            spec.set(field, set.spec().path(field));
        if (view.kind() == Kind.CHANGE || spec.equals(set.spec()) || spec.equals(refused.spec()))
            return Step.begin().blocked(Lock.EVERYTHING);
        return write(view, Planner.partly(set, view.target(), spec)).ifRefused(Step.stall("spec", Lock.EVERYTHING));
    }

    private static Step write(View view, LiveSet update) {
        LiveSet set = view.presentSet();
        PendingChange.carry(set, update.json());
        InPlace inPlace = view.plan().pods().inPlace();
        Step step;
        if (inPlace == null || update.setSpec().template().equals(set.setSpec().template()))
            step = Step.begin().storeIntent().write(Target.replaced(Kind.STATEFUL_SET, update.json()));
        else if (set.observed()) step = InPlaceUpdate.hold(view, inPlace, update);
        else return Step.begin().waiting("Updating", "waiting for the StatefulSet controller");
        return step.acted("Updating", "updating the StatefulSet");
    }
}
