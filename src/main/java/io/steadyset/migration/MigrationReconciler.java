package io.steadyset.migration;

import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import io.steadyset.api.Keys;
import io.steadyset.autoscaling.usage.WatchedClaims;
import io.steadyset.model.Kind;
import io.steadyset.model.Resource;
import io.steadyset.model.VolumeMigration;
import io.steadyset.operator.EditFilter;
import io.steadyset.operator.Facilities;
import io.steadyset.operator.OwnImage;
import io.steadyset.operator.ResourceReconciler;
import io.steadyset.set.engine.Equipment;
import io.steadyset.step.Reconciliation;
import jakarta.inject.Singleton;
import java.util.concurrent.TimeUnit;

/** Reconciles VolumeMigrations. */
@ControllerConfiguration(
        name = "volumemigration",
        finalizerName = Keys.FINALIZER,
        generationAwareEventProcessing = false,
        informer = @Informer(onUpdateFilter = EditFilter.class),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
@Singleton
public class MigrationReconciler extends ResourceReconciler<MigrationHandle>
        implements ConfigurableReconciler<MigrationHandle>, Reconciler<MigrationHandle>, Cleaner<MigrationHandle> {
    private final OwnImage image;

    MigrationReconciler(Facilities shared, OwnImage image) {
        super(Kind.MIGRATION, shared);
        this.image = image;
    }

    @Override
    protected Reconciliation reconciliation(Resource resource, Equipment equipment) {
        return new MigrationReconciliation(new VolumeMigration(resource.json()), new Means(image, claims -> {
            shared.claims.watch(
                    new WatchedClaims.Watcher(Kind.MIGRATION, resource.namespace(), resource.name()), claims);
            return claims.stream().map(shared.claims::usage).toList();
        }));
    }
}
