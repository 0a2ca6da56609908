package io.steadyset.operation.recreation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Phase;
import io.steadyset.kube.Api;
import io.steadyset.kube.Observer;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import io.steadyset.operation.Journal;
import io.steadyset.operation.Progress;
import io.steadyset.plan.Difference;
import io.steadyset.plan.Plan;
import io.steadyset.plan.Planner;
import java.util.Optional;
import java.util.stream.Collectors;

/** The first phase of a {@link Recreation}, which touches nothing. */
public record Preparation(Observer observer, Journal journal) {
    /**
     * Starts the recreate that takes the live set to {@code target}, if it can start.
     *
     * @return empty if it has to wait for something other than time, so that other changes may go on
     */
    public Optional<Progress> prepare(Snapshot snapshot, LiveSet set, SetSpec target, Plan plan) {
        RecreationStatus recreation = intent(snapshot, set, target, plan);
        journal.status().recreation = recreation;

        String fields = String.join(", ", Json.keys(set.setSpec().immutableChangesTo(target)));

        Hold hold = Hold.on(set, snapshot).orElse(null);
        if (hold == Hold.PARTITIONED_ROLLOUT) {
            if (plan.pods().asksForPartition(target)) {
                journal.report(Problem.of(
                        Reason.PartitionedRollout,
                        fields,
                        "the StatefulSet has to be recreated, and " + hold.sentence,
                        "Finish it by lowering updateStrategy.rollingUpdate.partition to 0, or undo the template change"
                                + (plan.origin() == null ? " after kubectl steadyset cancel." : ".")));
            }
            return Optional.empty();
        }
        if (hold == Hold.FINALIZERS) {
            journal.report(Problem.of(
                    Reason.HeldByFinalizer,
                    fields,
                    "the StatefulSet has to be recreated, and " + hold.sentence + ": "
                            + Names.few(Hold.ownFinalizers(set)),
                    "Remove them; or, if their owners let go of a deleted set and leave its data alone, annotate it with "
                            + Keys.AWAIT_FINALIZERS + "=true."));
            return Optional.empty();
        }
        if (hold != null) return Optional.of(Progress.waiting(Recreation.REASON, hold.sentence));
        if (plan.origin() != null && Hold.followsRollout(set, snapshot, target)) return Optional.empty();
        Api api = observer.api();
        try {
            Orphans orphans = new Orphans(observer, set.namespace(), snapshot, set.setSpec());
            orphans.dryRunOrphaning(set.uid());
            orphans.relabel(api.dryRun(), recreation.relabel(), target.selector());
            Recreation.guard(api.dryRun(), set, true);
            api.dryRun(Target.orphaning(Kind.STATEFUL_SET, set));
            api.dryRun(Target.created(
                    Kind.STATEFUL_SET, Replacement.of(set, recreation).json()));
            return Optional.of(Progress.acted(Recreation.REASON, "the StatefulSet has gone meanwhile"));
        } catch (ApiError e) {
            if (e.refusedOnItsMerits()) {
                journal.report(e.problem(fields));
                return Optional.empty();
            }
            // The name is the last thing checked, so this is how a good replacement is answered.
            if (!e.alreadyExists()) throw e;
        }
        return Optional.of(new Recreation(observer, journal).begin(recreation, set, snapshot, fields));
    }

    private RecreationStatus intent(Snapshot snapshot, LiveSet set, SetSpec target, Plan plan) {
        RecreationStatus before = journal.status().recreation;
        boolean inPlace = plan.pods().inPlace() != null
                || (plan.pods().replace().isEmpty() && set.setSpec().template().equals(target.template()));
        // A new set has no older revision to give a pod below the partition, so the template follows in an update.
        boolean follows = plan.pods().asksForPartition(target)
                && plan.pods().replace().isEmpty()
                && set.setSpec().claimNames().equals(target.claimNames())
                && Difference.between("", set.setSpec().template(), target.template()).stream()
                        .anyMatch(difference -> !difference.field().startsWith("metadata.labels"));
        ObjectNode changes = Replacement.changes(set.setSpec(), target, inPlace || follows);
        RecreationStatus bare = new RecreationStatus(
                Phase.Preparing,
                before == null ? journal.now().toString() : before.startedAt(),
                plan.sparingCause(),
                changes,
                Replacement.relabel(set.setSpec(), target),
                set.uid(),
                Json.digest(set.setSpec().template()),
                snapshot.standingPods().collect(Collectors.toMap(Pod::name, Pod::uid)),
                Hold.ownFinalizers(set),
                null,
                null,
                null);
        return Planner.appliedFor(Replacement.spec(set, bare).template(), set, requireNonNull(plan.target()))
                .map(bare::applying)
                .orElse(bare);
    }
}
