package io.steadyset.set.engine;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.dependent.Desired;
import io.steadyset.dependent.ServicesDependent;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.model.ApiError;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.InPlace;
import io.steadyset.set.rollout.InPlaceUpdate;
import io.steadyset.set.selector.SelectorChange;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Progress;
import io.steadyset.step.Step;
import java.util.List;
import java.util.Optional;

/** Sends what {@link ServicesDependent} and {@link StatefulSetDependent} desire for a plan, and says what a refusal holds up. */
final class Convergence {
    private Convergence() {}

    /** A Service that is refused holds up no other Service. None is deleted meanwhile, since it may be the one to replace. */
    static Next services(ManagedSet set, Step step) {
        List<Desired<Stored>> due = ServicesDependent.INSTANCE.desired(set).stream()
                .filter(service ->
                        ServicesDependent.INSTANCE.write(set, service).isPresent())
                .toList();
        if (due.isEmpty()) return Next.IDLE;
        step.storeIntent();
        boolean refused = false;
        for (Desired<Stored> service : due.stream().filter(Desired::exists).toList())
            refused |= !send(set, step, service);
        for (Desired<Stored> service : due) {
            if (!refused && !service.exists()) refused = !send(set, step, service);
        }
        if (refused) return new Next.Blocked(dependsOnServices(set) ? Lock.SELECTOR_CHANGE : Lock.NOTHING);
        // An absent set is created in this same reconcile.
        if (set.live() == null) return Next.IDLE;
        new SelectorChange(set, step).noteWrite();
        return Next.acted(Activity.Updating, "updating Services");
    }

    /** Returns false if the write is refused, which is reported. */
    private static boolean send(ManagedSet set, Step step, Desired<Stored> service) {
        Optional<ApiError> refusal =
                step.tryWrite(ServicesDependent.INSTANCE.write(set, service).orElseThrow());
        refusal.ifPresent(error -> step.report(
                error.problem(service.exists() ? ServicesDependent.planned(set).field(service) : "services")));
        return refusal.isEmpty();
    }

    /** A new selector or serviceName does, and so does the removal of the pods' temporary label. */
    private static boolean dependsOnServices(ManagedSet set) {
        if (set.live() == null) return false;
        SetSpec live = set.present().setSpec();
        SetSpec target = set.target().setSpec();
        return set.status().selectorChange != null
                || !live.selector().equals(target.selector())
                || !live.serviceName().equals(target.serviceName());
    }

    static Next create(ManagedSet set, Step step) {
        if (set.live() != null) return Next.IDLE;
        step.storeIntent();
        StatefulSetDependent.follow(set, step);
        step.announceNow(
                EventReason.Created, "Created StatefulSet " + set.name().name());
        return Next.acted(Activity.Creating, "creating the StatefulSet");
    }

    /** While the update is refused no pod is replaced, since the set lacks its template or the operator's update strategy. */
    static Next update(ManagedSet set, Step step) {
        if (StatefulSetDependent.isAsDesired(set))
            return set.recreates()
                    ? new Next.Watch(Progress.waiting(Activity.Recreating, "waiting to recreate the StatefulSet"))
                    : Next.IDLE;
        try {
            return write(set, step);
        } catch (ApiError e) {
            Next blocked = step.stall(e, "spec", Lock.EVERYTHING);
            return set.mandate().isWholeSpec() && !set.status().committed()
                    ? allButThePods(set, step).then(() -> blocked)
                    : blocked;
        }
    }

    /** A template or an update strategy that is refused does not keep the set from scaling. */
    private static Next allButThePods(ManagedSet refused, Step step) {
        ManagedSet rest = refused.following(refused.plan().withoutPodChanges(refused.present()));
        JsonNode spec = StatefulSetDependent.desiredSet(rest).spec();
        if (spec.equals(refused.present().spec())
                || spec.equals(StatefulSetDependent.desiredSet(refused).spec())) return Next.IDLE;
        try {
            return write(rest, step);
        } catch (ApiError e) {
            return step.stall(e, "spec", Lock.EVERYTHING);
        }
    }

    private static Next write(ManagedSet set, Step step) {
        LiveSet update = StatefulSetDependent.desiredSet(set);
        InPlace inPlace = set.plan().pods().inPlace();
        if (inPlace == null
                || update.setSpec().template().equals(set.present().setSpec().template())) {
            step.storeIntent();
            StatefulSetDependent.follow(set, step);
        } else if (set.present().observed()) {
            InPlaceUpdate.begin(set, step, inPlace, update);
        } else {
            return Next.waiting(Activity.Updating, "waiting for the StatefulSet controller");
        }
        return Next.acted(Activity.Updating, "updating the StatefulSet");
    }
}
