package io.steadyset.set.engine;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.EventReason;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.SetStatus;
import io.steadyset.dependent.ClaimsDependent;
import io.steadyset.dependent.Dependent;
import io.steadyset.dependent.Replacement;
import io.steadyset.dependent.ServicesDependent;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetSpec;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.Observer;
import io.steadyset.set.Planning;
import io.steadyset.set.disruption.AddedVolume;
import io.steadyset.set.dryrun.Deselected;
import io.steadyset.set.expansion.Expansion;
import io.steadyset.set.plan.Circumstances;
import io.steadyset.set.plan.ClaimPlan;
import io.steadyset.set.plan.Decision;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.set.plan.RestartCounts;
import io.steadyset.set.plan.Wanted;
import io.steadyset.step.Operation;
import io.steadyset.step.Progress;
import io.steadyset.step.Report;
import io.steadyset.step.Sequence;
import io.steadyset.step.Step;
import io.steadyset.step.Tally;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Works on one {@link ManagedSet} for one reconcile, whichever kind of resource asks. A kind calls these in order:
 *
 * <ol>
 *   <li>{@link #resume} finishes a recreate or an in-place update that is committed. Nothing else happens meanwhile.
 *   <li>{@link #normalise} has the API server fill in the defaults of what is wanted.
 *   <li>{@link #observe} reads the pods, claims and Services.
 *   <li>{@link #plan} compares the two, and shows the plan in the status.
 *   <li>{@link #follow} takes the plan's next step.
 *   <li>{@link #finish} closes the plan once it {@link #isCarriedOut}.
 * </ol>
 */
public record Engine(Step step, SetReport report, Equipment equipment) {
    /** The operations that bring the objects of each dependent to what it desires. */
    private static final Map<Dependent<ManagedSet, ?>, List<SetOperation>> STAGES = Map.of(
            ServicesDependent.INSTANCE, List.of(SetOperation.SERVICES),
            ClaimsDependent.INSTANCE, List.of(SetOperation.EXPAND),
            StatefulSetDependent.INSTANCE,
                    List.of(
                            SetOperation.CREATE,
                            SetOperation.CHANGE_SELECTOR,
                            SetOperation.START_RECREATE,
                            SetOperation.UPDATE));

    public Observer observer() {
        return new Observer(step.cluster());
    }

    /** Settled if no operation has acted or waits. */
    public Progress run(ManagedSet set, List<? extends Operation<ManagedSet>> operations) {
        return new Sequence(step).run(set, operations).progress();
    }

    /**
     * Empty if nothing is committed. An edit, a pause and a deletion all wait until the pods have a set with the user's update
     * strategy again.
     *
     * @param first the kind's own operations on a recreate
     */
    public Optional<Progress> resume(ManagedSet set, List<? extends Operation<ManagedSet>> first) {
        SetStatus status = set.status();
        RecreationStatus recreation = status.recreation;
        if (!status.committed()) return Optional.empty();
        if (recreation == null || !recreation.committed()) {
            if (status.rollout == null || !status.rollout.committed())
                throw new IllegalStateException("an operation that can be committed must be resumed here");
            return Optional.of(run(observe(set), List.of(SetOperation.UPDATE_IN_PLACE)));
        }

        report.set = set.live();
        SetSpec[] specs = Replacement.specs(set.live(), recreation).toArray(SetSpec[]::new);
        ManagedSet read = status.selectorChange == null ? set : observe(set, specs);
        Progress progress = new Sequence(step)
                .run(read, first)
                .run(read, List.of(SetOperation.RECREATE))
                .progress();
        // A recreate reads only what its step needs. The rest is read for the status only once the recreate is held up.
        if (!progress.hasActed()
                && recreation.equals(status.recreation)
                && read.observed() == null
                && step.now().isAfter(Instant.parse(recreation.startedAt()).plus(Report.MOMENT))) observe(set, specs);
        return Optional.of(progress);
    }

    /** If the API server refuses the spec, the status still reports on the set. */
    public SetSpec normalise(ManagedSet set) {
        try {
            return equipment
                    .memory()
                    .specs
                    .spec(step.cluster(), set.resource(), set.mandate().written(set.live()), set.live(), step.now());
        } catch (Refusal refusal) {
            set.status().recreation = null;
            observe(set);
            throw refusal;
        }
    }

    /** @param others further specs whose pods and claims matter, with the wanted one last */
    public ManagedSet observe(ManagedSet set, SetSpec... others) {
        ManagedSet observed = set.observing(observer().observe(set.mandate(), set.live(), List.of(others)));
        report.set = set.live();
        report.snapshot = observed.snapshot();
        run(observed, List.of(SetOperation.TEMPORARY_LABEL));
        return observed;
    }

    /** Returns the set, following its plan. */
    public ManagedSet plan(ManagedSet set, SetSpec wanted, List<PodFailure> failures) {
        if (set.isOursToRepair()) publish(set);
        Circumstances circumstances = new Circumstances(
                step.now(), equipment.resizeDeadline(), equipment.memory().refusals(set.resource()), failures);
        Decision decision = new Planning(step.cluster(), Planning.Purpose.ACT)
                .decide(
                        set.snapshot(),
                        new Wanted(set.mandate(), wanted),
                        circumstances,
                        set.resource(),
                        step.failing());
        ManagedSet planned = set.following(decision);
        set.status().plan = withDeselected(planned);
        report.awaitedApproval = decision.approvalRequest();
        report.claims = decision.whole().claims();
        report.renames = set.live() != null
                && planned.plan().target() != null
                && !planned.target()
                        .setSpec()
                        .serviceName()
                        .equals(set.present().setSpec().serviceName());
        decision.allowed().problems().forEach(step::report);
        if (set.options().paused() || !planned.recreates()) set.status().recreation = null;
        return planned;
    }

    /** The objects that stop selecting the pods are looked up once for each plan. */
    private @Nullable PlanStatus withDeselected(ManagedSet set) {
        PlanStatus before = set.status().plan;
        PlanStatus plan = set.decided().recorded();
        LiveSet target = set.decided().whole().target();
        if (plan == null
                || set.live() == null
                || target == null
                || (before != null && before.id().equals(plan.id()))) return plan;
        List<String> objects = new Deselected(step.cluster(), set.present()).by(target.setSpec());
        Deselected.warning(objects).forEach(warning -> step.announce(EventReason.PodsDeselected, warning));
        return plan.deselecting(objects);
    }

    /** Keeps the pods reachable under the names and labels that they have yet to get. */
    public void publish(ManagedSet set) {
        report.published =
                equipment.publisher().apply(set.present(), set.snapshot().pods());
    }

    /**
     * Runs the kind's own operations, then brings the dependents to their desired state, and replaces a pod last.
     *
     * @param first must include NOTE_INTENT and YIELD_TO_MIGRATION
     */
    public Progress follow(ManagedSet planned, List<? extends Operation<ManagedSet>> first) {
        ManagedSet set = planned.recreateAwaits() != null
                ? planned
                : planned.recreatedAfter(AddedVolume.await(planned, step).orElse(null));
        Sequence sequence = new Sequence(step).run(set, first);
        if (sequence.goesOn())
            equipment
                    .workflow()
                    .run(dependent -> sequence.run(set, requireNonNull(STAGES.get(dependent)))
                            .goesOn());
        return sequence.run(
                        set,
                        set.mandate().isWholeSpec()
                                ? List.of(SetOperation.SCALE_DOWN, SetOperation.REPLACE_PODS)
                                : List.of(SetOperation.REPLACE_PODS))
                .progress();
    }

    /** Whether nothing of the plan is left, the StatefulSet controller's own part aside. */
    public boolean isCarriedOut(ManagedSet set) {
        Plan whole = set.decided().whole();
        SetStatus status = set.status();
        return whole.changes().isEmpty()
                && Expansion.progress(set.plan().claims()).settled()
                && whole.claims().stream().noneMatch(ClaimPlan::awaitsMigration)
                && status.selectorChange == null
                && status.leftovers == null
                && (status.stop == null || set.options().restarts().check() == null)
                && status.rollout == null;
    }

    /** Marks the plan as done, and counts what has become of the pods. */
    public void finish(ManagedSet set) {
        SetStatus status = set.status();
        if (status.plan != null) status.plan = status.plan.finished();
        if (status.baseline == null) return;
        Tally.Restarts counts = RestartCounts.close(status.baseline, set.snapshot());
        status.baseline = null;
        status.restartsAvoided += counts.avoided();
        step.count(counts);
        if (counts.avoided() > 0)
            step.announce(
                    EventReason.RestartsAvoided,
                    Names.count(counts.avoided(), "pod") + " kept running through the change");
        if (!counts.lost().isEmpty())
            step.announce(
                    EventReason.UnexpectedRestart,
                    Names.few(counts.lost()) + " went away during a change that was planned to keep them");
    }
}
