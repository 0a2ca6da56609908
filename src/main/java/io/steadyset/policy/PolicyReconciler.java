package io.steadyset.policy;

import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import io.steadyset.api.PolicyStatus;
import io.steadyset.model.Kind;
import io.steadyset.model.Resource;
import io.steadyset.model.SetName;
import io.steadyset.model.StatefulSetPolicy;
import io.steadyset.operator.EditFilter;
import io.steadyset.operator.Facilities;
import io.steadyset.operator.ResourceReconciler;
import io.steadyset.operator.Watches;
import io.steadyset.set.engine.Equipment;
import io.steadyset.step.Reconciliation;
import io.steadyset.step.Report;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reconciles StatefulSetPolicies. They have no finalizer, so that deleting one frees its sets with no operator. */
@ControllerConfiguration(
        name = "statefulsetpolicy",
        generationAwareEventProcessing = false,
        informer = @Informer(onUpdateFilter = EditFilter.class),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
// A policy may have hundreds of sets, and reads them all for news of any of them.
@io.javaoperatorsdk.operator.processing.event.rate.RateLimited(maxReconciliations = 6, within = 3)
@Singleton
public class PolicyReconciler extends ResourceReconciler<PolicyHandle>
        implements ConfigurableReconciler<PolicyHandle>, Reconciler<PolicyHandle> {

    PolicyReconciler(Facilities shared) {
        super(Kind.POLICY, shared);
    }

    @Override
    protected void deleted(ResourceID id) {
        shared.watches.tell(Watches.Topic.policiesIn(id.getNamespace().orElseThrow()));
    }

    @Override
    protected Watches.Topic subject(Resource resource) {
        return new Watches.Topic(Kind.POLICY, resource.namespace(), resource.name());
    }

    @Override
    protected Stream<Watches.Topic> topics(Resource resource) {
        String namespace = resource.namespace();
        return Stream.of(
                Watches.Topic.setsIn(namespace),
                Watches.Topic.policiesIn(namespace),
                Watches.Topic.workOn(new SetName(namespace, "")));
    }

    /** The other policies, and all work on the sets, depend on the spec and on which sets are listed. */
    @Override
    protected void reconciled(Resource read, Report report) {
        PolicyStatus before = ((StatefulSetPolicy) read).readStatus();
        Function<PolicyStatus, List<String>> names =
                status -> status.sets.stream().map(PolicyStatus.Entry::name).toList();
        if (before.observedGeneration != report.status.observedGeneration
                || !names.apply(before).equals(names.apply((PolicyStatus) report.status)))
            shared.watches.tell(Watches.Topic.policiesIn(read.namespace()));
    }

    @Override
    protected Reconciliation reconciliation(Resource resource, Equipment equipment) {
        ResourceID id = new ResourceID(resource.name(), resource.namespace());
        return new PolicyReconciliation(
                new StatefulSetPolicy(resource.json()),
                shared.settings.handled(),
                set -> triggers.follow(id, Watches.Topic.set(set)));
    }
}
