package io.steadyset.set.disruption;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.HealthStatus;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.api.SetStatus;
import io.steadyset.api.StopStatus;
import io.steadyset.api.StoppingStatus;
import io.steadyset.model.ApiError;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Resource;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.health.PodHealth;
import io.steadyset.step.Cluster;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The question whether one member may stop now. Whoever stops a pod asks in this order, and begins again after any wait:
 *
 * <ol>
 *   <li>{@link #obstacle}: what the cluster shows. {@link StopCondition} lists that.
 *   <li>{@link #consent}: what the application says, with the hand-over of a leader. It is last, so that no leader changes in vain.
 *   <li>{@link #evict}.
 * </ol>
 *
 * @param asker the resource that wants the stop
 * @param due for a replacement, all pods that are still to be replaced
 * @param excused for a replacement, further pods that need not be available
 * @param claims for a move, the claims that only the member and the migration's Jobs may use
 */
public record Stop(
        Purpose purpose,
        Resource asker,
        Snapshot snapshot,
        int ordinal,
        List<Pod> due,
        List<String> excused,
        List<String> claims,
        Options options,
        StoppingStatus status,
        Step step) {

    /** A wait for the application that lasts this long stalls the resource. Any other gives up the set's turn. */
    static final Duration PATIENCE = Duration.ofMinutes(1);

    public enum Purpose {
        /** The pod is evicted, and the controller makes a new one. */
        REPLACE,
        /** The pod is evicted, and stays down while its volumes are swapped. */
        MOVE,
        /** A move to an empty volume, after which only the other members have the data. */
        EMPTY,
        /** A move for an ordinal that is scaled away, and so has no pod to stop. */
        MOVE_WITHOUT_POD,
        /** The member is told to drain. */
        DRAIN,
        /** The set is scaled down by a member that has drained. */
        SCALE_DOWN
    }

    /**
     * A condition that does not hold.
     *
     * @param awaited what the stop waits for, as a noun
     * @param problem set if waiting is not enough, and a person has to act
     * @param revisit when to look again if no event comes first
     */
    public record Obstacle(
            StopCondition condition,
            String awaited,
            @Nullable Problem problem,
            Duration revisit) {
        Obstacle(StopCondition condition, String awaited, @Nullable Problem problem) {
            this(condition, awaited, problem, Duration.ofSeconds(1));
        }

        /** What is awaited, also where the status has a word of its own for that. */
        public String described() {
            return condition == StopCondition.DisruptionBudget
                    ? "a PodDisruptionBudget to let " + awaited + " go"
                    : awaited;
        }

        /** Ends a message with the condition's name, which the docs explain. */
        public String named(String message) {
            return message + " (" + condition + ")";
        }

        /** The problem, which there must be, with the condition's name. */
        public Problem stall() {
            Problem found = requireNonNull(problem);
            return new Problem(found.reason(), found.field(), named(found.cause()), found.remedy());
        }

        /**
         * How the operation that wanted the stop ends. It throws the problem, if there is one.
         *
         * @param stopping such as "replacing db-1"
         */
        public Next await(Activity activity, String stopping) {
            if (problem != null) throw new Refusal(stall());
            return condition == StopCondition.DisruptionBudget
                    ? Next.waiting(
                            Activity.DisruptionBudget,
                            "a PodDisruptionBudget does not let " + awaited + " go yet; if it never will, loosen it")
                    : Next.polling(
                            condition.activity().orElse(activity),
                            named("waiting for " + awaited + " before " + stopping),
                            revisit.toMillis());
        }
    }

    public static Stop of(Purpose purpose, Resource asker, Snapshot snapshot, int ordinal, Step step) {
        return new Stop(
                purpose,
                asker,
                snapshot,
                ordinal,
                List.of(),
                List.of(),
                List.of(),
                Options.DEFAULT,
                new StoppingStatus(),
                step);
    }

    /** @param recorded the asker's status, which remembers what the stop waits for */
    public Stop under(Options given, StoppingStatus recorded) {
        return new Stop(purpose, asker, snapshot, ordinal, due, excused, claims, given, recorded, step);
    }

    public Stop among(List<Pod> allDue, List<String> notAwaited) {
        return new Stop(purpose, asker, snapshot, ordinal, allDue, notAwaited, claims, options, status, step);
    }

    public Stop moving(List<String> moved) {
        return new Stop(purpose, asker, snapshot, ordinal, due, excused, moved, options, status, step);
    }

    /** The first condition that does not hold. Empty if the member may stop. */
    public Optional<Obstacle> obstacle() {
        return obstacleAmong(List.of(StopCondition.values()));
    }

    public Optional<Obstacle> obstacleAmong(List<StopCondition> conditions) {
        for (StopCondition condition : conditions) {
            Optional<Obstacle> obstacle = condition.appliesTo(purpose) ? condition.check(this) : Optional.empty();
            if (obstacle.isPresent()) return obstacle.map(this::noted);
        }
        return Optional.empty();
    }

    /** Empty if the application is ready for the stop. */
    public Optional<Obstacle> consent() {
        Optional<Obstacle> obstacle =
                StopCondition.ApplicationReady.check(this).or(this::turn).map(this::noted);
        if (obstacle.isEmpty()
                && status.stop != null
                && status.stop.pod.equals(podName())
                && !StopCondition.Turn.appliesTo(purpose)) status.stop.condition = "";
        return obstacle;
    }

    /** Evicts the pod, so that the API server has the last word on disruption budgets. Empty if the pod is going. */
    public Optional<Obstacle> evict() {
        // A new process has to know which member is still to pass its check.
        if (options.restarts().check() != null && !heals() && !record().stopped.equals(podName())) {
            record().stopped = podName();
            step.store();
        }
        Optional<Obstacle> refusal = unlessBudgetRefuses(step::write).map(this::noted);
        if (refusal.isPresent() || heals()) return refusal;
        if (pod().forced(set()))
            step.announceNow(
                    EventReason.HooksSkipped, podName() + " is stopped without its hooks, as " + Keys.FORCE + " asks");
        StopStatus next = new StopStatus();
        next.leaders = record().leaders;
        next.jobs = record().jobs;
        next.stopped = podName();
        status.stop = next;
        return refusal;
    }

    Optional<Obstacle> unlessBudgetRefuses(Consumer<Write> send) {
        try {
            send.accept(new Write.Evicted(pod()));
            return Optional.empty();
        } catch (ApiError e) {
            if (e.code() != 429 || !e.says("disruption budget")) throw e;
            return Optional.of(new Obstacle(StopCondition.DisruptionBudget, podName(), null));
        }
    }

    /** The status's record, for this pod. */
    StopStatus record() {
        if (status.stop == null) status.stop = new StopStatus();
        StopStatus record = status.stop;
        if (!record.pod.equals(podName())) {
            record.pod = podName();
            record.condition = "";
            record.handOver = null;
        }
        return record;
    }

    Obstacle noted(Obstacle obstacle) {
        if (purpose == Purpose.REPLACE && heals()) return obstacle;
        StopStatus record = record();
        if (!record.condition.equals(obstacle.condition().name())) {
            record.condition = obstacle.condition().name();
            record.since = now().toString();
            record.hook = obstacle.condition() == StopCondition.ApplicationReady ? record.hook : "";
        }
        return obstacle;
    }

    /** Whether the stop has waited long for one thing. Another set then gets the turn, unless the wait is for our own last stop. */
    public boolean lingers() {
        StopStatus record = status.stop;
        return record != null
                && record.pod.equals(podName())
                && !Set.of("", StopCondition.Turn.name(), StopCondition.Window.name())
                        .contains(record.condition)
                && now().isAfter(Instant.parse(record.since).plus(PATIENCE));
    }

    /** Whether the member that was stopped before this one is not back yet. */
    boolean awaitsLastMember() {
        StopStatus record = status.stop;
        return record != null
                && Outages.of(snapshot, now()).all().stream()
                        .anyMatch(outage -> outage.pod().equals(record.stopped));
    }

    Optional<Obstacle> turn() {
        if (!StopCondition.Turn.appliesTo(purpose) || heals()) return Optional.empty();
        return StopCondition.noTurn(step, pod().hurried(set()) || hasBegun() || awaitsLastMember());
    }

    /**
     * A member has begun with the call of its hand-over, or with an {@link AddedVolume}. A hand-over that goes on failing is not
     * carried past the window.
     */
    boolean hasBegun() {
        if (purpose == Purpose.REPLACE && pod().lacksClaimOf(set().setSpec())) return true;
        StopStatus record = status.stop;
        return record != null
                && record.pod.equals(podName())
                && record.handOver != null
                && now().isBefore(Instant.parse(record.handOver.firstCall()).plus(PATIENCE.multipliedBy(2)));
    }

    /** A pod that has failed waits for no window, turn, image or hook. A pod that is unready for a moment does. */
    public boolean heals() {
        return purpose != Purpose.EMPTY
                && PodHealth.hasFailed(
                        pod(),
                        options.health(),
                        status instanceof SetStatus set ? set.health : new HealthStatus(),
                        now());
    }

    /** The way out of a stall, for a person who knows better. */
    String force(String pod) {
        return "To go on regardless: kubectl steadyset restart -n " + asker.namespace() + " " + snapshot.name()
                + " --force " + pod;
    }

    Cluster cluster() {
        return step.cluster();
    }

    Instant now() {
        return step.now();
    }

    LiveSet set() {
        return requireNonNull(snapshot.set());
    }

    String podName() {
        return snapshot.name() + "-" + ordinal;
    }

    Pod pod() {
        return snapshot.pod(podName()).orElseThrow();
    }

    /** After a move: the volumes of the claims that stay, and of those that come in. */
    List<Stored> nextVolumes() {
        return Scheduling.volumesOf(
                cluster(),
                asker.namespace(),
                Stream.concat(
                        pod().claims().filter(claim -> !claims.contains(claim)),
                        claims.stream().filter(claim -> !pod().mounts(claim))));
    }

    /** Stopping a pod that is down costs nothing, unless its data is to be thrown away. */
    boolean movesAPodThatIsDown() {
        return purpose == Purpose.MOVE && !pod().ready();
    }
}
