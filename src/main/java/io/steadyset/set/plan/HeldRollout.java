package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Options;
import io.steadyset.api.RestartOptions;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The plan for a plain set under a policy. The set has its template already, and its controller is held, so only the pods are left.
 *
 * @param patched the outdated pods that can take the template in place, each with the patches for its revision
 */
public record HeldRollout(LiveSet set, Snapshot snapshot, Wanted wanted, Map<String, InPlace> patched) {

    /** The pods that are not on the update revision, and that the update strategy or the policy would replace. */
    public static List<Pod> outdated(LiveSet set, Snapshot snapshot, RestartOptions restarts) {
        return snapshot.standingPods()
                .filter(pod -> set.observed()
                        && pod.ownedBy(set.uid())
                        && set.setSpec().updates(pod.ordinal(), restarts)
                        && !pod.revision().equals(set.updateRevision()))
                .toList();
    }

    /** The patches that take these pods of one revision to the set's template. Empty if some of it needs a restart. */
    public static Optional<InPlace> inPlace(JsonNode revision, LiveSet set, List<Pod> pods, Options options) {
        JsonNode template = set.setSpec().template();
        return Optional.of(InPlace.between(revision, template, pods, options, Map.of()))
                .filter(patches -> patches.template().equals(template));
    }

    /** @param failed whether a pod is down already, and so waits for no approval */
    public Plan plan(Circumstances circumstances, boolean approved, Predicate<Pod> failed) {
        SetSpec spec = set.setSpec();
        Replacements replacements = new Replacements(snapshot, wanted, circumstances);
        List<Pod> outdated = outdated(set, snapshot, wanted.options().restarts());
        List<Pod> stuck = outdated.stream()
                .filter(pod -> !patched.containsKey(pod.name()) && failed.test(pod))
                .toList();
        // A revision that fails on one pod is kept from the others.
        List<Pod> healthy = outdated.stream()
                .filter(pod ->
                        !patched.containsKey(pod.name()) && !failed.test(pod) && wanted.status().health.blamed == null)
                .toList();
        List<Change> healing = Stream.of(
                        Change.of("template", Change.Method.Replace, Cause.Template)
                                .restarting(names(stuck))
                                .explained(StuckPods.WHY),
                        replacements.forFailuresBeforeEdit(spec),
                        replacements.forZombies())
                .filter(change -> change.restarts() > 0)
                .toList();
        Optional<String> gate = wanted.mandate().approvalGate(set, false);
        List<Change> restarts = Stream.concat(
                        differences(healthy)
                                .map(difference -> difference
                                        .as(Change.Method.Replace, Cause.Template)
                                        .restarting(names(healthy))),
                        replacements.forFailedResizes(spec).stream())
                .filter(change -> approved || gate.isEmpty())
                .map(change -> gate.map(why -> change.awaiting(why + ", and this restarts " + Names.few(change.pods())))
                        .orElse(change))
                .toList();
        List<String> replace = Stream.concat(healing.stream(), restarts.stream())
                .flatMap(change -> change.pods().stream())
                .distinct()
                .toList();
        // A new revision has to work on one healed pod before the next goes. After a revert or for a zombie, nothing is
        // to be proved.
        List<String> excused = !stuck.isEmpty()
                ? StuckPods.bystanders(set, snapshot, stuck)
                : healing.isEmpty()
                        ? List.of()
                        : names(snapshot.standingPods()
                                .filter(pod -> !pod.ready())
                                .toList());
        List<Change> changes = Stream.of(scaleDown(), healing.stream(), inPlace(outdated), restarts.stream())
                .flatMap(each -> each)
                .toList();
        return new Plan(
                changes,
                List.of(),
                strategyFor(replace, outdated),
                null,
                List.of(),
                spec,
                new PodPlan(null, List.of(), replace, excused, null),
                List.of());
    }

    /** In the order of a policy, any pod may go first. So all must come back on the update revision. */
    private LiveSet strategyFor(List<String> replace, List<Pod> outdated) {
        if (set.setSpec().onDelete()) return set;
        if (UpdateStrategy.of(set).hasRollingUpdate())
            return outdated.isEmpty() ? StuckPods.prepared(set, snapshot, List.of()) : set;
        return set.midRollout() && !replace.isEmpty() ? UpdateStrategy.withZeroPartition(set) : set;
    }

    private Stream<Change> inPlace(List<Pod> outdated) {
        return differences(outdated.stream()
                        .filter(pod -> patched.containsKey(pod.name()))
                        .toList())
                .map(difference -> difference.as(
                        Change.Method.InPlace,
                        InPlace.isResources(difference.field()) ? Cause.Resources : Cause.PodMetadata));
    }

    private Stream<Change> scaleDown() {
        List<String> leaving = names(
                snapshot.surplus().stream().filter(pod -> !pod.terminating()).toList());
        return leaving.isEmpty()
                ? Stream.empty()
                : Stream.of(Change.of("replicas", Change.Method.Scale, Cause.Other)
                        .explained((wanted.options().drain() == null ? "stops " : "drains and stops ")
                                + Names.few(leaving)));
    }

    /** From the revision of the first of these pods. That revision may be gone, or differ only in how it is written. */
    private Stream<Difference> differences(List<Pod> pods) {
        if (pods.isEmpty()) return Stream.empty();
        JsonNode revision = snapshot.revisions().get(pods.get(0).revision());
        List<Difference> found = revision == null
                ? List.of()
                : Difference.between("template", revision, set.setSpec().template());
        return found.isEmpty()
                ? Stream.of(new Difference(
                        "template", TextNode.valueOf(pods.get(0).revision()), TextNode.valueOf(set.updateRevision())))
                : found.stream();
    }

    private static List<String> names(List<Pod> pods) {
        return pods.stream().map(Pod::name).toList();
    }
}
