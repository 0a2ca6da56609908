package io.steadyset.autoscaling;

import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import io.steadyset.job.HelperJob;
import io.steadyset.kube.DirectStep;
import io.steadyset.model.Kind;
import io.steadyset.model.Resource;
import io.steadyset.model.SetName;
import io.steadyset.model.VolumeAutoscaler;
import io.steadyset.operator.EditFilter;
import io.steadyset.operator.Facilities;
import io.steadyset.operator.OwnImage;
import io.steadyset.operator.ResourceReconciler;
import io.steadyset.operator.Watches;
import io.steadyset.set.engine.Equipment;
import io.steadyset.step.Reconciliation;
import io.steadyset.step.Step;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Reconciles VolumeAutoscalers. A poll starts a reconcile only if a judgement has changed, so a settled one costs no request. */
@ControllerConfiguration(
        name = "volumeautoscaler",
        generationAwareEventProcessing = false,
        informer = @Informer(onUpdateFilter = EditFilter.class),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
// An autoscaler may select hundreds of sets, and reads them all for an event on any of them.
@io.javaoperatorsdk.operator.processing.event.rate.RateLimited(maxReconciliations = 4, within = 4)
@Singleton
public class AutoscalerReconciler extends ResourceReconciler<AutoscalerHandle>
        implements ConfigurableReconciler<AutoscalerHandle>, Reconciler<AutoscalerHandle> {

    private final OwnImage image;

    AutoscalerReconciler(Facilities shared, OwnImage image) {
        super(Kind.AUTOSCALER, shared);

        this.image = image;
    }

    /** On a best effort, and not on the informer's thread. */
    @Override
    protected void deleted(ResourceID id) {
        Step step = new DirectStep(shared.cluster, shared.clock, (reason, message) -> {});
        var unused = CompletableFuture.runAsync(
                () -> HelperJob.deleteAll(step, id.getNamespace().orElseThrow(), HelperJob.ofAutoscaler(id.getName())),
                task -> new Thread(task, "cleanup").start());
    }

    /** Each patch holds only for the claim as it was read, so an autoscaler need not wait for other reconciles of its sets. */
    @Override
    protected Watches.Topic subject(Resource resource) {
        return new Watches.Topic(Kind.AUTOSCALER, resource.namespace(), resource.name());
    }

    @Override
    protected Stream<Watches.Topic> topics(Resource resource) {
        return Stream.of(Watches.Topic.setsIn(resource.namespace()));
    }

    @Override
    protected Reconciliation reconciliation(Resource resource, Equipment equipment) {
        ResourceID id = new ResourceID(resource.name(), resource.namespace());
        return new AutoscalerReconciliation(
                new VolumeAutoscaler(resource.json()),
                new AutoscalerReconciliation.Surroundings(
                        shared.claims,
                        equipment.resizeDeadline(),
                        image,
                        set -> triggers.follow(id, Watches.Topic.set(SetName.of(set))),
                        () -> triggers.wake(id)));
    }
}
