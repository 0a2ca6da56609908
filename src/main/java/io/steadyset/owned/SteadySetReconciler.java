package io.steadyset.owned;

import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import io.steadyset.api.Keys;
import io.steadyset.model.Kind;
import io.steadyset.model.Refusal;
import io.steadyset.model.Resource;
import io.steadyset.model.SteadySet;
import io.steadyset.operator.EditFilter;
import io.steadyset.operator.Facilities;
import io.steadyset.operator.ResourceReconciler;
import io.steadyset.operator.Watches;
import io.steadyset.owned.deletion.OrphanMarker;
import io.steadyset.set.engine.Equipment;
import io.steadyset.step.Reconciliation;
import jakarta.inject.Singleton;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Reconciles SteadySets. */
@ControllerConfiguration(
        name = "steadyset",
        finalizerName = Keys.FINALIZER,
        generationAwareEventProcessing = false,
        informer = @Informer(onUpdateFilter = EditFilter.class),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
@Singleton
public class SteadySetReconciler extends ResourceReconciler<SteadySetHandle>
        implements ConfigurableReconciler<SteadySetHandle>, Reconciler<SteadySetHandle>, Cleaner<SteadySetHandle> {

    SteadySetReconciler(Facilities shared) {
        super(Kind.STEADY_SET, shared);
    }

    @Override
    protected Reconciliation reconciliation(Resource resource, Equipment equipment) {
        return new SteadySetReconciliation(new SteadySet(resource.json()), equipment);
    }

    @Override
    protected Stream<Watches.Topic> topics(Resource resource) {
        String namespace = resource.namespace();
        return Stream.concat(
                Stream.of(new Watches.Topic(Kind.REVISION, namespace, OrphanMarker.name(resource))),
                serviceNames(new SteadySet(resource.json()))
                        .map(name -> new Watches.Topic(Kind.SERVICE, namespace, name)));
    }

    /** The reconcile reports a spec that cannot be read. */
    private static Stream<String> serviceNames(SteadySet resource) {
        try {
            return resource.serviceNames().stream();
        } catch (Refusal unreadable) {
            return Stream.empty();
        }
    }
}
