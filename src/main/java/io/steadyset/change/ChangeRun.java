package io.steadyset.change;

import io.steadyset.api.ChangeStatus;
import io.steadyset.api.EventReason;
import io.steadyset.api.Reason;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.Write;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.disruption.LastMember;
import io.steadyset.set.engine.Engine;
import io.steadyset.set.hook.Hooks;
import io.steadyset.set.strategy.UpdateStrategy;
import io.steadyset.step.Progress;
import io.steadyset.step.Report;
import io.steadyset.step.Step;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One reconcile of a StatefulSetChange as its stages see it, with the three ways in which a change ends. */
record ChangeRun(ChangeMandate mandate, Engine engine, Duration quietPeriod) {

    StatefulSetChange change() {
        return mandate.resource();
    }

    ChangeStatus status() {
        return mandate.status();
    }

    Step step() {
        return engine.step();
    }

    ManagedSet manage(@Nullable LiveSet live) {
        return ManagedSet.of(mandate, live);
    }

    /** All changes of the set, this one included. */
    List<StatefulSetChange> changes() {
        return engine.observer().changesOf(mandate.set());
    }

    /** While a change overrides the update strategy, no pod counts as outdated. */
    boolean isOverridden(LiveSet live) {
        return live.midRecreate()
                || (UpdateStrategy.of(live).mayBeOverride()
                        && changes().stream().anyMatch(other -> other.readStatus().rollout != null));
    }

    void leave(LiveSet live, Goal goal) {
        engine.run(manage(live).toward(goal), List.of(ChangeOperation.LEAVE_SET));
    }

    Progress complete(ManagedSet set) {
        engine.finish(set);
        if (status().stop != null) LastMember.of(set, step()).end();
        step().announce(
                        EventReason.Complete,
                        mandate.spec().followPolicy()
                                ? "The pods of StatefulSet " + set.name().name() + " are as it asks"
                                : mandate.spec().replaceStuckPods()
                                        ? "StatefulSet " + set.name().name() + " has no stuck pod left"
                                        : "StatefulSet " + set.name().name() + " is changed");
        engine.report().outcome = Report.Outcome.Complete;
        return Progress.SETTLED;
    }

    Progress fail(@Nullable LiveSet live, Problem problem) {
        if (live != null) leave(live, Goal.LEAVE);
        status().recreation = null;
        status().rollout = null;
        status().baseline = null;
        if (status().stop != null && status().stop.jobs != null) Hooks.deleteAll(change(), step());
        status().stop = null;
        Report report = engine.report();
        report.problems.remove(problem);
        report.problems.add(0, problem);
        report.awaitedApproval = null;
        report.outcome = Report.Outcome.Failed;
        return Progress.SETTLED;
    }

    Progress failForAbsentSet() {
        return fail(
                null,
                Problem.of(
                        Reason.StatefulSetNotFound,
                        "statefulSetName",
                        "there is no StatefulSet " + change().setName(),
                        "Correct the name in a new StatefulSetChange."));
    }

    /** Deletes an automatic change that is no longer wanted. */
    Progress giveWay() {
        step().write(Write.deletionIfUnchanged(Kind.CHANGE, change()));
        engine.report().freeze();
        return Progress.SETTLED;
    }
}
