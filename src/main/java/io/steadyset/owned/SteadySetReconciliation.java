package io.steadyset.owned;

import io.steadyset.api.Activity;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetSpec;
import io.steadyset.model.SteadySet;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.Settling;
import io.steadyset.set.disruption.ControllerHold;
import io.steadyset.set.engine.Engine;
import io.steadyset.set.engine.Equipment;
import io.steadyset.set.engine.Restores;
import io.steadyset.set.engine.SetMemory;
import io.steadyset.set.engine.SetReport;
import io.steadyset.set.expansion.Expansion;
import io.steadyset.set.health.PodHealth;
import io.steadyset.set.plan.ClaimPlan;
import io.steadyset.set.plan.Owner;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.set.plan.ResourceMandate;
import io.steadyset.step.Progress;
import io.steadyset.step.Reconciliation;
import io.steadyset.step.Report;
import io.steadyset.step.Step;
import java.time.Duration;
import java.util.List;

/** One reconcile of a SteadySet. */
public final class SteadySetReconciliation implements Reconciliation {
    private final SteadySet resource;
    private final SteadySetStatus status;
    private final SetReport report;
    private final Equipment equipment;

    public SteadySetReconciliation(SteadySet resource, Equipment equipment) {
        this.resource = resource;
        this.status = resource.readStatus();
        this.report = new SetReport(status);
        this.equipment = equipment;
    }

    @Override
    public Report report() {
        return report;
    }

    @Override
    public Progress run(Step step) {
        Engine engine = new Engine(step, report, equipment);
        ResourceMandate mandate = new SteadySetMandate(new Owner(resource, resource.readSpec(), status));
        report.paused = mandate.options().paused();
        ManagedSet set = ManagedSet.of(mandate, engine.observer().set(mandate.set()));
        Restores.review(status, resource, set.live());
        return engine.resume(set, List.of())
                .orElseGet(() -> resource.terminating() ? end(engine, set) : follow(engine, set));
    }

    private Progress end(Engine engine, ManagedSet unread) {
        status.recreation = null;
        ManagedSet set = engine.observe(unread);
        Progress choosing = engine.run(set, OwnedOperation.ENDING);
        if (!choosing.settled()) return choosing;
        if (status.ending != SteadySetStatus.Ending.Delete)
            ControllerHold.STEADYSET.label(engine.step(), set.snapshot(), false);
        ManagedSet ours = set.isOursToRepair() ? set : set.withLive(null);
        return status.ending == SteadySetStatus.Ending.Delete
                ? engine.run(ours.toward(Goal.DELETE), OwnedOperation.DELETING)
                : engine.run(ours.toward(Goal.HAND_BACK), OwnedOperation.HANDING_BACK);
    }

    private Progress follow(Engine engine, ManagedSet set) {
        if (set.live() != null && set.present().terminating()) engine.observe(set);
        Progress preparing = prepare(engine, set);
        if (!preparing.settled()) return preparing;
        try {
            return converge(engine, set);
        } catch (Refusal refusal) {
            if (set.live() == null || report.snapshot == null || report.claims != null) throw refusal;
            // No plan could be made. A pod that was told to drain must not be left so.
            engine.step().report(refusal.problem());
            return engine.run(set.observing(report.snapshot), List.of(OwnedOperation.DRAIN));
        }
    }

    /** An orphan marker that was refused is not tried again by this process, so that a settled set makes no request for it. */
    private Progress prepare(Engine engine, ManagedSet set) {
        SetMemory memory = equipment.memory();
        boolean refused = status.orphanMarker == null && resource.uid().equals(memory.markerRefused);
        Progress progress = engine.run(
                set,
                OwnedOperation.PREPARING.stream()
                        .filter(operation -> !refused || operation != OwnedOperation.ORPHAN_MARKER)
                        .toList());
        memory.markerRefused = status.orphanMarker == null ? resource.uid() : null;
        return progress;
    }

    private Progress converge(Engine engine, ManagedSet unread) {
        SetSpec wanted = engine.normalise(unread);
        RestoredPods.reclaim(unread, engine.step(), wanted);
        ManagedSet observed = engine.observe(unread, wanted);
        List<PodFailure> failures =
                observed.isOursToRepair() ? new PodHealth(observed, engine.step()).run() : List.of();
        report.failures = failures;
        hold(observed, wanted, engine.step());
        ManagedSet set = engine.plan(observed, wanted, failures);
        if (set.plan().target() == null) return Progress.SETTLED;
        if (set.options().paused()) return pause(engine, set);

        Progress progress = engine.follow(set, OwnedOperation.FOLLOWING);
        if (set.live() == null || progress.hasActed()) return progress;
        if (engine.isCarriedOut(set) && Settling.rolledOut(set.present(), set.snapshot())) engine.finish(set);
        if (!progress.settled()) return progress;
        return set.decided().whole().claims().stream().anyMatch(ClaimPlan::awaitsMigration)
                ? Progress.waiting(Activity.Migrating, "a claim grows once its VolumeMigration has let go of it")
                : Settling.of(set.present(), set.snapshot());
    }

    /** See {@link ControllerHold}. */
    private void hold(ManagedSet set, SetSpec wanted, Step step) {
        boolean holds = set.isOursToRepair()
                && set.options().restarts().guardsStops()
                && wanted.knownStrategy()
                && !set.options().paused();
        boolean ends = status.held != null && !holds;
        status.held = holds ? true : null;
        if (set.live() != null) ControllerHold.STEADYSET.label(step, set.snapshot(), holds);
        if (ends && set.live() != null)
            ControllerHold.denied(set.snapshot()).ifPresent(pod -> {
                step.store();
                ControllerHold.wakeController(step, pod);
            });
    }

    private static Progress pause(Engine engine, ManagedSet set) {
        Progress progress = engine.run(set.toward(Goal.KEEP), OwnedOperation.PAUSED);
        if (!progress.settled()) return progress;
        if (set.live() == null || !set.decided().whole().changes().isEmpty())
            return new Progress(
                    Activity.Paused, "spec.paused holds back the changes in status.plan", Duration.ofMinutes(10));
        Progress claims = Expansion.progress(set.plan().claims());
        return claims.settled() ? Settling.of(set.present(), set.snapshot()) : claims;
    }
}
