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
import io.steadyset.api.StatefulSetChange;
import io.steadyset.dependent.ClaimsDependent;
import io.steadyset.dependent.PodsDependent;
import io.steadyset.dependent.RevisionsDependent;
import io.steadyset.dependent.ServicesDependent;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.operation.Progress;
import io.steadyset.plan.ChangeRequest;
import jakarta.inject.Singleton;
import java.util.concurrent.TimeUnit;

/** Reconciles StatefulSetChanges. */
@ControllerConfiguration(
        name = "statefulsetchange",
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
public class ChangeReconciler extends ResourceReconciler<StatefulSetChange>
        implements ConfigurableReconciler<StatefulSetChange>,
                Reconciler<StatefulSetChange>,
                Cleaner<StatefulSetChange> {

    ChangeReconciler(Facilities shared) {
        super(Kind.CHANGE, shared);
    }

    @Override
    Stored subject(Stored stored) {
        return new ChangeRequest(stored.json()).asResource();
    }

    @Override
    Progress run(Engine engine, Stored stored) {
        return new ChangeReconciliation(engine, new ChangeRequest(stored.json())).run();
    }
}
