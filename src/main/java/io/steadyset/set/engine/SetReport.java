package io.steadyset.set.engine;

import io.steadyset.api.Activity;
import io.steadyset.api.SetStatus;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Ownership;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.endpoints.DnsNames;
import io.steadyset.set.endpoints.Publisher;
import io.steadyset.set.health.PodHealth;
import io.steadyset.set.plan.ClaimPlan;
import io.steadyset.set.plan.OutdatedClaims;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.step.Report;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds to a {@link Report} what the engine has seen of the set: the counts, and the conditions about pods and claims. */
public class SetReport extends Report {
    private final SetStatus setStatus;

    @Nullable
    LiveSet set;

    /** Null if the reconcile has not read the pods and claims. The counts then stay as they are. */
    public @Nullable Snapshot snapshot;

    /** Null if the reconcile has made no plan. The conditions about claims then stay as they are. */
    public @Nullable List<ClaimPlan> claims;

    /** Null if the reconcile has not examined the pods. */
    public @Nullable List<PodFailure> failures;

    /** Whether the plan has yet to give the set another serviceName. What holds for the present one is then not worth saying. */
    boolean renames;

    public Publisher.Result published = Publisher.Result.NOTHING;

    public SetReport(SetStatus status) {
        super(status);
        this.setStatus = status;
    }

    @Override
    public @Nullable LiveSet set() {
        return set;
    }

    @Override
    public boolean unpublished() {
        return published.refusal() != null;
    }

    /** What is wrong with the spec comes before what is wrong with the pods. */
    @Override
    protected List<Problem> allProblems() {
        return Stream.concat(
                        problems.stream(),
                        Stream.ofNullable(failures).flatMap(List::stream).map(PodFailure::problem))
                .toList();
    }

    @Override
    public Stream<Duration> revisits() {
        boolean unhealthy = failures != null
                && (!failures.isEmpty()
                        || (snapshot != null
                                && set != null
                                && snapshot.pods().stream().filter(Pod::ready).count()
                                        < set.setSpec().replicas()));
        return Stream.concat(
                super.revisits(),
                Stream.of(unpublished() ? LATER : null, unhealthy ? PodHealth.INTERVAL : null)
                        .flatMap(Stream::ofNullable));
    }

    @Override
    protected void describe(Conditions conditions) {
        LiveSet live = snapshot == null ? null : snapshot.set();
        boolean owned = setStatus instanceof SteadySetStatus owner && owner.origin != null;
        if (snapshot != null
                && live != null
                && (owned || Ownership.otherOwner(live).isEmpty())) {
            count(live, snapshot);
            // While a resource is queued, another resource may have overridden the set's update strategy.
            if (!renames
                    && setStatus.recreation == null
                    && setStatus.rollout == null
                    && progress.reason() != Activity.Queued) restartPending(conditions, live, snapshot);
        }
        if (claims == null) return;
        claimsOversized(conditions, claims);
        OutdatedClaims.among(claims)
                .ifPresentOrElse(
                        found -> conditions.set("ClaimsOutdated", true, found.reason(), found.message()),
                        () -> conditions.set("ClaimsOutdated", false, "NoneOutdated", ""));
    }

    /** From the pods, since a set that was just recreated has no counts yet. */
    private void count(LiveSet live, Snapshot seen) {
        setStatus.replicas = seen.pods().size();
        setStatus.readyReplicas = (int) seen.pods().stream().filter(Pod::ready).count();
        if (live.observed())
            setStatus.updatedReplicas = (int) seen.standingPods()
                    .filter(pod -> pod.revision().equals(live.updateRevision()))
                    .count();
        setStatus.selector = live.setSpec().selector().query();
    }

    private void restartPending(Conditions conditions, LiveSet live, Snapshot seen) {
        SetSpec spec = live.setSpec();
        List<Pod> renamed = seen.standingPods()
                .filter(pod -> !pod.subdomain().equals(spec.serviceName()))
                .toList();
        List<String> kept = seen.standingPods()
                .filter(pod -> live.observed()
                        && spec.hasOrdinal(pod.ordinal())
                        && !spec.rolls(pod.ordinal())
                        && !pod.revision().equals(live.updateRevision()))
                .map(Pod::name)
                .toList();
        if (!renamed.isEmpty()) {
            // This reconcile has not read the Services, so what the condition last said of them stands.
            if (!published.active() && !spec.serviceName().isEmpty()) return;
            conditions.set(
                    "RestartPending",
                    true,
                    "ServiceNameChanged",
                    "serviceName: " + DnsNames.of(renamed, spec.serviceName(), published));
        } else if (!kept.isEmpty()) {
            conditions.set(
                    "RestartPending",
                    true,
                    "HeldByUpdateStrategy",
                    "template: updateStrategy keeps " + Names.few(kept) + " on an earlier revision.");
        } else {
            conditions.set("RestartPending", false, "PodsCurrent", "");
        }
    }

    private static void claimsOversized(Conditions conditions, List<ClaimPlan> claims) {
        List<ClaimPlan> oversized = claims.stream().filter(ClaimPlan::oversized).toList();
        if (oversized.isEmpty()) {
            conditions.set("ClaimsOversized", false, "NoneOversized", "");
            return;
        }
        conditions.set(
                "ClaimsOversized",
                true,
                "ClaimsCannotShrink",
                oversized.get(0).template().field() + ": "
                        + Names.few(oversized.stream()
                                .map(plan -> plan.claim().name() + " keeps "
                                        + plan.claim().capacity())
                                .toList())
                        + ", since no claim can shrink. Later claims get "
                        + oversized.get(0).size() + "; to shrink these, use kubectl steadyset migrate.");
    }
}
