package io.steadyset.set.engine;

import io.steadyset.api.Activity;
import io.steadyset.api.PodBaseline;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Progress;
import io.steadyset.step.Step;

/** While a migration has a pod down, the set's other work waits. Claims may still grow. */
final class Yielding {
    private Yielding() {}

    static Next run(ManagedSet set, Step step) {
        Snapshot snapshot = set.snapshot();
        PodBaseline baseline = set.status().baseline;
        // The migration restarts that pod, so this plan must not count the pod as lost.
        if (baseline != null)
            set.status().baseline = new PodBaseline(
                    baseline.pods().stream()
                            .filter(pod -> !snapshot.migrating(Ordinals.of(pod.name())))
                            .toList(),
                    baseline.spared(),
                    baseline.restarted(),
                    baseline.restartedAt());
        return snapshot.pods().stream()
                .filter(Pod::keepsName)
                .findFirst()
                .<Next>map(pod -> new Next.Wait(
                        Progress.waiting(Activity.Migrating, "a VolumeMigration has stopped " + pod.name()),
                        Lock.ALL_BUT_EXPANSION))
                .orElse(Next.IDLE);
    }
}
