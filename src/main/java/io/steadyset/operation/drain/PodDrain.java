package io.steadyset.operation.drain;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.DrainOptions;
import io.steadyset.api.DrainStatus;
import io.steadyset.api.DrainStatus.Phase;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Target;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Reply;
import io.steadyset.operation.Result;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of the one {@link Drain} that is under way. */
record PodDrain(View view, LiveSet set, DrainStatus drain) {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration CANCEL_PATIENCE = Duration.ofMinutes(1);

    Step proceed(DrainOptions options) {
        boolean neverRan = claims().stream().noneMatch(Claim::bound)
                && view.snapshot()
                        .pod(drain.pod())
                        .filter(pod -> pod.status().has("startTime"))
                        .isEmpty();
        if (neverRan)
            return Step.begin()
                    .write(DrainMark.where(claims(), ""))
                    .then(stop())
                    .then(end(Result.SUCCESS));

        Step kept = retryRefused().write(DrainMark.where(claims(), DrainMark.KEEP));
        if (!skipped()) return kept.then(call(options));
        return kept.then(stop())
                .warn(
                        "DrainSkipped",
                        drain.pod() + " is stopped undrained, as " + Keys.SKIP_DRAIN + " asks; its claims are kept")
                .then(end(Result.FAILURE));
    }

    /** Dry-runs the last writes again while one is refused, so that Stalled does not flap between a check's answers. */
    private Step retryRefused() {
        if (view.status()
                .condition("Stalled")
                .filter(stalled -> stalled.reason().equals(Reason.RequestRefused.name()))
                .isEmpty()) return Step.IDLE;
        return Step.begin()
                .dryRun(callable().map(this::drainedMarks).orElse(List.of()))
                .dryRun(without(drain.pod(), set));
    }

    private Step call(DrainOptions options) {
        Pod pod = callable().orElse(null);
        if (pod == null) return undrained(options, "the pod is not running");
        if (!pod.instance().equals(drain.instance()))
            return record(new DrainStatus(
                    Phase.Starting, drain.pod(), pod.instance(), drain.startedAt(), drain.message(), cancelCall()));
        boolean starting = drain.phase() == Phase.Starting;
        if (starting && !options.call("start").isObject()) return record(drain.in(Phase.Draining, drain.message()));
        return Step.begin()
                .call(pod, options.call(starting ? "start" : "check"), starting ? "POST" : "GET")
                .onAnswers(answers -> answers.reply()
                        .map(reply -> starting ? started(options, reply) : checked(options, pod, reply))
                        .orElseGet(() -> undrained(options, drain.message())));
    }

    private Step started(DrainOptions options, Reply reply) {
        return reply.success()
                ? record(drain.in(Phase.Draining, "started"))
                : undrained(options, "start: " + reply.outcome());
    }

    private Step checked(DrainOptions options, Pod pod, Reply reply) {
        if (!reply.success()) return undrained(options, "check: " + reply.outcome());
        Optional<String> unready = view.resource().terminating()
                ? Optional.empty()
                : Drain.holdingUp(set.setSpec(), view.snapshot(), drain.pod());
        if (unready.isPresent())
            return undrained(
                    options, "check: it passes, but the set stops no pod while " + unready.get() + " is unready");
        // The snapshot may be older than the reply.
        if (view.cluster()
                .get(Kind.POD, pod.namespace(), pod.name())
                .filter(now -> new Pod(now.json()).instance().equals(pod.instance()))
                .isEmpty()) return Step.begin().acted(Drain.REASON, pod.name() + " has restarted");
        return Step.begin()
                .dryRun(without(drain.pod(), set))
                .write(drainedMarks(pod))
                .write(without(drain.pod(), set))
                .announce("Drained", "Drained " + pod.name())
                .then(end(Result.SUCCESS));
    }

    private Step undrained(DrainOptions options, String outcome) {
        Step step = Step.begin().edit(status -> status.drain = drain.in(drain.phase(), outcome));
        Step polling = poll("draining " + drain.pod() + ": " + outcome);
        if (view.now().isBefore(Instant.parse(drain.startedAt()).plus(options.timeout()))) return step.then(polling);
        String cause =
                drain.pod() + " is not drained after " + options.timeout().toSeconds() + "s (" + outcome + ")";
        if (options.stopsOnTimeout())
            return step.then(stop())
                    .warn(Reason.DrainTimedOut.name(), cause + ", so it is stopped and its claims are kept")
                    .then(end(Result.FAILURE));
        return step.report(Problem.of(
                        Reason.DrainTimedOut,
                        "drain.timeout",
                        cause,
                        "The operator keeps checking. To stop the pod and keep its claims, annotate the SteadySet with "
                                + Keys.SKIP_DRAIN + "=" + drain.pod() + "."))
                .then(polling);
    }

    Step cancel() {
        ObjectNode call = cancelCall();
        if (drain.instance().isEmpty() || call == null) return end(Result.SUPERSEDED);
        if (drain.phase() != Phase.Cancelling)
            return record(new DrainStatus(
                    Phase.Cancelling, drain.pod(), drain.instance(), view.now().toString(), "not called yet", call));
        return callable()
                .map(pod -> Step.begin().call(pod, call, "DELETE"))
                .orElse(Step.IDLE)
                .onAnswers(answers -> cancelled(answers.reply()));
    }

    private Step cancelled(Optional<Reply> reply) {
        if (reply.filter(Reply::success).isPresent())
            return Step.begin()
                    .announce("DrainCancelled", drain.pod() + " stays, and has been told so")
                    .then(end(Result.SUPERSEDED));
        if (view.now().isAfter(Instant.parse(drain.startedAt()).plus(CANCEL_PATIENCE)))
            return Step.begin()
                    .warn(
                            "DrainNotCancelled",
                            "drain.cancel: " + drain.pod() + " did not accept it (" + drain.message()
                                    + "). If it still takes no work, cancel by hand or restart it.")
                    .then(end(Result.FAILURE));
        return Step.begin()
                .edit(status -> status.drain =
                        drain.in(Phase.Cancelling, reply.map(Reply::outcome).orElse(drain.message())))
                .then(poll("cancelling the drain of " + drain.pod()));
    }

    /** The spec's if it has a drain, and else the one that it had when the pod was told to start. */
    private @Nullable ObjectNode cancelCall() {
        Optional<DrainOptions> options = view.options().drain();
        if (options.isEmpty()) return drain.cancel();
        return options.get().call("cancel") instanceof ObjectNode call ? call : null;
    }

    private List<Claim> claims() {
        return view.snapshot().claimsOf(set.setSpec()).stream()
                .filter(claim -> claim.ordinal() == Ordinals.of(drain.pod()))
                .toList();
    }

    /** On every claim, since this reconcile may have marked them after they were read. */
    private List<Target> drainedMarks(Pod pod) {
        return claims().stream()
                .map(claim -> DrainMark.on(claim, DrainMark.drained(view.resource(), pod)))
                .toList();
    }

    private Optional<Pod> callable() {
        return view.snapshot().pod(drain.pod()).filter(pod -> pod.running() && pod.ownedBy(set.uid()));
    }

    private boolean skipped() {
        return Stream.of(view.resource().annotation(Keys.SKIP_DRAIN).split(","))
                .map(String::strip)
                .anyMatch(value -> value.equals("true") || value.equals(drain.pod()));
    }

    static Target without(String pod, LiveSet set) {
        ObjectNode update = set.json().deepCopy();
        SetSpec spec = set.setSpec();
        update.withObject("/spec").put("replicas", spec.replicas() - 1);
        if (Ordinals.of(pod) < spec.lastOrdinal())
            update.withObject("/spec/ordinals").put("start", spec.firstOrdinal() + 1);
        return Target.replaced(Kind.STATEFUL_SET, update);
    }

    private Step poll(String message) {
        return Step.begin().waiting(new Progress(Drain.REASON, message, POLL), Drain.lock(view));
    }

    static Step record(DrainStatus drain) {
        return Step.begin().edit(status -> status.drain = drain).acted(Drain.REASON, "draining " + drain.pod());
    }

    private Step stop() {
        return Step.begin().write(without(drain.pod(), set));
    }

    Step end(Result result) {
        return Step.begin()
                .edit(status -> status.drain = null)
                .count(OperationKind.DRAIN, result, drain.startedAt())
                .acted(Drain.REASON, "done with " + drain.pod());
    }
}
