package io.steadyset.step;

import io.steadyset.api.Activity;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.api.Status.Condition;
import io.steadyset.api.Status.Phase;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Stored;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a reconcile has found so far, and how that reads as conditions and a phase. */
public class Report {
    /** How long a wait must last to be worth a write. */
    public static final Duration MOMENT = Duration.ofSeconds(1);

    /** When to look again for what no watch reports, such as a policy that has gone. */
    public static final Duration LATER = Duration.ofSeconds(20);

    public final Status status;
    public final List<Problem> problems = new ArrayList<>();
    public Progress progress = Progress.acted(Activity.Applying, "applying the plan");
    public boolean paused;
    public @Nullable String awaitedApproval;

    /** Set in the reconcile that ends a StatefulSetChange or a VolumeMigration. */
    public @Nullable Outcome outcome;

    /** What the conditions say once the resource is ready. */
    public String summary = "";

    /** Whether to look again although nothing is stalled or awaited. */
    public boolean retries;

    /** For a stalled resource whose reconcile is dear. */
    public Duration soonestRetry = Duration.ZERO;

    /** Set if the write of the status is left to the next reconcile, since only its progress has changed. */
    public boolean postponed;

    private boolean frozen;
    private boolean superseded;

    /** Each is also the type of the condition that says so. */
    public enum Outcome {
        Complete,
        Failed
    }

    /** Sets one condition. */
    public interface Conditions {
        void set(String type, boolean isTrue, String reason, String message);
    }

    public Report(Status status) {
        this.status = status;
    }

    /** Leaves the conditions and the phase as they are. */
    public void freeze() {
        frozen = true;
    }

    /** For a resource that has failed, and that a later one has made good. */
    public void supersede(String message) {
        frozen = false;
        superseded = true;
        summary = message;
    }

    /** The reconcile could not take its step. */
    public void end(Problem problem) {
        problems.add(problem);
        progress = Progress.SETTLED;
    }

    /** The first gives the reason. */
    protected List<Problem> allProblems() {
        return problems;
    }

    /** Adds what only this kind has to say. */
    protected void describe(Conditions conditions) {}

    /** When to look again if no event comes first. */
    public Stream<Duration> revisits() {
        return Stream.of(progress.revisit(), postponed ? MOMENT : null, retries ? LATER : null)
                .flatMap(Stream::ofNullable);
    }

    /** The StatefulSet that some Events go to as well. */
    public @Nullable LiveSet set() {
        return null;
    }

    /** Whether pods lack DNS names, because their EndpointSlices are refused. */
    public boolean unpublished() {
        return false;
    }

    public void writeTo(Stored resource, Instant now) {
        if (frozen) return;
        status.observedGeneration = resource.generation();
        Map<String, Condition> all = new LinkedHashMap<>();
        status.conditions.forEach(condition -> all.put(condition.type(), condition));
        Conditions conditions = (type, isTrue, reason, message) -> {
            Condition before = all.get(type);
            all.put(
                    type,
                    new Condition(
                            type,
                            isTrue ? "True" : "False",
                            reason,
                            Names.printable(message),
                            resource.generation(),
                            before != null && before.isTrue() == isTrue
                                    ? before.lastTransitionTime()
                                    : now.toString()));
        };
        summarise(conditions, resource.terminating());
        describe(conditions);
        status.conditions = List.copyOf(all.values());
    }

    private void summarise(Conditions conditions, boolean terminating) {
        List<Problem> found = allProblems();
        boolean stalled = !found.isEmpty();
        boolean ready = (progress.settled() || superseded) && !stalled && awaitedApproval == null && !terminating;
        boolean pauses = paused && !terminating;
        Enum<?> reason = superseded ? Reason.Superseded : Activity.Settled;
        String message = summary;
        if (stalled) {
            reason = found.get(0).reason();
            message = found.stream().map(Problem::message).distinct().collect(Collectors.joining(" "));
        } else if (awaitedApproval != null && !progress.hasActed()) {
            reason = Activity.AwaitingApproval;
            message = awaitedApproval;
        } else if (!ready) {
            reason = progress.settled() ? Activity.Deleting : progress.reason();
            message = progress.message();
        }
        boolean reconciling = !ready && !stalled && !pauses;
        conditions.set("Ready", ready, reason.name(), message);
        conditions.set(
                "Reconciling",
                reconciling,
                reconciling || ready ? reason.name() : stalled ? "Stalled" : "Paused",
                reconciling ? message : "");
        conditions.set("Stalled", stalled, stalled ? reason.name() : "NoProblem", stalled ? message : "");
        if (outcome != null) conditions.set(outcome.name(), true, reason.name(), message);

        if (terminating) status.phase = Phase.Terminating;
        else if (pauses) status.phase = Phase.Paused;
        else if (stalled) status.phase = Phase.Stalled;
        else if (reason == Activity.AwaitingApproval) status.phase = Phase.AwaitingApproval;
        else status.phase = ready ? Phase.Ready : Phase.Progressing;
    }
}
