package io.steadyset.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.MigratedClaim;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Reason;
import io.steadyset.model.Names;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.PodSpecs;
import io.steadyset.model.Problem;
import io.steadyset.set.plan.PlanRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How long a move is expected to keep a pod down: its own start, the swap with the start of a Job, and the last copy. */
public final class Downtime {
    private static final Duration SWAP = Duration.ofSeconds(4);
    /** For a pod that does not show how long it took. */
    private static final Duration START = Duration.ofSeconds(10);
    /** A pod that became ready later than this, and than its startup probe allows, has been unready in between, as a rule. */
    private static final Duration LONGEST_START = Duration.ofMinutes(1);

    // What a plain cloud disk does in a second.
    private static final double BYTES_COPIED = 100 << 20;
    private static final double FILES_COPIED = 2_000;
    private static final double BYTES_READ = 200 << 20;
    private static final double FILES_LISTED = 50_000;

    private Downtime() {}

    /** All but the last copy. */
    public static Duration ofRestart(List<Pod> members) {
        // A probe that has failed for a moment makes a pod's start look longer, and never shorter.
        return SWAP.plus(members.stream()
                .flatMap(pod -> startOf(pod).stream())
                .min(Comparator.naturalOrder())
                .orElse(START));
    }

    private static Optional<Duration> startOf(Pod pod) {
        Optional<Instant> started = pod.containerStatuses()
                .flatMap(container -> container.path("state").findValuesAsText("startedAt").stream())
                .map(Instant::parse)
                .min(Comparator.naturalOrder());
        return started.filter(any -> pod.ready() && pod.restartCount() == 0)
                .map(since -> Duration.between(
                        since,
                        Instant.parse(pod.condition("Ready")
                                .path("lastTransitionTime")
                                .asText(since.toString()))))
                .filter(start ->
                        !start.isNegative() && start.compareTo(LONGEST_START.plusSeconds(allowedStart(pod))) < 0)
                .map(start -> start.plusSeconds(2));
    }

    private static long allowedStart(Pod pod) {
        return PodSpecs.containers(pod.spec())
                .mapToLong(container -> container
                                .at("/readinessProbe/initialDelaySeconds")
                                .asLong()
                        + container.at("/startupProbe/initialDelaySeconds").asLong()
                        + container.at("/startupProbe/periodSeconds").asLong()
                                * container.at("/startupProbe/failureThreshold").asLong())
                .max()
                .orElse(0);
    }

    /** With nothing measured: a last copy after a copy ahead, if this many bytes lie in files that change. */
    public static Duration ofRereading(long bytes, long files) {
        return Duration.ofMillis(Math.round(1000 * (bytes / BYTES_READ + files / FILES_LISTED)));
    }

    /** With nothing measured: a copy of everything. */
    public static Duration ofCopying(long bytes, long files) {
        return Duration.ofMillis(Math.round(1000 * (bytes / BYTES_COPIED + files / FILES_COPIED)));
    }

    /** Notes the estimate in the status and in the plan, once the new volumes are filled. */
    static void note(Migration migration) {
        if (migration.pod().isEmpty()) return;
        long millis = ofMember(migration).toMillis()
                + migration
                        .entries()
                        .mapToLong(claim -> requireNonNullElse(claim.lastCopyMillis, 0L))
                        .sum();
        long seconds = (millis + 999) / 1000;
        migration.entries().forEach(claim -> claim.estimatedSecondsDown = seconds);
        PlanStatus plan = migration.status().plan;
        if (plan == null) return;
        Set<String> claims = migration.entries().map(claim -> claim.name).collect(Collectors.toSet());
        migration.status().plan = PlanRecord.status(
                plan.id(),
                plan.serial(),
                plan.digest(),
                plan.changes().stream()
                        .map(change -> !claims.contains(change.field())
                                ? change
                                : change.explained(Stream.of(
                                                requireNonNullElse(change.detail(), "")
                                                        .replaceFirst("(; )?down for about \\w+$", ""),
                                                "down for about " + Names.seconds(seconds))
                                        .filter(part -> !part.isEmpty())
                                        .collect(Collectors.joining("; "))))
                        .toList());
    }

    /** A member that has moved already shows best what a restart and a swap take. */
    private static Duration ofMember(Migration migration) {
        return migration.status().claims.stream()
                .filter(claim -> claim.state == MigratedClaim.State.Done && claim.secondsDown != null)
                .reduce((earlier, later) -> later)
                .map(last -> Duration.ofSeconds(requireNonNull(last.secondsDown))
                        .minusMillis(migration.status().claims.stream()
                                .filter(claim -> Ordinals.of(claim.name) == Ordinals.of(last.name))
                                .mapToLong(claim -> requireNonNullElse(claim.lastCopyMillis, 0L))
                                .sum()))
                .filter(measured -> measured.compareTo(SWAP) > 0)
                .orElseGet(() -> ofRestart(migration
                                .observer()
                                .pods(migration.presentSet())
                                .pods())
                        .plusSeconds(migration.move().remote == null ? 0 : 1));
    }

    /** With the pod down: whether going back is much quicker than going on. The time left may be off by a factor of two. */
    static Optional<Problem> overrun(Migration migration) {
        long left = migration
                .entries()
                .mapToLong(claim -> requireNonNullElse(claim.secondsLeft, 0L))
                .sum();
        return migration
                .request()
                .maxDowntime()
                .filter(most -> migration.move().stoppedAt != null && left > 2 * most.toSeconds())
                .map(most -> Problem.of(
                        Reason.DowntimeTooLong,
                        "maxDowntime",
                        "the last copy for " + migration.podName() + " would have taken another " + Names.seconds(left),
                        "The pod is back on its old volume. Create a VolumeMigration that allows more."));
    }

    static Optional<Problem> excess(Migration migration) {
        long expected = migration
                .entries()
                .mapToLong(claim -> requireNonNullElse(claim.estimatedSecondsDown, 0L))
                .max()
                .orElse(0);
        return migration
                .request()
                .maxDowntime()
                .filter(most -> expected > most.toSeconds())
                .map(
                        most -> Problem.of(
                                Reason.DowntimeTooLong,
                                "maxDowntime",
                                migration.podName() + " is left running, since it would be down for about "
                                        + Names.seconds(expected) + ", and "
                                        + migration.request().readSpec().maxDowntime() + " is allowed",
                                "The operator measures again every few minutes. To go on now, replace the VolumeMigration with one that allows more."));
    }
}
