package io.steadyset.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.Activity;
import io.steadyset.api.CopyOrder;
import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.api.MigratedClaim;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.Reason;
import io.steadyset.migration.MigrationPlan.Item;
import io.steadyset.model.Claim;
import io.steadyset.model.MovedOut;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Snapshot;
import io.steadyset.model.UsageTrace;
import io.steadyset.model.WatchedClaim;
import io.steadyset.step.Next;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Has Jobs count what the volumes hold, before the first move: whether each fits, and whether one to go back to has any files. */
final class Measurement {

    private Measurement() {}

    /** Idle once nothing is known against any of them. */
    static Next of(Migration migration, Snapshot snapshot, List<Item> left) {
        if (migration.request().source() == MigrationSpec.Source.Empty) return Next.IDLE;
        Function<Item, MigratedClaim> known =
                item -> migration.entry(item.claim().name()).orElseThrow();
        if (!noteReported(migration, snapshot, left.stream().map(Item::claim).toList()))
            return Next.polling(Activity.Checking, "waiting for the kubelets to report the volumes' usage", 1000);
        Optional<Problem> obstacle = left.stream()
                .flatMap(item -> obstacle(item, known.apply(item)).stream())
                .findFirst();
        if (obstacle.isPresent()) return migration.fail(obstacle.get());
        List<Item> unknown = left.stream()
                .filter(item -> known.apply(item).bytesUsed == null && isToBeMeasured(migration, item))
                .toList();
        if (unknown.isEmpty()) return Next.IDLE;
        // The order of the moves changes with the pods' health, and this one must not.
        int ordinal =
                unknown.stream().mapToInt(item -> item.claim().ordinal()).max().orElseThrow();
        List<Item> now = unknown.stream()
                .filter(item -> item.claim().ordinal() == ordinal)
                .toList();
        boolean back = migration.request().source() == MigrationSpec.Source.Previous;
        CopyJob job = new CopyJob(
                migration,
                back ? CopyStage.peek : CopyStage.measure,
                ordinal,
                back ? "" : node(snapshot, now.get(0)),
                now.stream()
                        .map(item -> new CopyJob.Mount(
                                item.target().name(),
                                requireNonNullElse(item.previous(), item.claim())
                                        .name(),
                                "",
                                CopyOrder.NONE))
                        .toList());
        now.forEach(item -> known.apply(item).state = MigratedClaim.State.Checking);
        return job.run(Activity.Checking, report -> {
            for (int index = 0; index < now.size(); index++)
                note(known.apply(now.get(index)), report.volumes.get(index));
            return Next.acted(Activity.Checking, "measuring the volumes");
        });
    }

    /** For the claims that no Job may mount yet, the kubelet's figure stands in. Returns false until the kubelets have been asked. */
    static boolean noteReported(Migration migration, Snapshot snapshot, List<Claim> claims) {
        List<WatchedClaim> watched = claims.stream()
                .filter(claim -> migration.copies() && !migration.request().readsLive(claim))
                .map(claim -> WatchedClaim.of(claim, migration.presentSet(), snapshot))
                .filter(claim -> claim.mount() != null)
                .toList();
        List<UsageTrace> traces = migration.means().usage().apply(watched);
        for (int index = 0; index < watched.size(); index++) {
            WatchedClaim claim = watched.get(index);
            traces.get(index)
                    .freshAt(migration.now())
                    .filter(reading -> !reading.directoryFor(claim.size()))
                    .ifPresent(reading -> migration.entry(claim.name()).ifPresent(entry -> {
                        entry.bytesUsed = reading.leastData();
                        entry.bytesTotal = reading.used();
                        entry.inodesUsed = reading.inodesUsed();
                    }));
        }
        return traces.stream().allMatch(UsageTrace::asked);
    }

    /** A volume to go back to is trusted only if it is the very one that was moved out. */
    private static boolean isToBeMeasured(Migration migration, Item item) {
        Claim previous = item.previous();
        return previous == null
                ? migration.request().readsLive(item.claim())
                : migration
                        .volume(previous.volumeName())
                        .filter(volume ->
                                volume.uid().equals(MovedOut.of(previous).volume()))
                        .isEmpty();
    }

    private static Optional<Problem> obstacle(Item item, MigratedClaim measured) {
        if (measured.bytesUsed == null) return Optional.empty();
        Claim previous = item.previous();

        if (previous != null)
            return Optional.of(Problem.of(
                            Reason.InvalidSpec,
                            "source",
                            previous.name() + " has no files, and may have been restored without its data",
                            "Restore its data, or delete it to go back further."))
                    .filter(any -> requireNonNullElse(measured.inodesUsed, 0L) == 0);
        return Optional.of(Problem.of(
                        Reason.DoesNotFit,
                        item.target().field(),
                        item.claim().name() + " holds " + Names.bytes(measured.bytesUsed)
                                + ", which leaves no tenth to spare in "
                                + item.target().request(),
                        CopyFaults.LARGER))
                .filter(any -> !MigrationPlan.fits(requireNonNull(measured.bytesUsed), item.target()));
    }

    private static void note(MigratedClaim claim, CopyReport.Volume measured) {
        claim.state = MigratedClaim.State.Pending;
        claim.bytesUsed = measured.bytesUsed;
        claim.bytesTotal = measured.bytesUsed;
        claim.inodesUsed = measured.inodesUsed;
    }

    static String node(Snapshot snapshot, Item item) {
        return snapshot.podMounting(item.claim()).map(Pod::node).orElse("");
    }
}
