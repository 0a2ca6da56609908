package io.steadyset.set.health;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.HealthOptions;
import io.steadyset.api.HealthStatus;
import io.steadyset.api.HealthStatus.LogMatch;
import io.steadyset.api.Reason;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Says why one unready pod is failing, if it is. Every message stays the same while its cause does. */
record Diagnosis(Pod pod, HealthOptions options, HealthStatus memory, Instant now) {

    private static final Set<String> START_ERRORS =
            Set.of("CreateContainerConfigError", "CreateContainerError", "RunContainerError");
    private static final Duration MOMENT = Duration.ofSeconds(30);
    private static final String WAY_OUT = " Once the spec is fixed or reverted, the pod is replaced.";

    Optional<Problem> problem() {
        return pod.containerStatuses()
                .flatMap(container -> cannotRun(container).stream())
                .findFirst()
                .or(this::logged)
                .or(this::unschedulable)
                .or(this::overdue);
    }

    private Optional<Problem> cannotRun(JsonNode container) {
        String waiting = container.at("/state/waiting/reason").asText();
        String which = "container " + container.path("name").asText() + " of pod " + pod.name();
        if (Pod.IMAGE_ERRORS.contains(waiting))
            return found(Reason.ImageError, "template", which + " cannot get its image", describe());
        if (START_ERRORS.contains(waiting))
            return found(Reason.PodsNotStarting, "template", which + " cannot be started", describe());
        return crashLoops(container)
                ? found(
                        Reason.CrashLoop,
                        "template",
                        which + " keeps exiting",
                        logs(container.path("name").asText()) + " --previous")
                : Optional.empty();
    }

    /** A crash loop passes through three states, and must read the same in each. */
    private boolean crashLoops(JsonNode container) {
        int restarts = container.path("restartCount").asInt();
        if (container.at("/state/waiting/reason").asText().equals("CrashLoopBackOff")) return true;
        if (container.path("ready").asBoolean()
                || restarts < 2
                || !container.at("/lastState").has("terminated")) return false;
        boolean lastRunWasShort = time(container.at("/lastState/terminated/startedAt"))
                .plus(Duration.ofMinutes(10))
                .isAfter(time(container.at("/lastState/terminated/finishedAt")));
        return lastRunWasShort
                && (container.at("/state").has("terminated")
                        || time(container.at("/state/running/startedAt"))
                                .plus(MOMENT)
                                .isAfter(now));
    }

    private Optional<Problem> logged() {
        LogMatch match = memory.logMatches.get(pod.name());
        return match == null
                ? Optional.empty()
                : found(
                        Reason.ZombiePods,
                        "health.failureLogLines",
                        "pod " + pod.name() + " runs unready, and the log of container " + match.container()
                                + " holds \"" + match.line() + "\"",
                        logs(match.container()));
    }

    private Optional<Problem> unschedulable() {
        JsonNode scheduled = pod.anyCondition("PodScheduled");
        if (!scheduled.path("reason").asText().equals("Unschedulable")) return Optional.empty();
        // Every new pod waits like this while its claims are provisioned.
        Duration patience = scheduled.path("message").asText().contains("unbound")
                ? options.patience()
                : Collections.min(List.of(MOMENT, options.patience()));
        return past(pod.created(), patience)
                ? found(Reason.Unschedulable, "template", "no node can take pod " + pod.name(), describe())
                : Optional.empty();
    }

    private Optional<Problem> overdue() {
        String tooLong = " for more than " + options.unreadyTimeout();
        if (!pod.running()) {
            return past(pod.created(), options.patience())
                    ? found(
                            Reason.PodsNotStarting,
                            "health.unreadyTimeout",
                            "pod " + pod.name() + " has not started" + tooLong,
                            describe())
                    : Optional.empty();
        }
        List<JsonNode> running = pod.containerStatuses()
                .filter(container -> container.path("state").has("running"))
                .toList();
        // With every container ready, a readiness gate is shut.
        JsonNode container = running.stream()
                .filter(each -> !each.path("ready").asBoolean())
                .findFirst()
                .or(() -> running.stream().findFirst())
                .orElse(null);
        if (container == null) return Optional.empty();
        Instant since = Collections.max(List.of(
                time(pod.anyCondition("Ready").path("lastTransitionTime")),
                time(container.at("/state/running/startedAt"))));
        if (!past(since, options.patience())) return Optional.empty();
        if (!container.path("started").asBoolean(true)) {
            memory.lateStarts.put(pod.instance(), "");
            return Optional.empty();
        }
        String started = memory.lateStarts.computeIfPresent(
                pod.instance(), (instance, at) -> at.isEmpty() ? now.toString() : at);
        if (started != null && !past(Instant.parse(started), options.patience())) return Optional.empty();
        String name = container.path("name").asText();
        return found(
                Reason.ZombiePods,
                "health.unreadyTimeout",
                "pod " + pod.name() + " runs, but container " + name + " has been unready" + tooLong,
                logs(name));
    }

    private boolean past(Instant since, Duration patience) {
        return now.isAfter(since.plus(patience));
    }

    private static Instant time(JsonNode timestamp) {
        return timestamp.isTextual() ? Instant.parse(timestamp.asText()) : Instant.EPOCH;
    }

    private String logs(String container) {
        return "kubectl logs -n " + pod.namespace() + " " + pod.name() + " -c " + container;
    }

    private String describe() {
        return "kubectl describe pod -n " + pod.namespace() + " " + pod.name();
    }

    private static Optional<Problem> found(Reason reason, String field, String cause, String command) {
        return Optional.of(Problem.of(reason, field, cause, "See: " + command + " ." + WAY_OUT));
    }
}
