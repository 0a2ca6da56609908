package io.steadyset.labelled;

import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import io.steadyset.api.Keys;
import io.steadyset.operator.Facilities;
import io.steadyset.operator.LeaderTask;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Reconciles the sets that have the label, and starts each {@link LeaderTask}, since the SDK starts an event source only on the leader. */
@ControllerConfiguration(
        name = "labelledset",
        generationAwareEventProcessing = false,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
@Singleton
public class LabelledSetReconciler extends PlainSetReconciler
        implements ConfigurableReconciler<StatefulSet>, Reconciler<StatefulSet> {
    private final Instance<LeaderTask> tasks;

    LabelledSetReconciler(Facilities shared, NamespaceKeeper namespaces, Instance<LeaderTask> tasks) {
        super(shared, namespaces, Keys.ENABLED + "=true");
        this.tasks = tasks;
    }

    @Override
    public List<EventSource<?, StatefulSet>> prepareEventSources(EventSourceContext<StatefulSet> context) {
        return List.of(triggers, new AbstractEventSource<Void, StatefulSet>(Void.class, "leader-tasks") {
            @Override
            public void start() {
                tasks.forEach(LeaderTask::start);
                super.start();
            }

            @Override
            public Set<Void> getSecondaryResources(StatefulSet primary) {
                return Set.of();
            }
        });
    }
}
