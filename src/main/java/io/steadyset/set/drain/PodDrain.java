package io.steadyset.set.drain;

import io.steadyset.api.Activity;
import io.steadyset.api.DrainOptions;
import io.steadyset.api.DrainStatus;
import io.steadyset.api.DrainStatus.Phase;
import io.steadyset.api.EventReason;
import io.steadyset.api.Hook;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.model.Claim;
import io.steadyset.model.DrainMark;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.disruption.Stop;
import io.steadyset.step.Next;
import io.steadyset.step.OperationKind;
import io.steadyset.step.Progress;
import io.steadyset.step.Reply;
import io.steadyset.step.Result;
import io.steadyset.step.Step;
import io.steadyset.step.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of the one {@link Drain} that is under way. */
record PodDrain(ManagedSet set, Step step, LiveSet live, DrainStatus drain) {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration CANCEL_PATIENCE = Duration.ofMinutes(1);

    Next proceed(DrainOptions options) {
        boolean neverRan = claims().stream().noneMatch(Claim::bound)
                && set.snapshot()
                        .pod(drain.pod())
                        .filter(pod -> pod.status().has("startTime"))
                        .isEmpty();
        if (neverRan) {
            step.write(DrainMark.where(claims(), ""));
            step.write(scaleDown());
            return end(Result.SUCCESS);
        }
        retryRefused();
        step.write(DrainMark.where(claims(), DrainMark.KEEP));
        if (!skipped()) return call(options);
        step.write(scaleDown());
        step.announce(
                EventReason.DrainSkipped,
                drain.pod() + " is stopped undrained, as " + Keys.SKIP_DRAIN + " asks; its claims are kept");
        return end(Result.FAILURE);
    }

    /** Dry-runs the last writes again while one is refused, so that Stalled does not flap between a check's answers. */
    private void retryRefused() {
        if (set.status()
                .condition("Stalled")
                .filter(stalled -> stalled.reason().equals(Reason.RequestRefused.name()))
                .isEmpty()) return;
        step.cluster().dryRun(callable().map(this::drainedMarks).orElse(List.of()));
        step.cluster().dryRun(scaleDown());
    }

    private Next call(DrainOptions options) {
        Pod pod = callable().orElse(null);
        if (pod == null) return undrained(options, "the pod is not running");
        if (!pod.instance().equals(drain.instance()))
            return record(new DrainStatus(
                    Phase.Starting, drain.pod(), pod.instance(), drain.startedAt(), drain.message(), cancelHook()));
        if (drain.phase() != Phase.Starting)
            return step.call(pod, options.check().orMethod(Hook.Method.GET))
                    .map(reply -> checked(options, pod, reply))
                    .orElseGet(() -> undrained(options, drain.message()));
        if (options.start() == null) return record(drain.in(Phase.Draining, drain.message()));
        return step.call(pod, options.start().orMethod(Hook.Method.POST))
                .map(reply -> reply.success()
                        ? record(drain.in(Phase.Draining, "started"))
                        : undrained(options, "start: " + reply.outcome()))
                .orElseGet(() -> undrained(options, drain.message()));
    }

    private Next checked(DrainOptions options, Pod pod, Reply reply) {
        if (!reply.success()) return undrained(options, "check: " + reply.outcome());
        // A deletion deletes the drained pod itself if the controller will not.
        Optional<Stop.Obstacle> obstacle = set.resource().terminating()
                ? Optional.empty()
                : Stop.of(Stop.Purpose.SCALE_DOWN, set.resource(), set.snapshot(), pod.ordinal(), step)
                        .obstacle();
        if (obstacle.isPresent())
            return undrained(
                    options,
                    obstacle.get()
                            .named("check: it passes, but the set stops no pod while "
                                    + obstacle.get().awaited() + " is unready"));
        // The snapshot may be older than the reply.
        if (step.cluster()
                .get(Kind.POD, pod.namespace(), pod.name())
                .filter(now -> new Pod(now).instance().equals(pod.instance()))
                .isEmpty()) return Next.acted(Activity.Draining, pod.name() + " has restarted");
        step.cluster().dryRun(scaleDown());
        step.write(drainedMarks(pod));
        step.write(scaleDown());
        step.announce(EventReason.Drained, "Drained " + pod.name());
        return end(Result.SUCCESS);
    }

    private Next undrained(DrainOptions options, String outcome) {
        set.status().drain = drain.in(drain.phase(), outcome);
        if (!step.now().isBefore(Instant.parse(drain.startedAt()).plus(options.patience()))) {
            String cause =
                    drain.pod() + " is not drained after " + options.patience().toSeconds() + "s (" + outcome + ")";
            if (options.onTimeout() == DrainOptions.OnTimeout.KeepVolumes) {
                step.write(scaleDown());
                step.announce(EventReason.DrainTimedOut, cause + ", so it is stopped and its claims are kept");
                return end(Result.FAILURE);
            }
            step.report(Problem.of(
                    Reason.DrainTimedOut,
                    "drain.timeout",
                    cause,
                    "The operator keeps checking. To stop the pod and keep its claims, annotate the SteadySet with "
                            + Keys.SKIP_DRAIN + "=" + drain.pod() + "."));
        }
        return poll("draining " + drain.pod() + ": " + outcome);
    }

    Next cancel() {
        Hook hook = cancelHook();
        if (drain.instance().isEmpty() || hook == null) return end(Result.SUPERSEDED);
        if (drain.phase() != Phase.Cancelling)
            return record(new DrainStatus(
                    Phase.Cancelling, drain.pod(), drain.instance(), step.now().toString(), "not called yet", hook));
        Optional<Reply> reply = callable().flatMap(pod -> step.call(pod, hook.orMethod(Hook.Method.DELETE)));
        if (reply.filter(Reply::success).isPresent()) {
            step.announce(EventReason.DrainCancelled, drain.pod() + " stays, and has been told so");
            return end(Result.SUPERSEDED);
        }
        if (step.now().isAfter(Instant.parse(drain.startedAt()).plus(CANCEL_PATIENCE))) {
            step.announce(
                    EventReason.DrainNotCancelled,
                    "drain.cancel: " + drain.pod() + " did not accept it (" + drain.message()
                            + "). If it still takes no work, cancel by hand or restart it.");
            return end(Result.FAILURE);
        }
        set.status().drain =
                drain.in(Phase.Cancelling, reply.map(Reply::outcome).orElse(drain.message()));
        return poll("cancelling the drain of " + drain.pod());
    }

    /** The spec's hook. If the spec has lost its drain, the hook that it had when the pod was told to start. */
    private @Nullable Hook cancelHook() {
        DrainOptions options = set.options().drain();
        return options == null ? drain.cancel() : options.cancel();
    }

    private List<Claim> claims() {
        return set.snapshot().claimsOf(live.setSpec()).stream()
                .filter(claim -> claim.ordinal() == Ordinals.of(drain.pod()))
                .toList();
    }

    /** For every claim, since this reconcile may have marked the claims after they were read. */
    private List<Write> drainedMarks(Pod pod) {
        return claims().stream()
                .map(claim -> DrainMark.on(claim, DrainMark.drained(set.resource(), pod)))
                .toList();
    }

    private Optional<Pod> callable() {
        return set.snapshot().pod(drain.pod()).filter(pod -> pod.running() && pod.ownedBy(live.uid()));
    }

    private boolean skipped() {
        return Stream.of(set.resource().annotation(Keys.SKIP_DRAIN).split(","))
                .map(String::strip)
                .anyMatch(value -> value.equals("true") || value.equals(drain.pod()));
    }

    /** The write that takes this pod from the set. */
    List<Write> scaleDown() {
        return StatefulSetDependent.INSTANCE.writes(set.whenIn(status -> status.drain = drain.in(Phase.Stopping, "")));
    }

    private Next poll(String message) {
        return new Next.Wait(new Progress(Activity.Draining, message, POLL), Drain.lock(set));
    }

    Next record(DrainStatus next) {
        set.status().drain = next;
        return Next.acted(Activity.Draining, "draining " + drain.pod());
    }

    Next end(Result result) {
        set.status().drain = null;
        step.count(new Tally.Ended(OperationKind.DRAIN, result, drain.startedAt()));
        return Next.acted(Activity.Draining, "done with " + drain.pod());
    }
}
