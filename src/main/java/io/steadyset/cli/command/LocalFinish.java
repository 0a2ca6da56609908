package io.steadyset.cli.command;

import io.steadyset.change.ChangeReconciliation;
import io.steadyset.kube.LiveCluster;
import io.steadyset.kube.Settings;
import io.steadyset.migration.AbandonedSwaps;
import io.steadyset.migration.Means;
import io.steadyset.migration.MigrationReconciliation;
import io.steadyset.model.Kind;
import io.steadyset.model.Refusal;
import io.steadyset.model.Resource;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.operator.StandaloneReconciler;
import io.steadyset.owned.SteadySetReconciliation;
import io.steadyset.set.engine.Equipment;
import io.steadyset.step.Progress;
import io.steadyset.step.Reconciliation;
import jakarta.inject.Singleton;
import java.time.Clock;

/** Finishes, in the plugin, what the operator would for a resource that is being deleted. */
@Singleton
final class LocalFinish {
    private final Settings settings;
    private final StandaloneReconciler reconciler;
    private final Clock clock;

    LocalFinish(Settings settings, StandaloneReconciler reconciler, Clock clock) {
        this.settings = settings;
        this.reconciler = reconciler;
        this.clock = clock;
    }

    /** One step of each swap whose VolumeMigration is gone. Returns whether none is left. */
    boolean stepAbandonedSwaps(LiveCluster cluster) {
        return new AbandonedSwaps(cluster, clock, (swap, problem) -> {
                    throw new Refusal(problem);
                })
                .step(any -> true)
                .isEmpty();
    }

    /** One reconcile. Settled once the resource's finalizer is gone. */
    Progress step(LiveCluster cluster, Kind kind, Stored stored) {
        Equipment equipment = Equipment.standalone(settings.resizeDeadline());
        Reconciliation reconciliation =
                switch (kind) {
                    case CHANGE ->
                        new ChangeReconciliation(
                                new StatefulSetChange(stored.json()),
                                equipment,
                                settings.quietPeriod(),
                                settings.keepChanges());
                    // A migration that is being deleted makes no Job, and so needs no image.
                    case MIGRATION ->
                        new MigrationReconciliation(new VolumeMigration(stored.json()), Means.withImage(""));
                    default -> new SteadySetReconciliation(new SteadySet(stored.json()), equipment);
                };
        return reconciler.step(cluster, Resource.of(kind, stored.json()), reconciliation);
    }
}
