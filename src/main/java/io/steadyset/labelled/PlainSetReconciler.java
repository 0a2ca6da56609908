package io.steadyset.labelled;

import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.autoscaling.usage.WatchedClaims;
import io.steadyset.kube.DirectStep;
import io.steadyset.kube.Events;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.WatchedClaim;
import io.steadyset.model.Write;
import io.steadyset.operator.Facilities;
import io.steadyset.operator.Triggers;
import io.steadyset.operator.Watches.Topic;
import io.steadyset.set.Observer;
import io.steadyset.set.disruption.ControllerHold;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.step.Step;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Connects the SDK to {@link OptedInSet}. */
public abstract class PlainSetReconciler {
    private static final Logger LOG = Logger.getLogger(PlainSetReconciler.class);

    private final Facilities shared;
    private final String selector;
    private final NamespaceKeeper namespaces;
    private final Observer observer;
    private final Triggers<StatefulSet> triggers;

    /** The refusal that each set was last warned of. */
    private final Map<ResourceID, String> warned = new ConcurrentHashMap<>();

    private final Map<ResourceID, SetDiagnosis> diagnoses = new ConcurrentHashMap<>();

    PlainSetReconciler(Facilities shared, NamespaceKeeper namespaces, String selector) {
        this.selector = selector;
        this.shared = shared;
        this.namespaces = namespaces;
        this.observer = new Observer(shared.cluster);
        this.triggers = new Triggers<>(shared.watches, this::forget);
    }

    public void updateConfigurationFrom(ControllerConfigurationOverrider<StatefulSet> configuration) {
        shared.settings.namespaces().ifPresent(configuration::settingNamespaces);
        configuration.withLabelSelector(selector + ",!" + Keys.OWNER
                + shared.settings.selector().map(selector -> "," + selector).orElse(""));
    }

    public List<EventSource<?, StatefulSet>> prepareEventSources(EventSourceContext<StatefulSet> context) {
        return List.of(triggers);
    }

    private void forget(ResourceID set) {
        triggers.forget(set);
        warned.remove(set);
        diagnoses.remove(set);
        shared.forgetSet(new SetName(set.getNamespace().orElse(""), set.getName()));
        shared.claims.forget(
                new WatchedClaims.Watcher(Kind.STATEFUL_SET, set.getNamespace().orElse(""), set.getName()));
    }

    public UpdateControl<StatefulSet> reconcile(StatefulSet cached, Context<StatefulSet> context) {
        String namespace = cached.getMetadata().getNamespace();
        String name = cached.getMetadata().getName();
        triggers.follow(ResourceID.fromResource(cached), new Topic(Kind.STATEFUL_SET, namespace, name));
        UpdateControl<StatefulSet> control = UpdateControl.noUpdate();
        try {
            return Optional.ofNullable(observer.set(new SetName(namespace, name)))
                    .filter(set -> !set.terminating() && set.optedIn())
                    .flatMap(this::followAndWarn)
                    .map(control::rescheduleAfter)
                    .orElse(control);

        } catch (ApiError e) {
            if (e.unauthorised()) LOG.warnf("%s/%s: %s", namespace, name, Names.printable(e.brief()));
            return control.rescheduleAfter(
                    e.refused() || e.noSuchPath() ? Duration.ofSeconds(5) : Duration.ofMillis(500));
        }
    }

    /** A StatefulSet has no condition of ours, so a refused write is told in an Event, once. */
    private Optional<Duration> followAndWarn(LiveSet set) {
        ResourceID id = new ResourceID(set.name(), set.namespace());
        try {
            Optional<Duration> next = follow(set);
            warned.remove(id);
            return next;
        } catch (ApiError e) {
            if (e.refusedOnItsMerits() && !e.namespaceTerminating()) warnOnce(id, set, e.problem("spec"));
            throw e;
        }
    }

    private void warnOnce(ResourceID id, LiveSet set, Problem problem) {
        if (!problem.message().equals(warned.put(id, problem.message())))
            events().toSet(set, true, problem.reason().name(), problem.message());
    }

    /** Returns when to look again if no event comes first. */
    private Optional<Duration> follow(LiveSet set) {
        ResourceID id = new ResourceID(set.name(), set.namespace());
        boolean marked = !set.annotation(Keys.POLICY).isEmpty();
        if (marked)
            Stream.of(Topic.policiesIn(set.namespace()), Topic.workOn(SetName.of(set)))
                    .forEach(topic -> triggers.follow(id, topic));
        Optional<Options> policy =
                observer.policy(set).map(found -> found.readSpec().options());
        if (marked && policy.isEmpty() && !set.midRecreate()) return Optional.of(leavePolicy(set));
        if (!set.midRecreate() && namespaces.remark(set)) return Optional.of(Duration.ZERO);
        SetSpec wanted = PendingChange.wanted(set);
        if (!wanted.podLabels().equals(set.setSpec().podLabels()))
            triggers.follow(id, Topic.servicesIn(set.namespace()));
        Step step = stepOn(set);
        Snapshot snapshot = set.midRecreate() ? observer.pods(set) : observer.podsAndClaims(set);
        if (!set.midRecreate()) {
            shared.claims.watch(
                    new WatchedClaims.Watcher(Kind.STATEFUL_SET, set.namespace(), set.name()),
                    WatchedClaim.allOf(snapshot));
            EarlyLabels.sync(step, set, snapshot, wanted);
            ControllerHold.POLICY.label(step, snapshot, policy.isPresent());
        }
        shared.slices.publish(set, snapshot.pods());
        SetDiagnosis diagnosis = diagnoses.computeIfAbsent(id, any -> new SetDiagnosis());
        List<PodFailure> failures =
                diagnosis.examine(set, snapshot, policy.orElse(Options.DEFAULT).health(), step);
        // Under a policy, a StatefulSetChange reports them.
        List<PodFailure> unreported = policy.isPresent() ? List.of() : failures;
        diagnosis.tell(
                unreported,
                problem -> events().toSet(set, true, problem.reason().name(), problem.message()));
        shared.showSet(SetName.of(set), unreported);
        Optional<Duration> next =
                new OptedInSet(set, snapshot, step, shared.settings.handled().keys()).ensureChanges(policy, failures);
        return SetDiagnosis.revisit(set, snapshot).or(() -> next);
    }

    /** The write also wakes the StatefulSet controller, so it waits until the API server has let go of the pods. */
    private Duration leavePolicy(LiveSet set) {
        Snapshot pods = observer.pods(set);
        if (pods.standingPods()
                .filter(pod -> !pod.finished())
                .limit(1)
                .anyMatch(pod -> ControllerHold.isHeld(shared.cluster, pod))) return Duration.ofSeconds(1);
        Step step = stepOn(set);
        ControllerHold.POLICY.label(step, pods, false);
        step.write(Write.annotation(Kind.STATEFUL_SET, set, Keys.POLICY, ""));
        return Duration.ZERO;
    }

    private Step stepOn(LiveSet set) {
        return new DirectStep(
                shared.cluster,
                shared.clock,
                (reason, message) -> events().toSet(set, reason.isWarning(), reason.name(), message));
    }

    private Events events() {
        return new Events(shared.cluster.api(), shared.clock);
    }
}
