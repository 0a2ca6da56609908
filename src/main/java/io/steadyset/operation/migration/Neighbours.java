package io.steadyset.operation.migration;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Options;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.StoredStatus;
import io.steadyset.plan.MigrationRequest;
import java.time.Instant;
import java.util.Optional;

/** What the rest of the set has to be like for one pod to stop. */
public final class Neighbours {
    private Neighbours() {}

    /** Another member that is not available. */
    static Optional<String> down(Snapshot snapshot, int ordinal, Instant now) {
        SetSpec spec = requireNonNull(snapshot.set()).setSpec();
        return spec.ordinals()
                .filter(other -> other != ordinal)
                .mapToObj(other -> snapshot.name() + "-" + other)
                .filter(name -> snapshot.pod(name)
                        .filter(pod -> pod.availableAt(now, spec.minReady()))
                        .isEmpty())
                .findFirst();
    }

    /** Why this member may not get an empty volume now. */
    public static Optional<Problem> againstEmptying(Snapshot snapshot, int ordinal, Instant now) {
        return down(snapshot, ordinal, now)
                .map(pod -> Problem.of(
                        Reason.InvalidSpec,
                        "source",
                        pod + " is not ready, so the data may be nowhere else",
                        "Start a new migration once it is."));
    }

    /** What this pod's stop has to wait for. */
    static Optional<String> awaited(Migration migration, Snapshot snapshot, Pod pod) {
        LiveSet set = migration.view().presentSet();
        SetSpec spec = set.setSpec();
        if (!set.observed() || set.midRecreate() || !snapshot.ownsAllPods())
            return Optional.of("the StatefulSet controller");
        Optional<String> owner = migration
                .steadySet()
                .filter(Neighbours::isBusy)
                .map(found -> "SteadySet " + found.name())
                .or(() -> migration.view().cluster().changesOf(set).stream()
                        .filter(change -> change.underWay() && isBusy(change))
                        .map(change -> "StatefulSetChange " + change.name())
                        .findFirst());
        if (owner.isPresent()) return owner;
        Optional<String> down = down(snapshot, pod.ordinal(), migration.view().now());
        // A pod that is down already costs nothing to stop, if the controller will bring it back.
        if (!pod.ready() && migration.request().source() != MigrationRequest.Source.Empty)
            return down.filter(name -> spec.ordered() && Ordinals.of(name) < pod.ordinal());
        return down.or(() -> snapshot.pods().stream()
                .filter(other -> !other.equals(pod)
                        && (!spec.hasOrdinal(other.ordinal())
                                || (spec.rolls(other.ordinal())
                                        && !other.revision().equals(set.updateRevision()))
                                // The controller gets no further than a pod that lacks a volume.
                                || (other.ordinal() < pod.ordinal()
                                        && spec.claimNames().stream()
                                                .anyMatch(name -> !other.mounts(name + "-" + other.name())))))
                .map(other -> "the rollout to reach " + other.name())
                .findFirst());
    }

    private static boolean isBusy(Stored resource) {
        Status status = StoredStatus.of(resource).read();
        return new Options(resource.spec()).paused()
                || resource.terminating()
                || status.drain != null
                || (status.recreation != null && status.recreation.committed())
                || (status.rollout != null && status.rollout.committed());
    }
}
