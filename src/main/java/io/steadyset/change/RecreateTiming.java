package io.steadyset.change;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Activity;
import io.steadyset.api.ChangeStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.Settling;
import io.steadyset.set.endpoints.Publisher;
import io.steadyset.step.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * When a labelled set may be recreated. Helm 3's {@code --wait} fails if it polls while the StatefulSet is absent, so a
 * rollout that is progressing ends first, and a quiet period follows. A pod that merely stays unready delays nothing.
 */
record RecreateTiming(LiveSet set, Snapshot snapshot, SetSpec wanted, Instant asked, Instant now) {
    /** A rollout in which no pod has started, stopped or become ready for this long is not progressing. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Time for Helm to get from its last patch to the first poll of its wait. */
    private static final Duration FIRST_POLL = Duration.ofSeconds(3);

    private static final Set<String> FAILING = Set.of(
            "CrashLoopBackOff",
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "CreateContainerConfigError");

    /** Empty if the recreate may begin. Notes in the status since when the set has been quiet. */
    Optional<Progress> await(ChangeStatus status, Duration usualPeriod, Publisher.Result published) {
        if (isProgressing()) {
            status.quiet = null;
            return Optional.of(Progress.waiting(
                    Activity.WaitingForRollout, "the StatefulSet is recreated once its rollout is over"));
        }
        Duration quietPeriod = quietPeriod(usualPeriod, published);
        ChangeStatus.Quiet before = status.quiet;
        ChangeStatus.Quiet quiet = before != null && before.generation() == set.generation()
                ? before
                : new ChangeStatus.Quiet(set.generation(), now.toString());
        status.quiet = quiet;
        return now.isAfter(Instant.parse(quiet.since()).plus(quietPeriod))
                ? Optional.empty()
                : Optional.of(new Progress(
                        Activity.QuietPeriod,
                        "the StatefulSet is recreated after a quiet period",
                        Duration.ofMillis(quietPeriod.isZero() ? 200 : 1000)));
    }

    /**
     * The period is shorter if a Service already selects labels that the pods can only get with the new selector. Our
     * EndpointSlices serve that Service meanwhile, if they can be written. Nothing can do so for a NetworkPolicy.
     */
    private Duration quietPeriod(Duration usual, Publisher.Result published) {
        if (!published.awaitsLabels() || set.setSpec().selector().equals(wanted.selector())) return usual;
        return published.refusal() == null ? Collections.min(List.of(usual, FIRST_POLL)) : Duration.ZERO;
    }

    private boolean isProgressing() {
        SetSpec spec = set.setSpec();
        if (!set.observed()) return true;
        // Parallel is the cure for pods that wait for those that OrderedReady has not created.
        if (Settling.of(set, snapshot).settled()
                || (spec.ordered() && !wanted.ordered() && snapshot.pods().size() < spec.replicas())) return false;
        if (snapshot.pods().stream().anyMatch(pod -> pod.terminating() && !pod.failsToStop(now))) return true;
        if (snapshot.pods().stream().anyMatch(RecreateTiming::isFailing)) return false;
        boolean rolling = !Settling.rolledOut(set, snapshot) || (set.midRollout() && spec.rolls(spec.firstOrdinal()));
        // Between a pod and its successor no pod shows any activity.
        if (rolling
                && snapshot.pods().size() < spec.replicas()
                && now.isBefore(asked.plus(PATIENCE))
                && snapshot.pods().stream().allMatch(Pod::ready)) return true;
        return snapshot.pods().stream()
                .filter(pod -> rolling || !pod.created().isBefore(asked.minusSeconds(1)))
                .anyMatch(pod -> isInStartupProbe(pod)
                        || lastActive(pod).plus(PATIENCE).plus(spec.minReady()).isAfter(now));
    }

    private static boolean isFailing(Pod pod) {
        return !pod.ready()
                && pod.containerStatuses()
                        .anyMatch(container -> FAILING.contains(
                                        container.at("/state/waiting/reason").asText())
                                || (!container.path("ready").asBoolean()
                                        && container.path("restartCount").asInt() > 1));
    }

    /** The probe's own threshold limits that. */
    private static boolean isInStartupProbe(Pod pod) {
        return pod.running()
                && pod.restartCount() == 0
                && pod.containerStatuses()
                        .anyMatch(container -> container.path("state").has("running")
                                && !container.path("started").asBoolean(true));
    }

    private static Instant lastActive(Pod pod) {
        JsonNode ready = pod.condition("Ready").path("lastTransitionTime");
        return ready.isTextual() ? Instant.parse(ready.asText()) : pod.created();
    }
}
