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
import io.steadyset.api.SteadySet;
import io.steadyset.dependent.ClaimsDependent;
import io.steadyset.dependent.PodsDependent;
import io.steadyset.dependent.RevisionsDependent;
import io.steadyset.dependent.ServicesDependent;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.operation.Progress;
import jakarta.inject.Singleton;
import java.util.concurrent.TimeUnit;

/** Reconciles SteadySets. */
@ControllerConfiguration(
        name = "steadyset",
        finalizerName = Keys.FINALIZER,
        generationAwareEventProcessing = false,
        informer = @Informer(onUpdateFilter = EditFilter.class),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
@Workflow(
        explicitInvocation = true,
        dependents = {
            @Dependent(name = ServicesDependent.NAME, type = ServicesDependent.class),
            @Dependent(name = ClaimsDependent.NAME, type = ClaimsDependent.class, dependsOn = ServicesDependent.NAME),
            @Dependent(name = PodsDependent.NAME, type = PodsDependent.class, dependsOn = ClaimsDependent.NAME),
            @Dependent(name = RevisionsDependent.NAME, type = RevisionsDependent.class, dependsOn = PodsDependent.NAME),
            @Dependent(
                    name = StatefulSetDependent.NAME,
                    type = StatefulSetDependent.class,
                    dependsOn = RevisionsDependent.NAME)
        })
@Singleton
public class SteadySetReconciler extends ResourceReconciler<SteadySet>
        implements ConfigurableReconciler<SteadySet>, Reconciler<SteadySet>, Cleaner<SteadySet> {

    SteadySetReconciler(Facilities shared) {
        super(Kind.STEADY_SET, shared);
    }

    @Override
    Stored subject(Stored stored) {
        return stored;
    }

    @Override
    Progress run(Engine engine, Stored stored) {
        return new SteadySetReconciliation(engine).run();
    }
}
