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

/** Reconciles the sets that have opted in through their Namespace. No one label selector takes in both these and the labelled ones. */
@ControllerConfiguration(
        name = "namespaceset",
        generationAwareEventProcessing = false,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
@Singleton
public class NamespaceSetReconciler extends PlainSetReconciler
        implements ConfigurableReconciler<StatefulSet>, Reconciler<StatefulSet> {
    NamespaceSetReconciler(Facilities shared, NamespaceKeeper namespaces) {
        super(shared, namespaces, Keys.ENABLED_BY_NAMESPACE + "=true," + Keys.ENABLED + "!=true");
    }
}
