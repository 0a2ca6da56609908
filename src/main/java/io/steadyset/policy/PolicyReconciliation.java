package io.steadyset.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.PolicyStatus;
import io.steadyset.api.Reason;
import io.steadyset.labelled.pending.NamespaceMarks;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.OneOff;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Resource;
import io.steadyset.model.RestartWindow;
import io.steadyset.model.Selector;
import io.steadyset.model.SetName;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.StatefulSetPolicy;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.Observer;
import io.steadyset.set.disruption.ControllerHold;
import io.steadyset.step.Cluster;
import io.steadyset.step.Lock;
import io.steadyset.step.Progress;
import io.steadyset.step.Reconciliation;
import io.steadyset.step.Report;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One reconcile of a StatefulSetPolicy. It is ready once it is in force, whatever its sets do.
 *
 * <ol>
 *   <li>List the sets in the status. From then on the API server holds their controller; see {@link ControllerHold}.
 *   <li>Mark each set, which opts it in. The set's own reconcile takes the mark off again, also after the policy has gone.
 *   <li>See by a dry run that each set is held.
 * </ol>
 */
public final class PolicyReconciliation implements Reconciliation {
    /** The API server may take half a minute to find a CRD that is new. */
    private static final Duration HOLD_AWAITED = Duration.ofSeconds(45);

    /** Of those that are at work on one set, the greatest has most to say of it. The others mostly wait for that one. */
    private static final Comparator<OneOff> MOST_TELLING = Comparator.comparing((OneOff each) -> each.isTrue("Stalled"))
            .thenComparing(each -> each.hasReason("Ready", Activity.AwaitingApproval))
            .thenComparing(each -> each instanceof StatefulSetChange change
                    && change.followsPolicy()
                    && !change.hasReason("Ready", Activity.Queued))
            .thenComparing(each -> each.started() && each.inLine())
            .thenComparing(Stored::created)
            .thenComparing(Stored::name);

    private final StatefulSetPolicy policy;
    private final PolicyStatus status;
    private final Report report;
    private final Selector handled;
    private final Consumer<SetName> follow;

    /**
     * @param handled selects the sets of this instance of the operator. No other may be held, since nobody would stop its pods
     * @param follow has each event of a set start a reconcile
     */
    public PolicyReconciliation(StatefulSetPolicy policy, Selector handled, Consumer<SetName> follow) {
        this.policy = policy;
        this.status = policy.readStatus();
        this.report = new Report(status);
        this.handled = handled;
        this.follow = follow;
    }

    @Override
    public Report report() {
        return report;
    }

    @Override
    public Progress run(Step step) {
        Cluster cluster = step.cluster();
        List<StatefulSetPolicy> all = new Observer(cluster).policies(policy.namespace());
        List<LiveSet> sets = cluster.list(Kind.STATEFUL_SET, policy.namespace(), handled.query()).stream()
                .map(LiveSet::new)
                .toList();
        RestartWindow.problem(policy.readSpec().restarts(), step.now()).ifPresent(step::report);
        List<LiveSet> own = new ArrayList<>();
        Set<String> listed = new TreeSet<>();
        for (LiveSet set : sets) {
            StatefulSetPolicy winner = StatefulSetPolicy.of(set, all).orElse(null);
            if (winner == null) {
                if (set.hasSteadySet() && set.annotation(Keys.POLICY).equals(policy.name())) {
                    ControllerHold.POLICY.label(step, new Observer(cluster).pods(set), false);
                    step.write(Write.metadata(Kind.STATEFUL_SET, set, NamespaceMarks.removal(set)));
                }
            } else if (winner.uid().equals(policy.uid())) {
                own.add(set);
                listed.add(set.name());
            } else {
                yieldTo(winner, set, listed, step);
            }
        }
        listed.addAll(absent(sets, cluster));
        list(listed, step);
        own.forEach(set -> mark(set, step));
        report.summary = own.isEmpty()
                ? "No StatefulSet is selected"
                : "In force for " + Names.few(own.stream().map(LiveSet::name).toList());
        return verify(own, step);
    }

    /** The set stays listed here until the other policy lists it, so that it is held throughout. */
    private void yieldTo(StatefulSetPolicy winner, LiveSet set, Set<String> listed, Step step) {
        if (status.entry(set.name()).isPresent()
                && winner.readStatus().entry(set.name()).isEmpty()) listed.add(set.name());
        if (policy.selects(set) && policy.isDefault() == winner.isDefault())
            step.report(PolicyFit.overlap(winner, set));
    }

    /** A set that is recreated around its pods must be held from its first moment. */
    private List<String> absent(List<LiveSet> sets, Cluster cluster) {
        Set<String> present = sets.stream().map(LiveSet::name).collect(Collectors.toSet());
        List<String> absent = status.sets.stream()
                .map(PolicyStatus.Entry::name)
                .filter(name -> !present.contains(name)
                        && !podsOf(name, cluster).isEmpty()
                        && cluster.get(Kind.STATEFUL_SET, policy.namespace(), name)
                                .filter(back -> !handled.matches(new LiveSet(back).labels()))
                                .isEmpty())
                .toList();
        absent.forEach(name -> follow.accept(new SetName(policy.namespace(), name)));
        return absent;
    }

    private List<String> podsOf(String set, Cluster cluster) {
        return cluster.namesSeen(Kind.POD, policy.namespace(), set + "-").stream()
                .filter(pod -> Ordinals.stem(pod).equals(set))
                .toList();
    }

    /** A set whose work has changed is checked again, so that a hold which someone has removed does not go unnoticed. */
    private void list(Set<String> names, Step step) {
        Map<String, OneOff> work = names.isEmpty()
                ? Map.of()
                : Stream.of(Kind.CHANGE, Kind.MIGRATION)
                        .flatMap(kind -> step.cluster().list(kind, policy.namespace(), "").stream()
                                .map(json -> (OneOff) Resource.of(kind, json)))
                        .filter(each -> !each.finished()
                                && !each.terminating()
                                && each.anyCondition("Ready").isObject())
                        .collect(Collectors.toMap(OneOff::setName, each -> each, BinaryOperator.maxBy(MOST_TELLING)));
        boolean grows = names.stream().anyMatch(name -> status.entry(name).isEmpty());
        status.sets = names.stream()
                .map(name -> {
                    OneOff busy = work.get(name);
                    String title = busy == null ? null : busy.kind().title() + "/" + busy.name();
                    Boolean held = status.entry(name)
                            .filter(before -> title == null || title.equals(before.work()))
                            .map(PolicyStatus.Entry::held)
                            .orElse(null);
                    return busy == null
                            ? new PolicyStatus.Entry(name, held, null, Activity.Settled.name(), null)
                            : new PolicyStatus.Entry(
                                    name,
                                    held,
                                    title,
                                    busy.anyCondition("Ready").path("reason").asText(),
                                    Names.shortened(
                                            busy.anyCondition("Ready")
                                                    .path("message")
                                                    .asText(),
                                            300));
                })
                .toList();
        status.setCount = names.size();
        if (grows) step.store(Progress.acted(Activity.Applying, "holding the StatefulSet controller"));
    }

    private void mark(LiveSet set, Step step) {
        ObjectNode metadata = Json.object();
        if (!set.annotation(Keys.POLICY).equals(policy.name()))
            metadata.putObject("annotations").put(Keys.POLICY, policy.name());
        if (!set.optedIn()) metadata.putObject("labels").put(Keys.ENABLED_BY_NAMESPACE, "true");
        if (metadata.isEmpty()) return;
        follow.accept(SetName.of(set));
        if (set.terminating() || set.midRecreate()) return;
        Write mark =
                Write.patchIfUnchanged(Kind.STATEFUL_SET, set, Json.object().set("metadata", metadata));
        try {
            // An admission webhook that is newer than the set may change its template at any write.
            if (step.cluster().dryRun(mark).path("spec").equals(set.spec())) step.write(mark);
            else
                step.report(Problem.of(
                        Reason.RequestRefused,
                        "selector",
                        "an admission webhook would change the pods of StatefulSet " + set.name()
                                + " at any write, so the set is not marked",
                        "Apply or annotate the set once, when its pods may restart."));
        } catch (ApiError e) {
            step.stall(e, "selector", Lock.NOTHING);
        }
    }

    /** Under OnDelete, the controller stops a pod only for a scale-down. */
    private Progress verify(List<LiveSet> own, Step step) {
        Set<String> names = own.stream()
                .filter(set -> !set.setSpec().onDelete()
                        || policy.readSpec().drain() != null
                        || policy.readSpec().restarts().handOver() != null)
                .map(LiveSet::name)
                .collect(Collectors.toSet());
        status.sets = status.sets.stream()
                .map(entry -> Boolean.TRUE.equals(entry.held()) || !names.contains(entry.name())
                        ? entry
                        : new PolicyStatus.Entry(
                                entry.name(),
                                isHeld(entry.name(), step.cluster()).orElse(null),
                                entry.work(),
                                entry.reason(),
                                entry.message()))
                .toList();
        List<String> unheld = status.sets.stream()
                .filter(entry -> Boolean.FALSE.equals(entry.held()) && names.contains(entry.name()))
                .map(PolicyStatus.Entry::name)
                .toList();
        if (unheld.isEmpty()) {
            status.unheldSince = null;
            return Progress.SETTLED;
        }
        if (status.unheldSince == null) status.unheldSince = step.now().toString();
        if (step.now().isBefore(Instant.parse(status.unheldSince).plus(HOLD_AWAITED)))
            return new Progress(
                    Activity.Applying,
                    "waiting for the API server to hold the pods of " + Names.few(unheld),
                    Duration.ofMillis(500));
        step.report(
                Problem.of(
                        Reason.HoldUnavailable,
                        "spec",
                        "nothing holds the StatefulSet controller, so it replaces the pods of " + Names.few(unheld)
                                + " with no hook, window, drain or approval",
                        "That takes Kubernetes 1.30 or later, and the operator's role for ValidatingAdmissionPolicies. Without them, use updateStrategy: OnDelete and restarts.underOnDelete."));
        return Progress.SETTLED;
    }

    /** Empty while the set has no pod that the hold is for. */
    private Optional<Boolean> isHeld(String set, Cluster cluster) {
        Optional<Boolean> held = podsOf(set, cluster).stream()
                .flatMap(name -> cluster.get(Kind.POD, policy.namespace(), name).stream())
                .map(Pod::new)
                .filter(pod -> !pod.terminating() && !pod.finished() && pod.controlled())
                .findFirst()
                .map(pod -> ControllerHold.isHeld(cluster, pod) || ControllerHold.MIGRATION.holds(cluster, pod));
        if (held.isEmpty()) follow.accept(new SetName(policy.namespace(), set));
        return held;
    }
}
