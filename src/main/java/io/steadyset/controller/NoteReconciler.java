package io.steadyset.controller;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import io.steadyset.api.Keys;
import io.steadyset.cluster.ApiError;
import io.steadyset.cluster.Kind;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Names;
import io.steadyset.plan.Note;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Makes a StatefulSetChange of each note. The webhook cannot, since it must have no side effects. */
@ControllerConfiguration(
        name = "notes",
        generationAwareEventProcessing = false,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 1, timeUnit = TimeUnit.MINUTES))
@Singleton
public class NoteReconciler implements ConfigurableReconciler<StatefulSet>, Reconciler<StatefulSet> {
    private final Facilities shared;

    NoteReconciler(Facilities shared) {
        this.shared = shared;
    }

    @Override
    public void updateConfigurationFrom(ControllerConfigurationOverrider<StatefulSet> configuration) {
        shared.settings.namespaces().ifPresent(configuration::settingNamespaces);
        configuration.withLabelSelector(Keys.ENABLED + "=true,!" + Keys.OWNER
                + shared.settings.selector().map(selector -> "," + selector).orElse(""));
    }

    @Override
    public UpdateControl<StatefulSet> reconcile(StatefulSet cached, Context<StatefulSet> context) {
        ObjectMeta metadata = cached.getMetadata();
        if (!metadata.getAnnotations().containsKey(Keys.WANTED)) return UpdateControl.noUpdate();
        try {
            shared.api
                    .get(Kind.STATEFUL_SET, metadata.getNamespace(), metadata.getName())
                    .map(LiveSet::new)
                    .filter(set -> !set.terminating())
                    .flatMap(set -> Note.on(set).map(note -> note.change(set)))
                    .filter(change -> shared.api
                            .get(Kind.CHANGE, change.namespace(), change.name())
                            .isEmpty())
                    .ifPresent(change -> shared.api.create(Kind.CHANGE, change.json()));
            return UpdateControl.noUpdate();
        } catch (ApiError e) {
            if (e.refused() && !e.namespaceTerminating())
                Logger.getLogger(NoteReconciler.class)
                        .warnf("%s/%s: %s", metadata.getNamespace(), metadata.getName(), Names.printable(e.brief()));
            return UpdateControl.<StatefulSet>noUpdate().rescheduleAfter(Duration.ofSeconds(10));
        }
    }
}
