package io.steadyset.migration;

import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.Activity;
import io.steadyset.api.CopyStage;
import io.steadyset.api.Keys;
import io.steadyset.api.MigratedClaim;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.Move;
import io.steadyset.api.TargetEvidence;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Write;
import io.steadyset.set.disruption.Stop;
import io.steadyset.set.disruption.StopCondition;
import io.steadyset.step.Next;
import java.util.List;
import java.util.Optional;

/** Marks the claims, creates the new ones, and has a Job fill them while the pod runs. A refusal here only stalls. */
public final class Copying {
    private Copying() {}

    static Next run(Migration migration) {
        return Next.forEach(migration.move().parts, part -> prepare(migration, part))
                .then(() -> noteVolumes(migration))
                .then(() -> {
                    reportIfUnschedulable(migration);
                    return copy(migration);
                });
    }

    /** The copy goes on meanwhile, since the cause may be gone by its end. */
    private static void reportIfUnschedulable(Migration migration) {
        if (migration.move().parts.stream().anyMatch(part -> part.to.isEmpty())) return;
        Snapshot snapshot = migration.snapshot();
        if (snapshot.pod(migration.podName()).isEmpty()) return;
        Stop.of(Stop.Purpose.MOVE, migration.request(), snapshot, migration.move().ordinal, migration.step())
                .moving(migration.users().claims())
                .obstacleAmong(List.of(StopCondition.NodeSchedulable))
                .ifPresent(obstacle -> migration.step().report(obstacle.stall()));
    }

    private static Next prepare(Migration migration, Move.Part part) {
        Claim old = migration.original(part).orElse(null);
        if (old == null) return Next.acted(Activity.Copying, part.claim + " has gone");
        Claim incoming = migration.claim(part.incoming).orElse(null);
        boolean goesBack = migration.request().source() == MigrationSpec.Source.Previous;
        if (incoming == null ? goesBack : incoming.terminating())
            return migration.interrupted(part.incoming + " was deleted");
        mark(migration, old);
        if (incoming == null)
            migration
                    .step()
                    .write(Write.created(
                            Kind.CLAIM,
                            Claims.incoming(
                                    migration,
                                    part.incoming,
                                    migration
                                            .request()
                                            .targetFor(
                                                    old,
                                                    migration.template(part).orElseThrow()),
                                    old)));
        else if (goesBack) mark(migration, incoming);
        return Next.IDLE;
    }

    /** Throws what would keep the new claim from being created. */
    static void dryRun(Migration migration, MigrationPlan.Item item, Move.Part part) {
        migration
                .cluster()
                .dryRun(Write.created(
                        Kind.CLAIM, Claims.incoming(migration, part.incoming, item.target(), item.claim())));
    }

    private static void mark(Migration migration, Claim claim) {
        if (!claim.migrating())
            migration
                    .step()
                    .write(Write.annotation(
                            Kind.CLAIM,
                            claim,
                            Keys.MIGRATING,
                            migration.request().name()));
    }

    private static Next copy(Migration migration) {
        if (migration.request().source() == MigrationSpec.Source.Previous) return filled(migration);
        String node = migration.pod().map(Pod::node).orElse("");
        // A Job that is left on another node would keep the volume from the pod.
        if (!node.isEmpty() && !node.equals(migration.move().node)) {
            migration.move().node = node;
            migration.newAttempt();
            return Next.acted(Activity.Copying, "following " + migration.podName() + " to its node");
        }
        if (migration.copies() && migration.readsLive())
            return CopyJob.ofMove(migration, CopyStage.bulk).run(Activity.Copying, report -> {
                List<MigratedClaim> claims = migration.entries().toList();
                for (int index = 0; index < claims.size(); index++)
                    claims.get(index).lastCopyMillis = report.volumes.get(index).lastPassMillis;
                return filled(migration);
            });
        List<Claim> old = migration.move().parts.stream()
                .flatMap(part -> migration.original(part).stream())
                .toList();
        var unused = Measurement.noteReported(migration, migration.snapshot(), old);
        return CopyJob.ofMove(migration, CopyStage.provision).run(Activity.Copying, report -> {
            // A volume whose use is unknown may be full.
            if (migration.copies())
                old.forEach(claim -> migration
                        .entry(claim.name())
                        .ifPresent(entry -> entry.lastCopyMillis = Downtime.ofCopying(
                                        entry.bytesUsed == null
                                                ? claim.capacity().bytes()
                                                : entry.bytesTotal,
                                        requireNonNullElse(entry.inodesUsed, 0L))
                                .toMillis()));
            return filled(migration);
        });
    }

    /** Notes each new volume as soon as it is bound. One that shares its folder with any other volume fails the migration. */
    private static Next noteVolumes(Migration migration) {
        for (Move.Part part : migration.move().parts) {
            Volume to = part.to.isEmpty()
                    ? migration
                            .claim(part.incoming)
                            .filter(Claim::bound)
                            .flatMap(claim -> migration.volume(claim.volumeName()))
                            .orElse(null)
                    : null;
            if (to == null) continue;
            Optional<Volume> sharer = migration
                    .volume(part.from)
                    .filter(from -> from.source().overlaps(to.source()))
                    .or(() -> to.sharer(migration.cluster()));
            if (sharer.isPresent())
                return migration.fail(CopyFaults.notNew(
                        part.claim,
                        "shares its folder with PersistentVolume "
                                + sharer.get().name()));
            part.to = to.name();
        }
        return Next.IDLE;
    }

    private static Next filled(Migration migration) {
        return noteVolumes(migration).then(() -> {
            if (!migration.move().parts.stream()
                    .allMatch(part -> migration
                            .claim(part.incoming)
                            .filter(claim -> claim.bound() && claim.volumeName().equals(part.to))
                            .isPresent())) return migration.interrupted("a new claim has lost its volume");
            migration.move().evidence = TargetEvidence.Marked;
            migration.entries().forEach(claim -> claim.secondsLeft = null);
            Downtime.note(migration);
            return migration.enter(Move.Phase.Stopping);
        });
    }
}
