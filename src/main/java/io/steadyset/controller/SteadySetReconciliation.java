package io.steadyset.controller;

import io.steadyset.api.Status;
import io.steadyset.health.PodHealth;
import io.steadyset.kube.Normaliser;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Progress;
import io.steadyset.operation.expansion.Expansion;
import io.steadyset.plan.ClaimPlan;
import io.steadyset.plan.Decision;
import io.steadyset.plan.Desired;
import io.steadyset.plan.Ownership;
import io.steadyset.plan.PodFailure;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One reconcile over a SteadySet: which goals it has, and in what order. */
final class SteadySetReconciliation {
    private final Engine engine;
    private final StatusJournal journal;
    private final Status status;
    private final Stored resource;

    SteadySetReconciliation(Engine engine) {
        this.engine = engine;
        this.journal = engine.journal;
        this.status = journal.status();
        this.resource = journal.resource();
    }

    Progress run() {
        LiveSet set = engine.observer.set(resource);
        Restores.review(status, resource, set);
        return engine.resume(set).orElseGet(() -> resource.terminating() ? end(set) : follow(set));
    }

    private Progress end(@Nullable LiveSet set) {
        status.recreation = null;
        observe(set);
        Progress choosing = engine.run(new Goal.End(), set);
        if (!choosing.settled()) return choosing;
        return engine.run(
                status.ending == Status.Ending.Delete ? new Goal.Delete() : new Goal.HandBack(),
                owns(set) ? set : null);
    }

    private Progress follow(@Nullable LiveSet set) {
        if (set != null && set.terminating()) engine.observe(set);
        Progress preparing = engine.run(new Goal.Prepare(), set);
        engine.memory.markerRefused = status.orphanMarker == null ? resource.uid() : null;
        if (!preparing.settled()) return preparing;
        try {
            return converge(set);
        } catch (Refusal refusal) {
            if (set == null || journal.report.snapshot == null || journal.report.claims != null) throw refusal;
            // No plan could be made.
            journal.report(refusal.problem());
            return engine.run(new Goal.InvalidSpec(), set);
        }
    }

    private Progress converge(@Nullable LiveSet set) {
        Desired desired = new Desired(
                resource, engine.normalise(set, () -> Normaliser.statefulSetFields(resource)), status, null);
        engine.run(new Goal.Reclaim(desired.spec()), set);
        Snapshot snapshot = observe(set, desired.spec());
        List<PodFailure> failures = owns(set)
                ? new PodHealth(engine.api, resource, status.health, snapshot, journal.now(), journal::report).run()
                : List.of();
        journal.report.failures = failures;

        Decision decision = engine.decide(snapshot, desired, failures);
        if (decision.allowed().target() == null) return Progress.SETTLED;
        if (desired.options().paused()) return pause(snapshot, decision);
        Progress step = engine.follow(decision, set, null);
        if (set == null || step.hasActed()) return step;
        if (engine.isCarriedOut(decision) && Settling.rolledOut(set, snapshot)) engine.finish(snapshot);
        if (step.settled() && decision.whole().claims().stream().anyMatch(ClaimPlan::awaitsMigration))
            return Progress.waiting("Migrating", "a claim grows once its VolumeMigration has let go of it");
        return step.settled() ? Settling.of(set, snapshot) : step;
    }

    private Progress pause(Snapshot snapshot, Decision decision) {
        LiveSet set = snapshot.set();
        Progress step = engine.run(new Goal.Paused(), set);
        if (!step.settled()) return step;
        if (set == null || !decision.whole().changes().isEmpty())
            return new Progress("Paused", "spec.paused holds back the changes in status.plan", Duration.ofMinutes(10));
        Progress claims = Expansion.progress(decision.allowed().claims());
        return claims.settled() ? Settling.of(set, snapshot) : claims;
    }

    /** The pods and claims of an absent set are found by the spec that it last had. */
    private Snapshot observe(@Nullable LiveSet set, SetSpec... wanted) {
        Stream<SetSpec> last =
                set != null || status.lastKnown == null ? Stream.empty() : Stream.of(SetSpec.last(status.lastKnown));
        return engine.observe(set, Stream.concat(last, Stream.of(wanted)).toArray(SetSpec[]::new));
    }

    private boolean owns(@Nullable LiveSet set) {
        return set != null && Ownership.owns(resource, set);
    }
}
