package io.steadyset.set.health;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.DrainStatus;
import io.steadyset.api.HealthOptions;
import io.steadyset.api.HealthOptions.OnFailure;
import io.steadyset.api.HealthStatus;
import io.steadyset.api.HealthStatus.Blamed;
import io.steadyset.api.HealthStatus.Failed;
import io.steadyset.api.HealthStatus.Good;
import io.steadyset.api.HealthStatus.Restarts;
import io.steadyset.api.Reason;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Snapshot;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.set.plan.ResourceChanges;
import io.steadyset.set.plan.Rollback;
import io.steadyset.step.Cluster;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Examines a set's pods before the plan is made, and notes in status what {@code health.onFailure} makes of the result. */
public final class PodHealth {
    /** Timeouts and logs are not watched, so a set with an unready pod is looked at this often. */
    public static final Duration INTERVAL = Duration.ofSeconds(3);

    private static final int LOGS_PER_RECONCILE = 8;
    /** A pod that crashes can be ready for a moment. */
    private static final Duration RECOVERY = Duration.ofSeconds(10);

    private final Cluster cluster;
    private final Stored resource;
    private final Instant now;
    private final Consumer<Problem> report;
    private final HealthOptions options;
    private final boolean paused;
    private final HealthStatus memory;
    private final LiveSet set;
    private final Snapshot snapshot;

    /** For a set that has no resource of ours. Only {@link #diagnose} may be called. */
    public PodHealth(LiveSet set, Snapshot snapshot, HealthOptions options, HealthStatus memory, Step step) {
        this(set, set, snapshot, options, true, memory, step);
    }

    public PodHealth(ManagedSet managed, Step step) {
        this(
                managed.resource(),
                managed.present(),
                managed.snapshot(),
                managed.options().health(),
                managed.options().paused(),
                managed.status().health,
                step);
    }

    private PodHealth(
            Stored resource,
            LiveSet set,
            Snapshot snapshot,
            HealthOptions options,
            boolean paused,
            HealthStatus memory,
            Step step) {
        this.cluster = step.cluster();
        this.resource = resource;
        this.now = step.now();
        this.report = step::report;
        this.options = options;
        this.paused = paused;
        this.memory = memory;
        this.set = set;
        this.snapshot = snapshot;
    }

    /** Whether a pod is down for more than a moment's failed probe. */
    public static boolean hasFailed(Pod pod, HealthOptions options, HealthStatus memory, Instant now) {
        return !pod.ready()
                && (pod.neverReady()
                        || memory.beforeEdit.getOrDefault(pod.uid(), false)
                        || new Diagnosis(pod, options, memory, now).problem().isPresent());
    }

    /** Zombies come first, being the failure that nothing else shows. */
    public List<PodFailure> run() {
        List<PodFailure> failures = diagnose();
        // A member may exit once it is drained. The drain's own timeout reports one that never is.
        DrainStatus drain = resource instanceof SteadySet owner ? owner.readStatus().drain : null;
        failures.removeIf(failure -> drain != null
                && !drain.instance().isEmpty()
                && drain.phase() != DrainStatus.Phase.Cancelling
                && failure.pod().equals(drain.pod())
                && failure.problem().reason() == Reason.CrashLoop);
        contain(failures);
        failures.sort(Comparator.comparing(failure -> !failure.zombie()));
        memory.beforeEdit.keySet().retainAll(unready().stream().map(Pod::uid).toList());
        if (!paused) {
            if (resource instanceof SteadySet
                    && !Rollback.writtenOn(set).isEmpty()
                    && !isLive(Rollback.written(resource))) noteEdit(memory.failed != null);
            allowRestarts(failures);
            considerRollback(failures);
        }
        return failures;
    }

    /**
     * An edit may have mended what a pod read at its start, such as a ConfigMap, and leave that pod's revision as it is.
     *
     * @param takesBackAFailure whether a pod that has never been ready need not be diagnosed first
     */
    public void noteEdit(boolean takesBackAFailure) {
        unready()
                .forEach(pod ->
                        memory.beforeEdit.merge(pod.uid(), takesBackAFailure && pod.neverReady(), Boolean::logicalOr));
    }

    private List<Pod> unready() {
        return snapshot.standingPods()
                .filter(pod -> !pod.ready() && set.setSpec().hasOrdinal(pod.ordinal()))
                .toList();
    }

    /** What is wrong with the pods, with nothing decided about it. */
    public List<PodFailure> diagnose() {
        List<Pod> unready = unready();
        memory.lateStarts.keySet().retainAll(unready.stream().map(Pod::instance).toList());
        searchLogs(unready);
        List<PodFailure> failures = new ArrayList<>();
        unready.forEach(pod -> new Diagnosis(pod, options, memory, now)
                .problem()
                .ifPresent(problem -> failures.add(new PodFailure(pod.name(), problem))));
        new FailedCreates(cluster, memory, now).check(set, snapshot).ifPresent(failures::add);
        snapshot.pods().stream()
                .filter(pod -> pod.failsToStop(now))
                .forEach(pod -> failures.add(new PodFailure(
                        pod.name(),
                        Problem.of(
                                Reason.PodsNotStopping,
                                "replicas",
                                "pod " + pod.name() + " is past its grace period and has not gone",
                                "Check its node and its finalizers. Only if the node is gone for good: kubectl delete pod --force -n "
                                        + pod.namespace() + " " + pod.name()))));
        snapshot.namesakesIn(set.setSpec()).forEach(pod -> failures.add(nameTaken(pod)));
        failures.removeIf(failure -> snapshot.migrating(Ordinals.of(failure.pod())));
        return failures;
    }

    /** The StatefulSet controller reports this only in its log. */
    private static PodFailure nameTaken(String pod) {
        return new PodFailure(
                pod,
                Problem.of(
                        Reason.PodNameTaken,
                        "selector",
                        "pod " + pod + " is not selected or has another owner, and keeps the set from using that name",
                        "Delete it, or give it the template's labels and no other owner. It is then rolled if it has missed an update."));
    }

    /** Keeps the failed revision recorded after its pod is gone: it may be scaled away, or come back on the older revision. */
    private void contain(List<PodFailure> failures) {
        if (!set.observed()) return;
        String revision = set.updateRevision();
        if (!set.midRollout()
                || snapshot.standingPods().noneMatch(pod -> !pod.revision().equals(revision))) {
            memory.blamed = null;
            return;
        }
        Blamed before = memory.blamed;
        Optional<PodFailure> seen = failures.stream()
                .filter(failure -> failure.blames(set, snapshot))
                .findFirst();
        Duration proof = Collections.max(List.of(set.setSpec().minReady(), RECOVERY));
        if (seen.isPresent()) {
            memory.blamed = new Blamed(
                    revision,
                    seen.get().pod(),
                    seen.get().problem().reason(),
                    seen.get().problem().cause());
        } else if (before == null
                || !before.revision().equals(revision)
                || snapshot.pod(before.pod())
                        .filter(pod -> pod.revision().equals(revision) && pod.availableAt(now, proof))
                        .isPresent()) {
            memory.blamed = null;
        } else {
            report.accept(Problem.of(
                    before.reason(),
                    "template",
                    "it is kept from further pods, because of this: " + before.cause(),
                    "Fix or revert it, or try it again with kubectl rollout restart."));
        }
    }

    private void searchLogs(List<Pod> unready) {
        List<String> lines = options.failureLogLines();
        memory.logMatches
                .values()
                .removeIf(match -> !lines.contains(match.line())
                        || unready.stream().noneMatch(pod -> pod.instance().equals(match.instance())));
        if (lines.isEmpty()) return;
        List<Pod> unread = new ArrayList<>(unready.stream()
                .filter(pod -> pod.running() && !memory.logMatches.containsKey(pod.name()))
                .toList());
        // With more of them than one reconcile may read, they take turns.
        Collections.rotate(
                unread,
                (int) (now.getEpochSecond() / INTERVAL.toSeconds() % Math.max(1, unread.size())) * LOGS_PER_RECONCILE);
        unread.stream()
                .limit(LOGS_PER_RECONCILE)
                .forEach(pod -> new LogSearch(cluster, lines)
                        .in(pod)
                        .ifPresent(match -> memory.logMatches.put(pod.name(), match)));
    }

    private void allowRestarts(List<PodFailure> failures) {
        boolean enabled = options.onFailure() == OnFailure.Restart;
        memory.restarts
                .entrySet()
                .removeIf(entry -> !enabled
                        || !set.setSpec().hasOrdinal(Ordinals.of(entry.getKey()))
                        || snapshot.pod(entry.getKey())
                                .filter(pod -> RestartBudget.renewed(entry.getValue(), pod, now))
                                .isPresent());
        if (!enabled) return;
        failures.replaceAll(failure -> {
            Pod pod = snapshot.pod(failure.pod()).orElse(null);
            if (pod == null || !failure.zombie()) return failure;
            Restarts restarts = RestartBudget.spend(memory.restarts.get(pod.name()), pod, now);
            memory.restarts.put(pod.name(), restarts);
            if (restarts.count() < RestartBudget.LIMIT || restarts.uid().equals(pod.uid())) return failure;
            return new PodFailure(
                    pod.name(),
                    failure.problem()
                            .and("It has been restarted " + RestartBudget.LIMIT + " times, which is the limit."));
        });
    }

    private void considerRollback(List<PodFailure> failures) {
        String written = Rollback.written(resource);
        boolean enabled = options.onFailure() == OnFailure.Rollback;
        if (!enabled || (memory.failed != null && !memory.failed.written().equals(written))) memory.failed = null;
        if (!enabled || (memory.good != null && !memory.good.structure().equals(Rollback.structure(set.setSpec()))))
            memory.good = null;
        if (!enabled || !set.observed()) return;

        JsonNode live = set.setSpec().template();
        Failed failed = memory.failed;
        if (failed != null && !failed.restored()) {
            if (memory.good == null || memory.good.template().equals(live))
                memory.failed = new Failed(written, true, failed.cause());
            return;
        }
        long proven = snapshot.pods().stream().filter(this::proves).count();
        if (proven > 0 && proven >= set.setSpec().replicas()) memory.good = Rollback.remember(set, live);
        Optional<PodFailure> blame = failures.stream()
                .filter(failure -> failure.blames(set, snapshot) && !mayGetANode(failure))
                .findFirst();
        if (blame.isEmpty() || failed != null || !isLive(written)) return;
        if (memory.good == null) memory.good = fromCurrentRevision();
        if (memory.good != null && !memory.good.template().equals(live))
            memory.failed = new Failed(written, false, blame.get().problem().cause());
    }

    /** A cluster autoscaler takes minutes to add one. */
    private boolean mayGetANode(PodFailure failure) {
        return failure.problem().reason() == Reason.Unschedulable
                && snapshot.pod(failure.pod())
                        .filter(pod -> pod.created().plus(options.patience()).isAfter(now))
                        .isPresent();
    }

    private boolean proves(Pod pod) {
        return pod.availableAt(now, set.setSpec().minReady())
                && pod.revision().equals(set.updateRevision())
                && !pod.resizing()
                && !ResourceChanges.missedResize(pod, set.setSpec().template());
    }

    /** A spec that has changed since the failing template was applied may be the fix, and gets its chance. */
    private boolean isLive(String written) {
        return written.equals(Rollback.writtenOn(set));
    }

    /** For a Rollback policy that was turned on after the failure. All pods of a set were once ready on its current revision. */
    private @Nullable Good fromCurrentRevision() {
        String current = set.status().path("currentRevision").asText();
        JsonNode template = snapshot.revisions().get(current);
        return template == null
                        || !set.midRollout()
                        || snapshot.pods().stream()
                                .noneMatch(pod -> pod.ready() && pod.revision().equals(current))
                ? null
                : Rollback.remember(set, template);
    }
}
