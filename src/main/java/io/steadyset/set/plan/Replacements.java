package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Change.Method;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.HealthStatus;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.PodBaseline;
import io.steadyset.model.Claim;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Finds the pods that the operator has to replace itself, because the StatefulSet controller will not or must not. */
record Replacements(Snapshot snapshot, Wanted desired, Circumstances circumstances) {
    /** The kubelet retries a deferred resize as other pods leave. */
    private static final Duration DEFERRAL_TOLERATED = Duration.ofSeconds(30);

    /** The controller would try for ever to add a volume to a running pod. */
    List<Change> forAddedClaims(SetSpec spec) {
        return spec.claimTemplates().stream()
                .map(template -> replace(
                                template.field(),
                                Cause.ClaimTemplates,
                                pod -> spec.hasOrdinal(pod.ordinal())
                                        && !pod.mounts(template.name() + "-" + pod.name()))
                        .explained("a volume cannot be added to a running pod"))
                .filter(change -> change.restarts() > 0)
                .toList();
    }

    /** The zombies whose {@code RestartBudget} allows a restart now. */
    Change forZombies() {
        return replace("health.onFailure", Cause.Zombie, pod -> {
            HealthStatus.Restarts allowed = desired.status().health.restarts.get(pod.name());
            return allowed != null
                    && allowed.uid().equals(pod.uid())
                    && circumstances.failures().stream()
                            .anyMatch(
                                    failure -> failure.zombie() && failure.pod().equals(pod.name()));
        });
    }

    /**
     * The pods that have failed since before the latest edit, and that are on its revision all the same. While that revision is
     * blamed, a new pod would fail too.
     */
    Change forFailuresBeforeEdit(SetSpec spec) {
        LiveSet set = snapshot.set();
        Map<String, Boolean> unready = desired.status().health.beforeEdit;
        return replace(
                        "template",
                        Cause.Template,
                        pod -> set != null
                                && set.observed()
                                && desired.status().health.blamed == null
                                && pod.revision().equals(set.updateRevision())
                                && spec.updates(pod.ordinal(), desired.options().restarts())
                                && unready.containsKey(pod.uid())
                                && (unready.getOrDefault(pod.uid(), false)
                                        || circumstances.failures().stream()
                                                .anyMatch(
                                                        failure -> failure.pod().equals(pod.name()))))
                .explained("it has failed since before the latest edit");
    }

    List<Change> forFailedResizes(SetSpec spec) {
        Map<String, List<String>> podsByCause = new TreeMap<>();
        snapshot.standingPods()
                .filter(pod -> spec.hasOrdinal(pod.ordinal()))
                .forEach(pod -> resizeFailure(pod, spec)
                        .ifPresent(why -> podsByCause
                                .computeIfAbsent(why, any -> new ArrayList<>())
                                .add(pod.name())));
        return podsByCause.entrySet().stream()
                .map(entry -> Change.of("template.spec.containers[*].resources", Method.Replace, Cause.Resources)
                        .restarting(entry.getValue())
                        .explained(entry.getKey()))
                .toList();
    }

    private Optional<String> resizeFailure(Pod pod, SetSpec spec) {
        if (ResourceChanges.missedResize(pod, spec.template()))
            return Optional.of("the API server refused to resize the pod");
        JsonNode pending = pod.condition("PodResizePending");
        if (pending.isMissingNode() || !ResourceChanges.hasResourcesOf(pod, spec.template())) return Optional.empty();
        boolean givenUp = pending.path("reason").asText().equals("Infeasible")
                || Instant.parse(pending.path("lastTransitionTime").asText(Instant.EPOCH.toString()))
                        .plus(DEFERRAL_TOLERATED)
                        .isBefore(circumstances.now());
        return givenUp ? Optional.of("the node has no room to resize the pod") : Optional.empty();
    }

    /** Nothing tells a driver that needs a remount from a slow one, so this always asks first. */
    Optional<Change> forRemount(List<ClaimPlan> claims) {
        ExpansionStatus expansion = desired.status().expansion;
        if (expansion == null || expansion.phase() != ExpansionStatus.Phase.Resizing) return Optional.empty();
        Instant due = due(expansion);
        if (circumstances.now().isBefore(due)) return Optional.empty();
        List<ClaimPlan> pending = claims.stream()
                .filter(plan -> !plan.resizes()
                        && plan.onlyFileSystemPending()
                        && plan.claim().condition("NodeResizeError").isMissingNode())
                .toList();
        if (pending.isEmpty()) return Optional.empty();
        // A pod that is younger than the deadline has had its remount.
        Change change = replace(
                pending.get(0).template().field(),
                Cause.Remount,
                pod -> pod.created().isBefore(due)
                        && pending.stream()
                                .anyMatch(plan -> pod.mounts(plan.claim().name())));
        return Optional.of(change.awaiting("the file system has not grown after "
                        + circumstances.resizeDeadline().toSeconds()
                        + "s, so the driver seems to need a remount, which restarts "
                        + String.join(", ", change.pods())))
                .filter(found -> found.restarts() > 0);
    }

    /**
     * Whether the claim's pod went while the file system was pending, so that the next one will grow it. That pod may
     * never come, so it is waited for past the deadline only if a remount is planned.
     */
    boolean awaitsPod(Claim claim) {
        ExpansionStatus expansion = desired.status().expansion;
        LiveSet set = snapshot.set();
        String pod = snapshot.name() + "-" + claim.ordinal();
        if (expansion == null
                || set == null
                || !set.setSpec().hasOrdinal(claim.ordinal())
                || snapshot.pod(pod).isPresent()) return false;
        // A driver's progress is recorded late, so a pod that was there at the start counts too.
        PodBaseline baseline = desired.status().baseline;
        boolean ran = baseline != null
                && baseline.pods().stream().anyMatch(entry -> entry.name().equals(pod));
        boolean wasPending = expansion.claims().stream()
                .anyMatch(recorded -> recorded.name().equals(claim.name())
                        && (recorded.state() == ExpansionStatus.State.FileSystemResizePending
                                || (ran && recorded.state() != ExpansionStatus.State.Done)));
        PlanStatus plan = desired.status().plan;
        boolean remounting = plan != null
                && !plan.done()
                && plan.changes().stream()
                        .anyMatch(change ->
                                change.cause() == Cause.Remount && change.pods().contains(pod));
        return wasPending && (remounting || circumstances.now().isBefore(due(expansion)));
    }

    private Instant due(ExpansionStatus expansion) {
        return Instant.parse(expansion.since()).plus(circumstances.resizeDeadline());
    }

    private Change replace(String field, Cause cause, Predicate<Pod> which) {
        return Change.of(field, Method.Replace, cause)
                .restarting(snapshot.standingPods().filter(which).map(Pod::name).toList());
    }
}
