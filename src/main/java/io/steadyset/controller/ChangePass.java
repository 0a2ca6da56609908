package io.steadyset.controller;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Journal;
import io.steadyset.cluster.Kind;
import io.steadyset.cluster.Normaliser;
import io.steadyset.cluster.Refusal;
import io.steadyset.cluster.Step;
import io.steadyset.plan.Decision;
import io.steadyset.plan.Desired;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Note;
import io.steadyset.plan.OneOff;
import io.steadyset.plan.Pod;
import io.steadyset.plan.Problem;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pass over a StatefulSetChange: it waits for its turn, changes the set, leaves nothing behind, and ends as a Job does. */
final class ChangePass {
    /** Past this, a rollout that is not over is not being waited for by anyone either. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private final Engine engine;
    private final Api api;
    private final StatusJournal journal;
    private final Status status;
    private final OneOff change;

    ChangePass(Engine engine, OneOff change) {
        this.engine = engine;
        this.api = engine.api;
        this.journal = engine.journal;
        this.status = journal.status();
        this.change = change;
    }

    Step run() {
        if (change.finished()) return expire();
        LiveSet set = engine.observer.set(journal.resource());
        Optional<Step> resumed = engine.resume(set);
        if (resumed.isPresent()) {
            return journal.ended(Journal.Operation.RECREATION, Journal.Result.SUPERSEDED)
                    ? fail(
                            null,
                            Problem.of(
                                    Reason.Superseded,
                                    "statefulSetName",
                                    "someone else deleted or created the StatefulSet meanwhile",
                                    "Apply the change again if it is still wanted."))
                    : resumed.get();
        }
        if (change.terminating()) return withdraw(set);
        if (status.startedAt == null) return takeTurn(set);
        if (set == null || set.terminating()) {
            return fail(
                    null,
                    Problem.of(
                            Reason.StatefulSetNotFound,
                            "statefulSetName",
                            "there is no StatefulSet " + change.setName(),
                            "Correct the name in a new StatefulSetChange."));
        }
        try {
            return follow(set);
        } catch (Refusal refusal) {
            if (!refusal.problem().reason().isFinal()) throw refusal;
            return fail(set, refusal.problem());
        }
    }

    /** No other pass over this set runs between the look and the write. */
    private Step takeTurn(@Nullable LiveSet set) {
        Comparator<OneOff> queue = Comparator.comparing((OneOff each) -> !each.underWay())
                .thenComparing(OneOff::created)
                .thenComparing(OneOff::name);
        OneOff first = engine.observer.changesOf(journal.resource()).stream()
                .filter(each -> !each.finished())
                .min(queue)
                .orElse(change);
        if (!first.uid().equals(change.uid())) {
            engine.observe(set);
            return new Step("Queued", "waiting for StatefulSetChange " + first.name(), Duration.ofSeconds(2));
        }
        status.startedAt = journal.now().toString();
        return Step.acted("Applying", "making the plan");
    }

    private Step follow(LiveSet set) {
        Normaliser.checkLimits(change);
        Optional<Problem> obstacle = change.obstacle(set);
        if (obstacle.isPresent()) {
            engine.observe(set);
            return fail(set, obstacle.get());
        }
        Desired desired = new Desired(
                journal.resource(), engine.normalise(set, () -> change.appliedTo(set.setSpec())), status, change);
        boolean recreates = !set.setSpec().immutableChangesTo(desired.spec()).isEmpty();
        // Its writer has gone back to the live values, or now wants something else.
        if ((recreates || Note.on(set).isPresent())
                && !change.note().isEmpty()
                && !isNoted(set)
                && !change.terminating()) {
            api.delete(Kind.CHANGE, change, "Background");
            return journal.report.freeze(Step.SETTLED);
        }
        if (hasLanded(set, desired.spec())) {
            status.templateLanded = true;
            return Step.acted("Applying", "the StatefulSet has its new template");
        }
        Snapshot snapshot = engine.observe(set, desired.spec());
        Decision decision = engine.decide(snapshot, desired, List.of());
        // Unlike a SteadySet, it cannot be corrected, so a part that is refused ends all of it.
        if (!decision.whole().problems().isEmpty())
            return fail(set, decision.whole().problems().get(0));

        Optional<Step> quiet = recreates && !change.note().isEmpty() ? awaitQuiet(set, snapshot) : Optional.empty();
        Step step = engine.begin(snapshot, decision).change(set, quiet);
        Optional<Problem> last = journal.report.problems.stream()
                .filter(problem -> problem.reason().isFinal())
                .findFirst();
        if (last.isPresent()
                && !step.hasActed()
                && status.recreation == null
                && (quiet.isEmpty() || status.expansion == null)) return fail(set, last.get());
        if (step.hasActed() || !engine.isCarriedOut(decision)) return step;
        if (status.plan != null
                && status.plan.restarts() > 0
                && !Settling.of(set, snapshot).settled()) return Settling.of(set, snapshot);
        if (snapshot.pods().stream().anyMatch(Pod::resizing)) return Settling.of(set, snapshot);

        tidy(set, isNoted(set));
        engine.finish(snapshot);
        journal.announce("Complete", "StatefulSet " + set.name() + " is changed");
        journal.report.outcome = "Complete";
        return Step.SETTLED;
    }

    /** A template that restarts pods comes with the recreate. One that does not is finished in place afterwards. */
    private boolean hasLanded(LiveSet set, SetSpec wanted) {
        if (status.templateLanded != null
                || status.plan == null
                || !change.spec().path("patch").has("template")
                || !set.setSpec().sameStructure(wanted)) return false;
        return status.plan.restarts() > 0
                || set.setSpec().template().equals(wanted.template())
                || (!change.note().isEmpty() && !isNoted(set));
    }

    /** helm --wait fails if it polls while the set is away. */
    private Optional<Step> awaitQuiet(LiveSet set, Snapshot snapshot) {
        boolean rolling = !Settling.of(set, snapshot).settled()
                && journal.now().isBefore(change.created().plus(LONGEST_WAIT));
        Status.Quiet before = status.quiet;
        Status.Quiet quiet = before != null && before.generation() == set.generation()
                ? before
                : new Status.Quiet(set.generation(), journal.now().toString());
        status.quiet = rolling ? null : quiet;
        if (rolling)
            return Optional.of(
                    Step.waiting("WaitingForRollout", "the StatefulSet is recreated once its rollout is over"));
        return journal.now().isAfter(Instant.parse(quiet.since()).plus(engine.settings.quietPeriod()))
                ? Optional.empty()
                : Optional.of(new Step(
                        "QuietPeriod", "the StatefulSet is recreated after a quiet period", Duration.ofSeconds(1)));
    }

    private boolean isNoted(LiveSet set) {
        return Note.on(set).filter(note -> note.id().equals(change.note())).isPresent();
    }

    /** A set whose pods lack a new volume replaces none by itself, so that much is finished first if it can be. */
    private Step withdraw(@Nullable LiveSet set) {
        status.recreation = null;
        if (set == null || set.terminating() || status.startedAt == null) return Step.SETTLED;
        Instant deleted =
                Instant.parse(change.metadata().path("deletionTimestamp").asText());
        if (status.rollout != null
                && journal.now().isBefore(deleted.plus(LONGEST_WAIT))
                && set.setSpec().sameStructure(new SetSpec(change.appliedTo(set.setSpec())))) {
            Step step = follow(set);
            if (!step.settled()) return step;
            if (status.rollout == null) return Step.SETTLED;
        }
        tidy(set, false);
        return Step.SETTLED;
    }

    private Step fail(@Nullable LiveSet set, Problem problem) {
        if (set != null) tidy(set, false);
        status.recreation = null;
        status.rollout = null;
        status.ledger = null;
        journal.report.problems.remove(problem);
        journal.report.problems.add(0, problem);
        journal.report.awaitedApproval = null;
        journal.report.outcome = "Failed";
        return Step.SETTLED;
    }

    /** Takes from the set all that is ours: a hold, the note, and our entry among its field managers. */
    private void tidy(LiveSet set, boolean dropNote) {
        LiveSet current = set;
        if (status.rollout != null) {
            ObjectNode update = set.json().deepCopy();
            update.withObject("/spec").set("updateStrategy", status.rollout.strategy());
            current = new LiveSet(api.replace(Kind.STATEFUL_SET, update));
            status.rollout = null;
        }
        JsonNode managers = current.metadata().path("managedFields");
        ArrayNode others = Json.array(managers.valueStream()
                .filter(entry -> !entry.path("manager").asText().equals(Keys.FIELD_MANAGER)));
        if (!dropNote
                && (others.size() == managers.size() || !set.label(Keys.OWNER).isEmpty())) return;
        ObjectNode patch = Json.object();
        if (dropNote) patch.withObject("/metadata/annotations").putNull(Keys.WANTED);
        patch.withObject("/metadata").set("managedFields", others.isEmpty() ? others.add(Json.object()) : others);
        api.patch(Kind.STATEFUL_SET, current, patch);
    }

    /** Automatic changes that succeeded go after a while. The others stay to be seen. */
    private Step expire() {
        JsonNode complete = change.condition("Complete");
        if (change.terminating() || change.note().isEmpty() || complete.isMissingNode())
            return journal.report.freeze(Step.SETTLED);
        Duration left = Duration.between(
                journal.now(),
                Instant.parse(complete.path("lastTransitionTime").asText()).plus(engine.settings.keepChanges()));
        if (left.toSeconds() > 0) return journal.report.freeze(new Step("", "", left));
        api.delete(Kind.CHANGE, change, "Background");
        return journal.report.freeze(Step.SETTLED);
    }
}
