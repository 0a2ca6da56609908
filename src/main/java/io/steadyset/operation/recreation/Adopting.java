package io.steadyset.operation.recreation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import io.steadyset.operation.Result;
import io.steadyset.operation.Step;
import io.steadyset.plan.RestartCounts;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The phase of a {@link Recreation} in which the new set takes over the pods. */
record Adopting(Recreate recreate) {
    static final String AWAITED = "waiting for the new StatefulSet to adopt its pods";

    Step next(@Nullable LiveSet set) {
        RecreationStatus state = recreate.state();
        if (!Recreate.isOwned(recreate.saved()) && (set == null || set.terminating()))
            return recreate.supersede(set, Recreate.DELETED);
        if (set == null) return recreate.enter(RecreationStatus.Phase.Creating);
        if (set.terminating()) return Step.begin().waiting(Recreate.REASON, "the new StatefulSet is being deleted");

        Snapshot snapshot = recreate.pods(set);
        Step stripped = snapshot.pods().stream().anyMatch(pod -> pod.ownedBy(state.uid()))
                ? Step.begin().write(recreate.orphans(set, set).withoutReferencesTo(state.uid()))
                : Step.IDLE;
        if (!set.observed() || !snapshot.ownsAllPods()) return stripped.waiting(Recreate.REASON, AWAITED);

        long kept = snapshot.standingPods()
                .filter(pod -> pod.uid().equals(state.pods().get(pod.name())))
                .count();
        Surroundings surroundings = recreate.surroundings(set);
        return stripped.then(surroundings.awaitBudgets(state))
                .then(recreate.isReplacement(set) ? complete(set, snapshot) : Step.IDLE)
                .then(surroundings.release(state.precautions(), true))
                .announce(
                        "Recreated",
                        "Recreated the StatefulSet; " + kept + " of "
                                + Names.count(state.pods().size(), "pod") + " kept running")
                .edit(status -> RestartCounts.spare(status, state.cause()))
                .then(recreate.end(state.changes().isEmpty() ? Result.FAILURE : Result.SUCCESS));
    }

    /** Idle at its end once the set is all that it is to be. */
    private Step complete(LiveSet set, Snapshot snapshot) {
        RecreationStatus state = recreate.state();
        LiveSet saved = recreate.saved();
        SetSpec wanted = Replacement.spec(saved, state);
        boolean sameTemplate = set.setSpec().template().equals(wanted.template());
        // The template differs from the start only if an admission webhook changed it on create.
        if (!sameTemplate && set.generation() == 1)
            return restore(set, wanted, "template").acted(Recreate.REASON, "restoring the template");
        boolean podsAreCurrent = !state.changes().has("template")
                && Json.digest(saved.setSpec().template()).equals(state.template());
        boolean renamed =
                sameTemplate && podsAreCurrent && !set.updateRevision().equals(saved.updateRevision());
        return (renamed ? relabel(set, saved, snapshot) : Step.IDLE)
                .then(
                        set.setSpec().onDelete() && !wanted.onDelete()
                                ? restore(set, wanted, "updateStrategy")
                                : Step.IDLE)
                // Last, or the field managers would be overwritten again.
                .write(unmarked(set, saved));
    }

    /** The revision has a new name after a change of labels, an upgrade of Kubernetes or a hash collision. */
    private static Step relabel(LiveSet set, LiveSet saved, Snapshot snapshot) {
        List<Target> labels = snapshot.standingPods()
                .filter(pod -> pod.revision().equals(saved.updateRevision()))
                .map(pod ->
                        Target.metadata(Kind.POD, pod, "labels", Json.object().put(Pod.REVISION, set.updateRevision())))
                .toList();
        return labels.isEmpty() && snapshot.revisionsAreCounted()
                ? Step.IDLE
                : Step.begin().write(labels).waiting(Recreate.REASON, "moving the pods to the new revision");
    }

    private static Step restore(LiveSet set, SetSpec wanted, String field) {
        ObjectNode update = set.json().deepCopy();
        update.withObject("/spec").set(field, wanted.json().path(field));
        Target write = Target.replaced(Kind.STATEFUL_SET, update);
        Problem undone = Problem.of(
                Reason.RequestRefused,
                field,
                "an admission webhook changes it on the new StatefulSet, which would restart the pods",
                "Exempt the set from that webhook, or accept the restart with kubectl rollout restart.");
        return Step.begin()
                .write(write)
                .onAnswers(answers -> answers.setAfter(write).generation() > set.generation()
                        ? Step.IDLE
                        : Step.begin().abort(undone));
    }

    private static Target unmarked(LiveSet set, LiveSet saved) {
        JsonNode managers = saved.metadata().path("managedFields");
        ObjectNode metadata = Json.object();
        // On a labelled set the webhook has put them back at the create, and its writers may have moved on since.
        // An empty entry clears the list.
        if (managesSelector(set))
            metadata.set("managedFields", managers.isEmpty() ? Json.array(Stream.of(Json.object())) : managers);
        metadata.putObject("annotations").putNull(Keys.REPLACES);
        return Target.metadata(Kind.STATEFUL_SET, set, metadata);
    }

    private static boolean managesSelector(LiveSet set) {
        return set.manifestWriters()
                .anyMatch(entry -> entry.path("manager").asText().equals(Keys.FIELD_MANAGER));
    }
}
