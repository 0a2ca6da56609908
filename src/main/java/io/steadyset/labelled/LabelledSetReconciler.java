package io.steadyset.labelled;

import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import io.steadyset.api.Keys;
import io.steadyset.operator.Facilities;
import jakarta.inject.Singleton;
import java.util.concurrent.TimeUnit;

/** Reconciles the sets that have the label. */
@ControllerConfiguration(
        name = "labelledset",
        generationAwareEventProcessing = false,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
@Singleton
public class LabelledSetReconciler extends PlainSetReconciler
        implements ConfigurableReconciler<StatefulSet>, Reconciler<StatefulSet> {

    LabelledSetReconciler(Facilities shared, NamespaceKeeper namespaces) {
        super(shared, namespaces, Keys.ENABLED + "=true");
    }
}
