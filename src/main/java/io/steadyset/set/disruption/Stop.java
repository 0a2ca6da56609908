package io.steadyset.set.disruption;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Activity;
import io.steadyset.model.ApiError;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Resource;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Write;
import io.steadyset.step.Cluster;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The question whether one member may stop now. {@link StopCondition} lists what has to hold.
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
        Cluster cluster,
        Instant now) {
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
     */
    public record Obstacle(
            StopCondition condition,
            String awaited,
            @Nullable Problem problem) {
        /** Ends a message with the condition's name, which the docs explain. */
        public String named(String message) {
            return message + " (" + condition + ")";
        }

        /**
         * How the operation that wanted the stop ends. It throws the problem, if there is one.
         *
         * @param stopping such as "replacing db-1"
         */
        public Next await(Activity activity, String stopping) {
            if (problem != null)
                throw new Refusal(
                        new Problem(problem.reason(), problem.field(), named(problem.cause()), problem.remedy()));
            return condition == StopCondition.DisruptionBudget
                    ? Next.waiting(
                            Activity.DisruptionBudget,
                            "a PodDisruptionBudget does not let " + awaited + " go yet; if it never will, loosen it")
                    : Next.polling(activity, named("waiting for " + awaited + " before " + stopping), 1000);
        }
    }

    public static Stop of(Purpose purpose, Resource asker, Snapshot snapshot, int ordinal, Step step) {
        return new Stop(purpose, asker, snapshot, ordinal, List.of(), List.of(), List.of(), step.cluster(), step.now());
    }

    public Stop among(List<Pod> allDue, List<String> notAwaited) {
        return new Stop(purpose, asker, snapshot, ordinal, allDue, notAwaited, claims, cluster, now);
    }

    public Stop moving(List<String> moved) {
        return new Stop(purpose, asker, snapshot, ordinal, due, excused, moved, cluster, now);
    }

    /** The first condition that does not hold. Empty if the member may stop. */
    public Optional<Obstacle> obstacle() {
        for (StopCondition condition : StopCondition.values()) {
            Optional<Obstacle> obstacle = condition.appliesTo(purpose) ? condition.check(this) : Optional.empty();
            if (obstacle.isPresent()) return obstacle;
        }
        return Optional.empty();
    }

    /** Evicts the pod, so that the API server has the last word on disruption budgets. Empty if the pod is going. */
    public Optional<Obstacle> evict(Step step) {
        return unlessBudgetRefuses(step::write);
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

    LiveSet set() {
        return requireNonNull(snapshot.set());
    }

    String podName() {
        return snapshot.name() + "-" + ordinal;
    }

    Pod pod() {
        return snapshot.pod(podName()).orElseThrow();
    }

    /** Stopping a pod that is down costs nothing, unless its data is to be thrown away. */
    boolean movesAPodThatIsDown() {
        return purpose == Purpose.MOVE && !pod().ready();
    }
}
