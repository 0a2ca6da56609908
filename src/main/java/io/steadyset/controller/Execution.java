package io.steadyset.controller;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Options;
import io.steadyset.dependent.Batch;
import io.steadyset.kube.Api;
import io.steadyset.kube.Observer;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import io.steadyset.operation.Journal;
import io.steadyset.operation.Progress;
import io.steadyset.operation.ServiceWrites;
import io.steadyset.operation.deletion.OrphanMarker;
import io.steadyset.operation.expansion.Expansion;
import io.steadyset.operation.recreation.Preparation;
import io.steadyset.operation.rollout.InPlaceUpdate;
import io.steadyset.operation.rollout.PodReplacement;
import io.steadyset.operation.selector.SelectorChange;
import io.steadyset.pending.PendingChange;
import io.steadyset.plan.InPlace;
import io.steadyset.plan.Plan;
import io.steadyset.plan.Planner;
import io.steadyset.plan.RestartCounts;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Picks the next step of a plan. The order is what keeps pods running: the set becomes ours, then
 * Services exist, then claims are patched, then the set is recreated, then it gets the rest, and only
 * then is any pod replaced.
 */
final class Execution {
    private final Observer observer;
    private final Api api;
    private final Journal journal;
    private final Duration resizeDeadline;
    private final Consumer<Batch> workflow;

    private final Snapshot snapshot;
    private final Plan plan;
    private final LiveSet target;

    /** @param workflow commits the intent, then has the dependent resources make the writes */
    Execution(
            Observer observer,
            Journal journal,
            Duration resizeDeadline,
            Consumer<Batch> workflow,
            Snapshot snapshot,
            Plan plan) {
        this.observer = observer;
        this.api = observer.api();
        this.journal = journal;
        this.resizeDeadline = resizeDeadline;
        this.workflow = workflow;

        this.snapshot = snapshot;
        this.plan = plan;
        this.target = requireNonNull(plan.target());
    }

    Progress create() {
        // A Service that is refused keeps no pod from running.
        writeServices();
        submit(Target.created(Kind.STATEFUL_SET, target.json()));
        journal.announce("Created", "Created StatefulSet " + target.name());
        return Progress.acted("Creating", "creating the StatefulSet");
    }

    /** @param notYet why the set may not be recreated yet, if so */
    Progress change(LiveSet set, Optional<Progress> notYet) {
        SelectorChange selectorChange = new SelectorChange(api, journal);
        Optional<Progress> services = writeServices();
        if (services.isPresent()) {
            selectorChange.touch();
            return services.get();
        }
        // A new selector or serviceName, and the removal of the pods' temporary label, depend on the Services.
        boolean lacksService = !plan.services().isEmpty()
                && (journal.status().selectorChange != null
                        || !set.setSpec().selector().equals(target.setSpec().selector())
                        || !set.setSpec().serviceName().equals(target.setSpec().serviceName()));

        boolean recreates = !set.setSpec().immutableChangesTo(target.setSpec()).isEmpty();
        Expansion.Next expansion = new Expansion(api, journal, resizeDeadline).advance(plan.claims());
        if (!expansion.patches().isEmpty()) {
            Expansion.patch(expansion.patches(), this::submit);
            if (!recreates) RestartCounts.spare(journal.status(), plan.sparingCause());
            return expansion.step();
        }

        // The live claim template says what the claims had, so it stays until they are patched.
        Optional<Progress> next = journal.unlessRefused(
                        "spec",
                        () -> lacksService
                                ? Optional.empty()
                                : selectorChange
                                        .advance(set.setSpec(), target.setSpec(), snapshot)
                                        .or(() -> recreates && !expansion.blocked()
                                                ? notYet.or(() -> recreate(set))
                                                : Optional.empty()))
                .or(() -> update(set));
        if (next.isPresent()) return next.get();
        if (!plan.pods().replace().isEmpty() && set.observed() && set.setSpec().sameStructure(target.setSpec())) {
            return new PodReplacement(api, journal.now(), journal::announce)
                    .advance(
                            plan.pods(),
                            set,
                            snapshot,
                            new Options(journal.resource().spec()).lastPods().map(Selector::new));
        }
        return recreates ? Progress.waiting("Recreating", "waiting to recreate the StatefulSet") : expansion.step();
    }

    private void submit(Target write) {
        workflow.accept(new Batch(api, List.of(write)));
    }

    private Optional<Progress> writeServices() {
        if (plan.services().isEmpty()) return Optional.empty();
        return journal.unlessRefused("services", () -> {
            ServiceWrites.make(plan.services(), this::submit);
            return Optional.of(Progress.acted("Updating", "updating Services"));
        });
    }

    /** Ownership and safety for the claims come first, in a write that changes nothing for the pods. */
    Progress takeOver(LiveSet set) {
        ObjectNode spec = Json.copy(set.spec());
        Json.put(spec, SetSpec.RETENTION, target.spec().path(SetSpec.RETENTION));
        submit(Target.replaced(
                Kind.STATEFUL_SET, Planner.partly(set, target, spec).json()));
        journal.announce("TakenOver", "Took over StatefulSet " + set.name());
        return Progress.acted("TakingOver", "taking over the StatefulSet");
    }

    private Optional<Progress> recreate(LiveSet set) {
        if (set.ownedBy(journal.resource().uid())) new OrphanMarker(api, journal).ensure();
        return new Preparation(observer, journal).prepare(snapshot, set, target.setSpec(), plan);
    }

    /**
     * Whether the template waits for the recreate. A SteadySet's goes ahead of a serviceName that cannot change, since it
     * may be the fix; a StatefulSetChange is all one edit.
     */
    private boolean holdsTemplate(LiveSet set) {
        return plan.origin() == null
                ? set.setSpec().holdsTemplateFor(target.setSpec())
                : !set.setSpec().sameStructure(target.setSpec());
    }

    private Optional<Progress> update(LiveSet set) {
        ObjectNode spec = target.setSpec().withImmutableOf(set.setSpec());
        if (holdsTemplate(set)) {
            spec.set("template", set.setSpec().template());
            // Our own partition would hold up the very recreate that brings the fix.
            boolean makesWay = set.setSpec().partition() > 0
                    && target.setSpec().onDelete()
                    && !plan.pods().asksForPartition(target.setSpec());
            if (journal.status().rollout != null && !makesWay)
                spec.set("updateStrategy", set.spec().path("updateStrategy"));
        }
        LiveSet update = Planner.partly(set, target, spec);
        if (update.equals(set)) return Optional.empty();
        // No pod is replaced for a template or a hold that the set has not got.
        return journal.unlessRefused("spec", () -> write(set, update))
                .or(() -> updateAllButThePods(set, update))
                .or(() -> Optional.of(Progress.SETTLED));
    }

    /** A template or a hold that is refused does not keep a SteadySet from scaling. */
    private Optional<Progress> updateAllButThePods(LiveSet set, LiveSet refused) {
        ObjectNode spec = Json.copy(refused.spec());
        for (String field : List.of("template", "updateStrategy"))
            spec.set(field, set.spec().path(field));
        if (plan.origin() == null || spec.equals(set.spec()) || spec.equals(refused.spec())) return Optional.empty();
        return journal.unlessRefused("spec", () -> write(set, Planner.partly(set, target, spec)));
    }

    private Optional<Progress> write(LiveSet set, LiveSet wanted) {
        LiveSet update = wanted;
        PendingChange.carry(set, update.json());
        InPlace inPlace = plan.pods().inPlace();
        if (inPlace != null && !update.setSpec().template().equals(set.setSpec().template())) {
            if (!set.observed())
                return Optional.of(Progress.waiting("Updating", "waiting for the StatefulSet controller"));
            update = new InPlaceUpdate(api, journal).hold(plan, inPlace, snapshot, set, update);
        }
        submit(Target.replaced(Kind.STATEFUL_SET, update.json()));
        return Optional.of(Progress.acted("Updating", "updating the StatefulSet"));
    }
}
