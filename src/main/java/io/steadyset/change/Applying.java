package io.steadyset.change;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.ChangeStatus;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RestartOptions;
import io.steadyset.dependent.Replacement;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Specs;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.Settling;
import io.steadyset.set.engine.Engine;
import io.steadyset.set.plan.HeldRollout;
import io.steadyset.set.plan.PlanRecord;
import io.steadyset.set.recreation.Recreation;
import io.steadyset.step.Progress;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stage in which a StatefulSetChange has the turn on its set, and the engine carries out its plan. */
public record Applying(ChangeRun run) {

    /** Empty unless a recreate or an in-place update is committed. That is finished even if the change is being deleted. */
    Optional<Progress> resume(@Nullable LiveSet live) {
        ChangeStatus status = run.status();
        RecreationStatus recreation = status.recreation;
        if (recreation != null
                && live != null
                && !live.uid().equals(recreation.uid())
                && recreation.changes().has("template")
                && isWhollyAllowed(status.plan)) noteTemplate(live, Replacement.spec(live, recreation));
        return run.engine()
                .resume(run.manage(live), List.of(ChangeOperation.CURTAIL_RECREATE))
                .map(progress -> Recreation.wasSuperseded(progress)
                        ? run.fail(
                                null,
                                Problem.of(
                                        Reason.Superseded,
                                        "statefulSetName",
                                        "someone else deleted or created the StatefulSet meanwhile",
                                        "Apply the change again if it is still wanted."))
                        : progress);
    }

    /** False while a part of the plan waits for approval. The recreate then carries only a part of the template. */
    private boolean isWhollyAllowed(@Nullable PlanStatus plan) {
        return plan != null
                && (PlanRecord.approved(plan, run.change())
                        || plan.changes().stream().allMatch(each -> each.approval() == null));
    }

    Progress advance(@Nullable LiveSet live) {
        if (live == null || live.terminating()) return run.failForAbsentSet();
        try {
            return follow(live);
        } catch (Refusal refusal) {
            if (!refusal.problem().reason().isFinal()) throw refusal;
            return run.fail(live, refusal.problem());
        }
    }

    Progress follow(LiveSet live) {
        Engine engine = run.engine();
        StatefulSetChange change = run.change();
        Progress preparing = engine.run(run.manage(live), ChangeOperation.PREPARING);
        if (!preparing.settled()) return preparing;

        ChangeMandate asked = whatIsLeft(live);
        ManagedSet unread = ManagedSet.of(asked, live);
        Optional<Problem> obstacle = asked.obstacle(live);
        if (obstacle.isPresent()) {
            engine.observe(unread);
            return run.fail(live, obstacle.get());
        }
        SetSpec wanted = engine.normalise(unread);
        boolean recreates = !live.setSpec().immutableChangesTo(wanted).isEmpty();
        boolean differs = recreates || !live.setSpec().template().equals(wanted.template());
        // The pending change was withdrawn or replaced, so delete this StatefulSetChange.
        if (change.automatic()
                && !change.terminating()
                && pending(live).isEmpty()
                && (differs || PendingChange.on(live).isPresent())) return run.giveWay();
        if (change.automatic() && change.terminating() && recreates) return Progress.SETTLED;
        if (asked.patch().has("template")) noteTemplate(live, wanted);

        ManagedSet set = engine.plan(engine.observe(unread, wanted), wanted, List.of());
        // A change cannot be corrected, so a part that is refused ends all of it.
        List<Problem> refused = set.decided().whole().problems();
        PlanStatus plan = run.status().plan;
        if (set.options().restarts().policy() == RestartOptions.Policy.Manual
                && asked.patch().has("template")
                && plan != null
                && plan.restarts() > 0
                && isWhollyAllowed(plan)
                && showsAll(set)) run.status().allowedTemplate = Json.digest(wanted.template());
        if (!refused.isEmpty()) return run.fail(live, refused.get(0));
        return carryOut(recreates && change.automatic() ? timed(set, wanted) : set, differs);
    }

    /** The plan compares with the live template. It does not show what the pods still lack of that one. */
    private static boolean showsAll(ManagedSet set) {
        return set.present().observed()
                && HeldRollout.outdated(
                                set.present(), set.snapshot(), set.options().restarts())
                        .isEmpty();
    }

    /** Nobody chose the moment of an automatic change, so its recreate waits for a quiet one. */
    private ManagedSet timed(ManagedSet set, SetSpec wanted) {
        LiveSet live = set.present();
        if (live.observed() && live.midRollout() && !live.setSpec().onDelete()) run.status().withRollout = true;
        return set.recreatedAfter(new RecreateTiming(
                        live,
                        set.snapshot(),
                        wanted,
                        run.change().created(),
                        run.step().now())
                .await(run.status(), run.quietPeriod(), run.engine().report().published)
                .orElse(null));
    }

    /** @param differs whether the set lacks some of the wanted values */
    private Progress carryOut(ManagedSet set, boolean differs) {
        Engine engine = run.engine();
        ChangeStatus status = run.status();
        Progress progress = engine.follow(set, ChangeOperation.FOLLOWING);
        if (progress.hasActed()) return progress;
        Optional<Problem> fatal = engine.report().problems.stream()
                .filter(problem -> problem.reason().isFinal())
                .findFirst();
        if (fatal.isPresent()
                && status.recreation == null
                && (set.recreateAwaits() == null || status.expansion == null))
            return run.fail(set.present(), fatal.get());
        if (!engine.isCarriedOut(set)) return progress;
        if (differs)
            return progress.settled()
                    ? Progress.waiting(Activity.Updating, "the StatefulSet does not have all the wanted values yet")
                    : progress;

        run.leave(set.present(), Goal.LEAVE_CHANGED);
        Progress settling = Settling.of(set.present(), set.snapshot());
        if (settling.settled() || !awaitsPods(set)) return run.complete(set);
        status.applied = true;
        return run.change().terminating() ? Progress.SETTLED : settling;
    }

    /** Pods that are unready for other reasons do not keep the change from completing. */
    private boolean awaitsPods(ManagedSet set) {
        ChangeStatus status = run.status();
        return status.withRollout != null
                || (status.plan != null && status.plan.restarts() > 0)
                || (run.mandate().patch().has("template") && !Settling.rolledOut(set.present(), set.snapshot()))
                || set.snapshot().pods().stream().anyMatch(Pod::resizing);
    }

    /**
     * The stored patch of an automatic change fits the set as it was then, so the patch is made anew from the pending change.
     * The template is left out once it has landed, or once the pending change has gone.
     */
    private ChangeMandate whatIsLeft(LiveSet live) {
        Optional<PendingChange> pending = pending(live);
        StatefulSetChange source = pending.map(held -> held.change(live)).orElse(run.change());
        Specs.checkLimits(source.spec());
        if (pending.filter(held -> held.outstanding(live.setSpec()).contains("template"))
                .isPresent()) run.status().templateLanded = null;
        ObjectNode patch = source.readSpec().patch().deepCopy();
        if (run.status().templateLanded != null
                || (run.change().automatic() && run.change().terminating() && pending.isEmpty()))
            patch.remove("template");
        return run.mandate().patching(patch);
    }

    /** Once the set is seen to have the template, later edits of the template are its owner's, and are not undone. */
    private void noteTemplate(LiveSet live, SetSpec wanted) {
        if (live.setSpec().template().equals(wanted.template())
                && !live.setSpec().holdsTemplateFor(wanted)) run.status().templateLanded = true;
    }

    private Optional<PendingChange> pending(LiveSet live) {
        return PendingChange.behind(run.change(), live);
    }
}
