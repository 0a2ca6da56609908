package io.steadyset.change;

import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import io.steadyset.api.Keys;
import io.steadyset.model.Kind;
import io.steadyset.model.Resource;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.operator.EditFilter;
import io.steadyset.operator.Facilities;
import io.steadyset.operator.ResourceReconciler;
import io.steadyset.set.engine.Equipment;
import io.steadyset.step.Reconciliation;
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
@Singleton
public class ChangeReconciler extends ResourceReconciler<ChangeHandle>
        implements ConfigurableReconciler<ChangeHandle>, Reconciler<ChangeHandle>, Cleaner<ChangeHandle> {

    ChangeReconciler(Facilities shared) {
        super(Kind.CHANGE, shared);
    }

    @Override
    protected Reconciliation reconciliation(Resource resource, Equipment equipment) {
        return new ChangeReconciliation(
                new StatefulSetChange(resource.json()),
                equipment,
                shared.settings.quietPeriod(),
                shared.settings.keepChanges());
    }
}
