package io.steadyset.set.recreation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Phase;
import io.steadyset.dependent.Replacement;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.Difference;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.Planner;
import io.steadyset.step.Cluster;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.StatusNotStored;
import io.steadyset.step.Step;
import java.util.Optional;
import java.util.stream.Collectors;

/** The first phase of a {@link Recreation}, which touches nothing. */
public record Preparation(ManagedSet set, Step step, LiveSet live, SetSpec target) {
    /** While a rollout, a finalizer or a refusal keeps the recreate from starting, other changes go on. */
    public static Next run(ManagedSet set, Step step) {
        if (!set.recreates()) {
            set.status().refusedRecreation = null;
            return Next.IDLE;
        }
        // A whole spec goes on scaling meanwhile.
        if (set.recreateAwaits() != null)
            return new Next.Wait(set.recreateAwaits(), set.mandate().isWholeSpec() ? Lock.RECREATE : Lock.EVERYTHING);
        return new Preparation(set, step, set.present(), set.target().setSpec()).start();
    }

    private Next start() {
        RecreationStatus state = intent();
        set.status().recreation = state;
        Optional<Hold> hold = Hold.on(live, set.snapshot());
        if (hold.isPresent()) return held(hold.get());
        if (set.mandate().isWholeSpec() && Hold.followsRollout(live, set.snapshot(), target))
            return new Next.Blocked(Lock.NOTHING);

        RecreationRun recreate = new RecreationRun(set, step, state);
        try {
            if (!passesDryRuns(recreate)) return Next.acted(Activity.Recreating, "the StatefulSet has gone meanwhile");
        } catch (ApiError e) {
            // A dry run will also show when this refusal is over, so no pause is needed between attempts.
            if (e.refusedOnItsMerits()) set.status().refusedRecreation = null;
            return step.stall(e, fields(), Lock.NOTHING);
        }
        Optional<Problem> pause = new Retry(recreate).pause(fields());
        pause.ifPresent(step::report);
        return pause.isPresent() ? new Next.Blocked(Lock.NOTHING) : commit(recreate);
    }

    private String fields() {
        return String.join(", ", Json.keys(live.setSpec().immutableChangesTo(target)));
    }

    private Next held(Hold hold) {
        String cause = "the StatefulSet has to be recreated, and " + hold.sentence;
        switch (hold) {
            case GENERATION_NOT_OBSERVED, PODS_NOT_ADOPTED -> {
                return RecreationRun.waiting(hold.sentence);
            }
            // The operator's own partition ends by itself.
            case PARTITIONED_ROLLOUT -> {
                if (set.plan().pods().asksForPartition(target))
                    step.report(Problem.of(
                            Reason.PartitionedRollout,
                            fields(),
                            cause,
                            "Finish it by lowering updateStrategy.rollingUpdate.partition to 0, or undo the template change"
                                    + (set.mandate().isWholeSpec() ? "." : " after kubectl steadyset cancel.")));
            }
            case FINALIZERS ->
                step.report(Problem.of(
                        Reason.HeldByFinalizer,
                        fields(),
                        cause + ": " + Names.few(live.foreignFinalizers()),
                        "Remove them; or, if their owners let go of a deleted set and leave its data alone, annotate it with "
                                + Keys.AWAIT_FINALIZERS + "=true."));
        }
        return new Next.Blocked(Lock.NOTHING);
    }

    /** Tries the writes that the recreate cannot do without: the guard, the delete, the orphaning, the new labels and the create. Returns false if the set has gone, and throws what is refused. */
    private boolean passesDryRuns(RecreationRun recreate) {
        Cluster cluster = step.cluster();
        RecreationStatus saved = recreate.state().saving(live.json());
        Orphans orphans = new Orphans(cluster, live.namespace(), set.snapshot(), live.setSpec());
        cluster.dryRun(orphans.orphaningPatches(live.uid()));
        if (saved.relabel() != null) cluster.dryRun(orphans.relabelled(saved.relabel(), target.selector()));
        cluster.dryRun(recreate.in(saved.in(Phase.Orphaning)).writes(live));
        // The server checks the name last.
        // So while the old set exists, a good replacement is answered with AlreadyExists.
        Optional<ApiError> answer = cluster.errorOf(
                recreate.in(saved.in(Phase.Creating)).writes(null).get(0));
        if (answer.isPresent() && !answer.get().alreadyExists()) throw answer.get();
        return answer.isPresent();
    }

    private Next commit(RecreationRun prepared) {
        RecreationStatus state = prepared.state();
        RecreationStatus committed =
                state.taking(prepared.surroundings(live).survey(set.snapshot())).in(Phase.Orphaning);
        step.announce(EventReason.Recreating, "Recreating the StatefulSet around its pods to change " + fields());
        try {
            prepared.store(committed);
        } catch (StatusNotStored e) {
            // Back to Preparing, or the status that reports this refusal would store Orphaning after all.
            if (e.error().refused()) set.status().recreation = state;
            throw e;
        }
        return new Orphaning(prepared.in(committed)).delete(live, set.snapshot());
    }

    private RecreationStatus intent() {
        RecreationStatus before = set.status().recreation;
        Plan plan = set.plan();
        boolean inPlace = plan.pods().inPlace() != null
                || (plan.pods().replace().isEmpty() && live.setSpec().template().equals(target.template()));
        // A new set has no older revision to give a pod below the partition, so the template follows in an update.
        boolean follows = plan.pods().asksForPartition(target)
                && plan.pods().replace().isEmpty()
                && live.setSpec().claimNames().equals(target.claimNames())
                && Difference.between("", live.setSpec().template(), target.template()).stream()
                        .anyMatch(difference -> !difference.field().startsWith("metadata.labels"));
        ObjectNode changes = Replacement.changes(live.setSpec(), target, inPlace || follows);
        RecreationStatus bare = new RecreationStatus(
                Phase.Preparing,
                before == null ? step.now().toString() : before.startedAt(),
                plan.sparingCause(),
                changes,
                Replacement.relabel(live.setSpec(), target),
                live.uid(),
                Json.digest(live.setSpec().template()),
                set.snapshot().standingPods().collect(Collectors.toMap(Pod::name, Pod::uid)),
                live.foreignFinalizers(),
                null,
                null,
                null);
        return Planner.appliedFor(Replacement.spec(live, bare).template(), live, set.target())
                .map(bare::applying)
                .orElse(bare);
    }
}
