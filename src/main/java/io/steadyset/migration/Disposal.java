package io.steadyset.migration;

import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.step.Cluster;
import io.steadyset.step.Step;

/** A provisioner deletes a claim's folder with all that is in it. So before a claim of a move is deleted, a doubtful volume gets Retain. */
public final class Disposal {

    enum Known {
        /** What is on it is ours to delete: a Job has found it empty, or its time is over. */
        OURS,
        NOTHING,
        /** The volume was refused as a target. */
        NOT_NEW
    }

    private Disposal() {}

    /** Comes before the claim's deletion. */
    static void protect(Step step, Claim claim, Known known) {
        Volume volume = Volume.named(step.cluster(), claim.volumeName()).orElse(null);
        if (volume == null || volume.retained()) return;
        boolean isNew = known == Known.OURS || (known == Known.NOTHING && volume.madeFor(claim));
        if (!isNew || volume.sharer(step.cluster()).isPresent()) retain(step, volume, claim);
    }

    /** A folder that is named after its claim goes to the next claim of that name too. Whoever then deletes the old one would empty both. */
    static void protectSuccessor(Step step, Claim previous) {
        Cluster cluster = step.cluster();
        Volume old = Volume.named(cluster, previous.volumeName())
                .filter(volume -> !volume.retained() && !volume.source().path().isEmpty())
                .orElse(null);
        if (old == null) return;
        cluster.get(Kind.CLAIM, previous.namespace(), previous.annotation(Keys.PREVIOUS_OF))
                .flatMap(found -> Volume.named(cluster, new Claim(found).volumeName()))
                .filter(live -> !live.name().equals(old.name()) && old.source().contains(live.source()))
                .ifPresent(shared -> retain(step, old, previous));
    }

    private static void retain(Step step, Volume volume, Claim claim) {
        step.write(volume.with(Volume.retain()));
        step.announceNow(
                EventReason.VolumeRetained,
                "PersistentVolume " + volume.name() + " of " + claim.name()
                        + " may hold other data, so it has the reclaim policy Retain now. Deleting the PersistentVolume leaves its files.");
    }
}
