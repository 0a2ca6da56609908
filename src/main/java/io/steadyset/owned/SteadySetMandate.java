package io.steadyset.owned;

import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Options;
import io.steadyset.api.Reason;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.dependent.ServicesDependent;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.SteadySet;
import io.steadyset.set.plan.Draft;
import io.steadyset.set.plan.Mandate;
import io.steadyset.set.plan.Owner;
import io.steadyset.set.plan.ResourceMandate;
import io.steadyset.set.plan.WrittenSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a SteadySet asks of its StatefulSet: the whole spec, with its Services. */
public record SteadySetMandate(Owner steadySet) implements ResourceMandate {

    public static SteadySetMandate of(SteadySet resource) {
        return new SteadySetMandate(Owner.of(resource));
    }

    @Override
    public SetName set() {
        return SetName.of(resource());
    }

    @Override
    public SteadySet resource() {
        return steadySet.resource();
    }

    @Override
    public SteadySetStatus status() {
        return steadySet.status();
    }

    @Override
    public Options options() {
        return steadySet.spec().options();
    }

    @Override
    public WrittenSet written(@Nullable LiveSet live) {
        return WrittenSet.of(resource(), steadySet.spec().dataVolume());
    }

    @Override
    public boolean isWholeSpec() {
        return true;
    }

    @Override
    public boolean setsReplicas() {
        return resource().setsReplicas();
    }

    @Override
    public Optional<Owner> owner() {
        return Optional.of(steadySet);
    }

    @Override
    public Optional<String> approvalGate(@Nullable LiveSet live, boolean beyondStrategy) {
        return steadySet.spec().restarts().approvalGate();
    }

    @Override
    public Mandate.ClaimScope claims(String claimTemplate) {
        return Mandate.ClaimScope.FOLLOW;
    }

    /** The headless Service goes with the set, so the plan does not list it. */
    @Override
    public void planServices(Snapshot snapshot, SetSpec from, SetSpec to, SteadySetStatus.Origin origin, Draft draft) {
        ServicesDependent.ForSpec services =
                new ServicesDependent.ForSpec(steadySet, origin, snapshot, from, to.serviceName());
        for (String name : services.conflicts())
            draft.refuse(
                    Reason.NameConflict,
                    "services[" + name + "]",
                    "Service " + name + " belongs to someone else and differs from this entry",
                    "Remove the entry, rename it, or delete that Service.");
        services.desired().stream()
                .filter(service -> !services.matches(service))
                .map(services::field)
                .filter(field -> !field.equals("serviceName"))
                .forEach(field -> draft.changes.add(Change.of(field, Change.Method.Update, Cause.Other)));
    }
}
