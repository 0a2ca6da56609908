package io.steadyset.controller;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.SteadySet;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.ApiError;
import io.steadyset.cluster.Kind;
import io.steadyset.cluster.Observer;
import io.steadyset.cluster.Refusal;
import io.steadyset.metrics.OperatorMetrics;
import io.steadyset.metrics.ResourceMetrics;
import io.steadyset.plan.Ailment;
import io.steadyset.plan.Problem;
import io.steadyset.plan.ServicePlanner;
import io.steadyset.plan.Snapshot;
import io.steadyset.plan.Stored;
import io.steadyset.retention.DrainCaller;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/** Runs a {@link Pass} for each event, and decides when the next one is due. */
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
            @Dependent(name = ClaimsDependent.NAME, type = ClaimsDependent.class),
            @Dependent(
                    name = StatefulSetDependent.NAME,
                    type = StatefulSetDependent.class,
                    dependsOn = {ServicesDependent.NAME, ClaimsDependent.NAME})
        })
public class SteadySetReconciler
        implements ConfigurableReconciler<SteadySet>, Reconciler<SteadySet>, Cleaner<SteadySet> {
    private static final Logger LOG = Logger.getLogger(SteadySetReconciler.class);
    /** A server error may pass by itself, so it stalls a resource only when it repeats. */
    private static final int FAILURES_TOLERATED = 3;

    private static final int STEPS_IN_A_ROW = 40;
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(20);

    private final Map<ResourceID, Memory> memories = new ConcurrentHashMap<>();
    private final Api api;
    private final Settings settings;
    private final OperatorMetrics metrics;
    private final ClusterAccess access;
    private final DrainCaller caller;
    private final Watches watches;
    private final Clock clock = Clock.systemUTC();
    private Predicate<ResourceID> watched = resource -> false;

    SteadySetReconciler(
            KubernetesClient client,
            Settings settings,
            OperatorMetrics metrics,
            @Readiness ClusterAccess access,
            DrainCaller caller) {
        this.caller = caller;
        this.access = access;
        this.api = new Api(client);
        this.settings = settings;
        this.metrics = metrics;
        this.watches = new Watches(client, settings.watched(), resource -> watched.test(resource), this::forget);
    }

    @Override
    public void updateConfigurationFrom(ControllerConfigurationOverrider<SteadySet> configuration) {
        settings.namespaces().ifPresent(configuration::settingNamespaces);
        settings.selector().ifPresent(configuration::withLabelSelector);
    }

    @Override
    public List<EventSource<?, SteadySet>> prepareEventSources(EventSourceContext<SteadySet> context) {
        watched = resource -> context.getPrimaryCache().contains(resource);
        return List.of(watches);
    }

    @Override
    public UpdateControl<SteadySet> reconcile(SteadySet primary, Context<SteadySet> context) {
        UpdateControl<SteadySet> control = UpdateControl.noUpdate();
        return pass(primary, context).map(control::rescheduleAfter).orElse(control);
    }

    @Override
    public DeleteControl cleanup(SteadySet primary, Context<SteadySet> context) {
        return pass(primary, context)
                .map(delay -> DeleteControl.noFinalizerRemoval().rescheduleAfter(delay))
                .orElseGet(DeleteControl::defaultDelete);
    }

    /** Returns when to look again; empty if there is nothing left to do. */
    private Optional<Duration> pass(SteadySet primary, Context<SteadySet> context) {
        ResourceID id = ResourceID.fromResource(primary);
        Memory memory = memories.computeIfAbsent(id, any -> new Memory(caller));
        try {
            Optional<Duration> next = api.get(
                            Kind.STEADY_SET, primary.getMetadata().getNamespace(), id.getName())
                    .map(Stored.Any::new)
                    .filter(resource ->
                            resource.uid().equals(primary.getMetadata().getUid()))
                    .flatMap(resource -> pass(id, resource, memory, context));
            memory.conflicts = 0;
            return next;
        } catch (ApiError e) {
            if (e.outdated()) return Optional.of(backOff(Duration.ofMillis(5), memory.conflicts++));
            if (e.code() == 403) access.doubtPermissions();
            else if (e.code() != 0)
                LOG.warnf(
                        "%s/%s: %s",
                        primary.getMetadata().getNamespace(),
                        id.getName(),
                        Report.printable(String.valueOf(e.getMessage())));
            return Optional.of(backOff(Duration.ofMillis(500), memory.failures++));
        } finally {
            if (!watched.test(id)) forget(id);
        }
    }

    private Optional<Duration> pass(ResourceID id, Stored resource, Memory memory, Context<SteadySet> context) {
        ResourceMetrics numbers = metrics.of(resource.namespace(), resource.name());
        StatusJournal journal = new StatusJournal(api, clock, numbers, resource);
        Report report = journal.report;
        Observer observer = new Observer(api, watches);
        try {
            report.step = new Pass(observer, journal, memory, settings, work -> work.runIn(context)).run();
        } catch (Refusal refusal) {
            report.end(refusal.problem());
        } catch (ApiError e) {
            if (e.outdated() || (!e.refused() && memory.failures < FAILURES_TOLERATED)) throw e;
            report.end(e.problem("spec"));
        } catch (RuntimeException fault) {
            LOG.errorf(fault, "%s/%s", resource.namespace(), resource.name());
            report.end(Problem.of(
                    Reason.InternalError,
                    "spec",
                    "the operator failed with " + fault.getClass().getSimpleName(),
                    "Report it with the operator's log; it keeps trying."));
        }
        Snapshot snapshot = report.snapshot;
        if (snapshot != null) {
            watches.followServices(
                    id,
                    Stream.concat(
                                    ServicePlanner.names(resource).stream(),
                                    snapshot.services().stream().map(Stored::name))
                            .collect(Collectors.toSet()));
            if (snapshot.set() != null)
                numbers.volumes(snapshot.claimsOf(snapshot.set().setSpec()));
        }
        if (report.ailments != null)
            numbers.zombies(report.ailments.stream().filter(Ailment::zombie).count());
        journal.commit();

        // Classes, quotas and policies are not watched, so a stalled resource looks again, ever less often.
        if (report.problems.stream().anyMatch(problem -> problem.message().contains("forbidden: User")))
            access.doubtPermissions();
        memory.failures = report.problems.isEmpty() ? 0 : memory.failures + 1;
        memory.steps = report.step.hasActed() ? memory.steps + 1 : 0;
        // No plan has that many steps in a row, so something is undoing them.
        if (memory.steps > STEPS_IN_A_ROW)
            return Optional.of(backOff(Duration.ofMillis(100), memory.steps - STEPS_IN_A_ROW));
        Duration retry = report.problems.isEmpty() ? null : backOff(Duration.ofMillis(250), memory.failures);
        return Stream.concat(Stream.ofNullable(retry), report.revisit().stream())
                .min(Comparator.naturalOrder());
    }

    private static Duration backOff(Duration first, int attempts) {
        return Collections.min(List.of(first.multipliedBy(1L << Math.min(attempts, 20)), LONGEST_PAUSE));
    }

    private void forget(ResourceID id) {
        memories.remove(id);
        watches.forget(id);
        metrics.forget(id.getNamespace().orElse(""), id.getName());
    }
}
