package io.steadyset.controller;

import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import io.steadyset.api.Keys;
import io.steadyset.api.VolumeMigration;
import io.steadyset.dependent.ClaimsDependent;
import io.steadyset.dependent.JobsDependent;
import io.steadyset.dependent.PodsDependent;
import io.steadyset.dependent.VolumesDependent;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.operation.Progress;
import io.steadyset.plan.MigrationRequest;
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
@Workflow(
        explicitInvocation = true,
        dependents = {
            @Dependent(name = ClaimsDependent.NAME, type = ClaimsDependent.class),
            @Dependent(name = PodsDependent.NAME, type = PodsDependent.class, dependsOn = ClaimsDependent.NAME),
            @Dependent(name = VolumesDependent.NAME, type = VolumesDependent.class, dependsOn = PodsDependent.NAME),
            @Dependent(name = JobsDependent.NAME, type = JobsDependent.class, dependsOn = VolumesDependent.NAME)
        })
@Singleton
public class MigrationReconciler extends ResourceReconciler<VolumeMigration>
        implements ConfigurableReconciler<VolumeMigration>, Reconciler<VolumeMigration>, Cleaner<VolumeMigration> {
    private final OwnImage image;

    MigrationReconciler(Facilities shared, OwnImage image) {
        super(Kind.MIGRATION, shared);
        this.image = image;
    }

    @Override
    Stored subject(Stored stored) {
        return new MigrationRequest(stored.json()).asResource();
    }

    @Override
    Progress run(Engine engine, Stored stored) {
        return new MigrationReconciliation(engine, new MigrationRequest(stored.json()), image).run();
    }
}
