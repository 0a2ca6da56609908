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
import io.steadyset.model.SetSpec;
import io.steadyset.model.Write;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.disruption.Stop;
import io.steadyset.set.hook.Hooks;
import io.steadyset.step.Call;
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
    private static final Duration BETWEEN_CALLS = Duration.ofSeconds(2);
    private static final Duration CANCEL_PATIENCE = Duration.ofMinutes(1);

    Next proceed(DrainOptions options) {
        boolean neverRan = claims().stream().noneMatch(Claim::bound)
                && set.snapshot()
                        .pod(drain.pod())
                        .filter(pod -> pod.status().has("startTime"))
                        .isEmpty();
        if (neverRan) {
            step.write(marks(""));
            step.write(scaleDown());
            return end(Result.SUCCESS);
        }
        boolean skips = skipped() && canKeepClaims();
        Next leads = drain.instance().isEmpty() || skips ? handOver() : Next.IDLE;
        if (!leads.idle()) return leads;
        retryRefused();
        step.write(marks(DrainMark.KEEP));
        if (!skips) return call(options);
        useUpSkip();
        step.write(scaleDown());
        step.announce(
                EventReason.DrainSkipped,
                drain.pod() + " is stopped undrained, as " + Keys.SKIP_DRAIN + " asks; its claims are kept");
        return end(Result.FAILURE);
    }

    /** How many members the set is to keep. */
    private int staying() {
        return set.goal() == Goal.DELETE
                ? 0
                : set.mandate()
                        .owner()
                        .map(owner -> owner.resource().setSpec())
                        .orElse(live.setSpec())
                        .replicas();
    }

    /** A leader hands over before it is told to drain, unless no member stays. It may lead again by the time that it stops. */
    private Next handOver() {
        if (staying() == 0 || callable().isEmpty()) return Next.IDLE;
        return Stop.of(Stop.Purpose.DRAIN, set.resource(), set.snapshot(), Ordinals.of(drain.pod()), step)
                .under(set.options(), set.status())
                .consent()
                .map(obstacle -> ScaleDown.await(obstacle, drain.pod(), step))
                .orElse(Next.IDLE);
    }

    private Optional<Reply> ask(String name, Pod pod, Hook hook, Hook.Method usual) {
        return new Hooks(set.resource(), Hooks.DRAIN, step)
                .ask(
                        new Call(
                                "drain." + name,
                                pod,
                                hook.orMethod(usual).replacing("$(TARGET_REPLICAS)", "" + staying())),
                        BETWEEN_CALLS);
    }

    /** Dry-runs the last writes again while one is refused, so that Stalled does not flap between a check's answers. */
    private void retryRefused() {
        if (!set.status().isRefused()) return;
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
            return ask("check", pod, options.check(), Hook.Method.GET)
                    .map(reply -> checked(options, pod, reply))
                    .orElseGet(() -> undrained(options, drain.message()));
        if (options.start() == null) return record(drain.in(Phase.Draining, drain.message()));
        return ask("start", pod, options.start(), Hook.Method.POST)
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
        Next leads = handOver();
        if (!leads.idle()) return leads;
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
            if (options.onTimeout() == DrainOptions.OnTimeout.KeepVolumes && canKeepClaims()) {
                Next leads = handOver();
                if (!leads.idle()) return leads;
                step.write(scaleDown());
                step.announce(EventReason.DrainTimedOut, cause + ", so it is stopped and its claims are kept");
                return end(Result.FAILURE);
            }
            step.report(Problem.of(
                    Reason.DrainTimedOut,
                    "drain.timeout",
                    cause,
                    "The operator keeps checking. To stop the pod and keep its claims, "
                            + (canKeepClaims() ? "" : "set whenScaled: Retain on the StatefulSet, and ")
                            + "annotate the " + (isPlain() ? "StatefulSet" : "SteadySet") + " with " + Keys.SKIP_DRAIN
                            + "=" + drain.pod() + "."));
        }
        return poll("draining " + drain.pod() + ": " + outcome);
    }

    Next cancel() {
        Hook hook = cancelHook();
        DrainOptions options = set.options().drain();
        if (!drain.instance().isEmpty() && hook == null && options != null && options.start() != null)
            step.announce(
                    EventReason.DrainNotCancelled,
                    "drain.start was called on " + drain.pod()
                            + ", which now stays, and there is no drain.cancel. Undo that by hand.");
        if (drain.instance().isEmpty() || hook == null) return end(Result.SUPERSEDED);
        if (drain.phase() != Phase.Cancelling)
            return record(new DrainStatus(
                    Phase.Cancelling, drain.pod(), drain.instance(), step.now().toString(), "not called yet", hook));
        Optional<Reply> reply = callable().flatMap(pod -> ask("cancel", pod, hook, Hook.Method.DELETE));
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

    private boolean isPlain() {
        return set.mandate().owner().isEmpty();
    }

    /** Kubernetes enforces the retention policy of a plain set, whether or not the pod was drained. */
    private boolean canKeepClaims() {
        return !isPlain()
                || (!live.spec()
                                .path(SetSpec.RETENTION)
                                .path("whenScaled")
                                .asText()
                                .equals("Delete")
                        && set.snapshot()
                                .pod(drain.pod())
                                .filter(pod -> claims().stream().anyMatch(claim -> claim.ownedBy(pod.uid())))
                                .isEmpty());
    }

    /** Only a SteadySet's retention reads the marks. */
    private List<Write> marks(String value) {
        return isPlain() ? List.of() : DrainMark.where(claims(), value);
    }

    /** For every claim, since this reconcile may have marked the claims after they were read. */
    private List<Write> drainedMarks(Pod pod) {
        return claims().stream()
                .filter(claim -> !isPlain())
                .map(claim -> DrainMark.on(claim, DrainMark.drained(set.resource(), pod)))
                .toList();
    }

    private Optional<Pod> callable() {
        return set.snapshot().pod(drain.pod()).filter(pod -> pod.running() && pod.ownedBy(live.uid()));
    }

    private boolean skipped() {
        return skips().contains("true") || skips().contains(drain.pod());
    }

    private List<String> skips() {
        return Stream.of((isPlain() ? live : set.resource())
                        .annotation(Keys.SKIP_DRAIN)
                        .split(","))
                .map(String::strip)
                .toList();
    }

    /** A later scale-down must drain again. This goes ahead of the stop, so that a crash between the two errs toward a drain. */
    private void useUpSkip() {
        long leaving = isPlain()
                ? set.snapshot().surplus().size()
                : set.goal() == Goal.FOLLOW_PLAN
                        ? set.plan().leaving().size()
                        : live.setSpec().replicas();
        List<String> left = skips().stream()
                .filter(value -> !value.equals(drain.pod()) && !(value.equals("true") && leaving <= 1))
                .toList();
        if (left.equals(skips())) return;
        step.cluster().dryRun(scaleDown());
        step.write(Write.annotation(
                isPlain() ? Kind.STATEFUL_SET : Kind.STEADY_SET,
                isPlain() ? live : set.resource(),
                Keys.SKIP_DRAIN,
                String.join(",", left)));
    }

    /** The write that takes this pod from the set. */
    List<Write> scaleDown() {
        if (isPlain())
            return set.snapshot().pod(drain.pod()).map(pod -> Write.deletion(Kind.POD, pod)).stream()
                    .toList();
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
        DrainOptions options = set.options().drain();
        if (options != null && options.hooks().values().stream().anyMatch(Hook::runsCommand))
            new Hooks(set.resource(), Hooks.DRAIN, step).abandon();
        set.status().drain = null;
        step.count(new Tally.Ended(OperationKind.DRAIN, result, drain.startedAt()));
        return Next.acted(Activity.Draining, "done with " + drain.pod());
    }
}
