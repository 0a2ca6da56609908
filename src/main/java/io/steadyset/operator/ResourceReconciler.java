package io.steadyset.operator;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.steadyset.api.Status;
import io.steadyset.autoscaling.usage.WatchedClaims;
import io.steadyset.dependent.FinalizersDependent;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.OneOff;
import io.steadyset.model.Resource;
import io.steadyset.model.SetName;
import io.steadyset.model.Snapshot;
import io.steadyset.model.WatchedClaim;
import io.steadyset.operator.Watches.Topic;
import io.steadyset.operator.metrics.ResourceMetrics;
import io.steadyset.set.engine.Equipment;
import io.steadyset.set.engine.SetReport;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.step.Reconciliation;
import io.steadyset.step.Report;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Connects the SDK to one kind's {@link Reconciliation}: it decides whether a reconcile may run now, and reads the resource for it. */
public abstract class ResourceReconciler<P extends Handle> {
    private static final Logger LOG = Logger.getLogger(ResourceReconciler.class);

    protected final Facilities shared;
    protected final Triggers<P> triggers;
    private final Kind kind;
    private final Map<ResourceID, Memory> memories = new ConcurrentHashMap<>();
    private final SdkWorkflow<P> workflow = new SdkWorkflow<>();
    private Predicate<ResourceID> watched = resource -> false;

    protected ResourceReconciler(Kind kind, Facilities shared) {
        this.kind = kind;
        this.shared = shared;
        this.triggers = new Triggers<>(shared.watches, id -> {
            forget(id);
            deleted(id);
        });
    }

    protected abstract Reconciliation reconciliation(Resource resource, Equipment equipment);

    /** What only one reconcile may be at work on. Its events start a reconcile too. */
    protected Topic subject(Resource resource) {
        return Topic.set(resource instanceof OneOff oneOff ? oneOff.set() : SetName.of(resource));
    }

    /** Further objects whose events start a reconcile. */
    protected Stream<Topic> topics(Resource resource) {
        return resource instanceof OneOff ? Stream.of(Topic.policiesIn(resource.namespace())) : Stream.empty();
    }

    /** After each reconcile. The watches do not show what we write to a status, so others are told here. */
    protected void reconciled(Resource read, Report report) {
        if (read instanceof OneOff work
                && (read.terminating()
                        || !Json.tree(report.status.conditions)
                                .equals(read.status().path("conditions")))) {
            shared.watches.tell(Topic.workOn(work.set()));
            shared.watches.tell(Topic.workOn(new SetName(read.namespace(), "")));
        }
    }

    /** For a resource that has gone, or has left this instance. */
    protected void deleted(ResourceID id) {}

    public void updateConfigurationFrom(ControllerConfigurationOverrider<P> configuration) {
        shared.settings.namespaces().ifPresent(configuration::settingNamespaces);
        shared.settings.selector().ifPresent(configuration::withLabelSelector);
    }

    public List<EventSource<?, P>> prepareEventSources(EventSourceContext<P> context) {
        watched = resource -> context.getPrimaryCache().contains(resource);
        return List.of(triggers);
    }

    public UpdateControl<P> reconcile(P primary, Context<P> context) {
        UpdateControl<P> control = UpdateControl.noUpdate();
        return reconcileOnce(primary, context).map(control::rescheduleAfter).orElse(control);
    }

    public DeleteControl cleanup(P primary, Context<P> context) {
        DeleteControl control = DeleteControl.noFinalizerRemoval();
        return reconcileOnce(primary, context).map(control::rescheduleAfter).orElse(control);
    }

    /** Returns when to look again; empty if only an event needs that. */
    private Optional<Duration> reconcileOnce(P primary, Context<P> context) {
        ResourceID id = ResourceID.fromResource(primary);
        Memory memory =
                memories.computeIfAbsent(id, any -> new Memory(shared.caller, shared.clock, () -> triggers.wake(id)));
        shared.turns.noteRunning();
        boolean keepsSlot = false;
        try {
            if (!mayRun(id, primary, memory)) {
                keepsSlot = true;
                return Optional.of(shared.settings.longestTurn().multipliedBy(6));
            }
            Optional<Duration> next = awaitsController(memory)
                    ? Optional.of(OwnWrites.TRUSTED)
                    : read(primary, memory).flatMap(resource -> alone(id, resource, memory, context));
            keepsSlot = memory.recreating != null;
            return next;
        } catch (ApiError e) {
            keepsSlot = memory.recreating != null && e.outdated();
            if (e.code() == 403) shared.access.doubtPermissions();
            else if (e.code() != 0 && !e.outdated())
                LOG.warnf("%s/%s: %s", primary.getMetadata().getNamespace(), id.getName(), Names.printable(e.brief()));
            return Optional.of(memory.pacing.after(e));
        } finally {
            if (keepsSlot) shared.limit.advance();
            else shared.limit.leave(memory);
            if (!watched.test(id)) forget(id);
        }
    }

    /** An operation that is under way needs no slot of the {@link ConcurrencyLimit}, even if an earlier process began it. */
    private boolean mayRun(ResourceID id, P primary, Memory memory) {
        if (Boolean.TRUE.equals(memory.underWay) || shared.limit.take(memory, () -> triggers.wake(id))) return true;
        if (memory.underWay == null)
            memory.underWay = read(primary, memory)
                    .filter(resource -> resource.readStatus().underWay())
                    .isPresent();
        return memory.underWay;
    }

    private boolean awaitsController(Memory memory) {
        return memory.recreating != null
                && memory.pacing.waiting()
                && memory.ownWrites.awaitController(shared.watches, subject(memory.recreating), shared.clock.instant());
    }

    /** No edit bears on a recreate, so its reconciles need not read back what the last one wrote and the watch confirms. */
    private Optional<Resource> read(P primary, Memory memory) {
        ObjectMeta seen = primary.getMetadata();
        return Optional.ofNullable(memory.recreating)
                .filter(last -> memory.pacing.smooth() && last.resourceVersion().equals(seen.getResourceVersion()))
                .or(() -> shared.cluster
                        .get(kind, seen.getNamespace(), seen.getName())
                        .map(json -> Resource.of(kind, json)))
                .filter(resource -> resource.uid().equals(seen.getUid())
                        && (FinalizersDependent.isOn(resource) || !resource.terminating()));
    }

    private Optional<Duration> alone(ResourceID id, Resource resource, Memory memory, Context<P> context) {
        Topic subject = subject(resource);
        Stream.concat(Stream.of(subject), topics(resource)).forEach(topic -> triggers.follow(id, topic));
        memory.ownWrites.clear();
        ResourceMetrics metrics = shared.metrics.of(kind, resource.namespace(), resource.name());
        Reconciliation reconciliation = reconciliation(
                resource,
                new Equipment(
                        workflow.in(context), memory.set, shared.settings.resizeDeadline(), shared.slices::publish));
        if (!shared.busy.add(subject)) return Optional.of(Duration.ofMillis(100));
        memory.askedForTurn = false;
        memory.turn = begun -> shared.turns.take(memory, subject, begun, () -> triggers.wake(id));
        try {
            Optional<Duration> next =
                    new Attempt(resource, reconciliation, shared.cluster, shared.clock, metrics, memory).run();
            Report report = reconciliation.report();
            if (report.status.phase == Status.Phase.Stalled
                    || !(memory.askedForTurn || report.progress.hasActed() || report.status.committed()))
                shared.turns.leave(memory);
            reconciled(resource, report);
            return next;
        } finally {
            shared.busy.remove(subject);
            memory.outbox.send();
            Report report = reconciliation.report();
            if (report instanceof SetReport seen) noteSet(id, resource, seen, metrics);
            if (report.problems.stream().anyMatch(problem -> problem.cause().contains(ApiError.NO_ROLE)))
                shared.access.doubtPermissions();
        }
    }

    private void noteSet(ResourceID id, Resource resource, SetReport report, ResourceMetrics metrics) {
        // The status says which DNS names resolve, and that depends on any Service.
        if (report.published.active()) triggers.follow(id, Topic.servicesIn(resource.namespace()));
        Snapshot snapshot = report.snapshot;
        if (snapshot != null && snapshot.set() != null)
            shared.claims.watch(
                    new WatchedClaims.Watcher(kind, resource.namespace(), resource.name()),
                    report.outcome == null ? WatchedClaim.allOf(snapshot) : List.of());
        if (report.failures != null)
            metrics.zombies(report.failures.stream().filter(PodFailure::zombie).count());
    }

    private void forget(ResourceID id) {
        Optional.ofNullable(memories.remove(id)).ifPresent(memory -> {
            shared.limit.leave(memory);
            shared.turns.leave(memory);
        });
        triggers.forget(id);
        shared.claims.forget(new WatchedClaims.Watcher(kind, id.getNamespace().orElse(""), id.getName()));
        shared.metrics.forget(kind, id.getNamespace().orElse(""), id.getName());
    }
}
