package io.steadyset.operation.migration;

import io.steadyset.api.PodBaseline;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;

/** While a migration has a pod down, the set's other work waits. Claims may still grow. */
public final class Yielding implements Operation {
    @Override
    public Step next(View view) {
        Snapshot snapshot = view.snapshot();
        PodBaseline baseline = view.status().baseline;
        // Its restart is the migration's, and no loss of this plan.
        Step step = baseline == null
                ? Step.IDLE
                : Step.begin()
                        .edit(status -> status.baseline = new PodBaseline(
                                baseline.pods().stream()
                                        .filter(pod -> !snapshot.migrating(Ordinals.of(pod.name())))
                                        .toList(),
                                baseline.spared(),
                                baseline.restarted(),
                                baseline.restartedAt()));
        return snapshot.pods().stream()
                .filter(Pod::held)
                .findFirst()
                .map(pod -> step.waiting(
                        Progress.waiting("Migrating", "a VolumeMigration has stopped " + pod.name()),
                        Lock.ALL_BUT_EXPANSION))
                .orElse(step);
    }
}
