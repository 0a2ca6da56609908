package io.steadyset.set.recreation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.dependent.Replacement;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Write;
import io.steadyset.set.plan.RestartCounts;
import io.steadyset.set.strategy.UpdateStrategy;
import io.steadyset.step.Next;
import io.steadyset.step.Result;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The phase of a {@link Recreation} in which the new set takes over the pods. */
public record Adopting(RecreationRun recreate) {
    private static final Duration ADOPTION_DEADLINE = Duration.ofMinutes(2);

    static final String AWAITED = "waiting for the new StatefulSet to adopt its pods";

    Next advance(@Nullable LiveSet live) {
        RecreationStatus state = recreate.state();
        if (!recreate.saved().hasSteadySet() && (live == null || live.terminating()))
            return recreate.supersede(live, RecreationRun.DELETED);
        if (live == null) return recreate.enter(RecreationStatus.Phase.Creating);
        if (live.terminating()) return RecreationRun.waiting("the new StatefulSet is being deleted");

        Snapshot pods = recreate.pods(live);
        if (pods.pods().stream().anyMatch(pod -> pod.ownedBy(state.uid())))
            recreate.step().write(recreate.orphans(live, live).withoutReferencesTo(state.uid()));
        if (!live.observed() || !pods.ownsAllPods()) return awaitAdoption(live);
        return recreate.surroundings(live)
                .awaitBudgets(state)
                .then(() -> Replacement.is(live, state) ? complete(live, pods) : Next.IDLE)
                .then(() -> end(live, pods));
    }

    private Next awaitAdoption(LiveSet live) {
        if (recreate.step().now().isAfter(live.created().plus(ADOPTION_DEADLINE)))
            recreate.step()
                    .report(
                            Problem.of(
                                    Reason.RequestRefused,
                                    "spec",
                                    "the new StatefulSet has not adopted all its pods",
                                    "See the log of kube-controller-manager. A policy may refuse its patch of a pod's ownerReferences."));
        return RecreationRun.waiting(AWAITED);
    }

    /** Idle once the new set is all that it is to be. */
    private Next complete(LiveSet live, Snapshot pods) {
        RecreationStatus state = recreate.state();
        RecreationRun adopted = new RecreationRun(recreate.set().observing(pods), recreate.step(), state);
        if (Replacement.lostTemplate(live, state)) {
            restore(adopted, live, "template", ", or accept the restart with kubectl rollout restart");
            return Next.acted(Activity.Recreating, "restoring the template");
        }
        if (!Replacement.takesPodsForCurrent(live, pods, state)) {
            ObjectNode revision = Json.object().put(Pod.REVISION, live.updateRevision());
            for (Pod pod : Replacement.podsToRelabel(live, pods, state))
                recreate.step().write(Write.metadataIfUnchanged(Kind.POD, pod, "labels", revision));
            return RecreationRun.waiting("moving the pods to the new revision");
        }
        // The first write gives the user's update strategy back, and the second removes our marks.
        adopted.follow(
                Replacement.lacksStrategy(live, state) ? restore(adopted, live, UpdateStrategy.FIELD, "") : live);
        return Next.IDLE;
    }

    /** A write that leaves the generation as it was has been undone by admission. */
    private static LiveSet restore(RecreationRun adopted, LiveSet live, String field, String otherWayOut) {
        LiveSet restored = adopted.follow(live);
        if (restored.generation() > live.generation()) return restored;
        throw new Refusal(Problem.of(
                Reason.RequestRefused,
                field,
                "an admission webhook changes it on the new StatefulSet",
                "Exempt the set from that webhook" + otherWayOut + "."));
    }

    private Next end(LiveSet live, Snapshot pods) {
        RecreationStatus state = recreate.state();
        Surroundings surroundings = recreate.surroundings(live);
        surroundings.adopt(state.precautions());
        surroundings.release(state.precautions());
        long kept = pods.standingPods()
                .filter(pod -> pod.uid().equals(state.pods().get(pod.name())))
                .count();
        recreate.step()
                .announce(
                        EventReason.Recreated,
                        "Recreated the StatefulSet; " + kept + " of "
                                + Names.count(state.pods().size(), "pod") + " kept running");
        RestartCounts.spare(recreate.set().status(), state.cause());
        // A recreate with no changes left has only restored the old set.
        recreate.end(state.changes().isEmpty() ? Result.FAILURE : Result.SUCCESS);
        return Next.acted(Activity.Recreating, "checking the new StatefulSet");
    }
}
