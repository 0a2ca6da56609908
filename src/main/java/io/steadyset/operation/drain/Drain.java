package io.steadyset.operation.drain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.DrainOptions;
import io.steadyset.api.DrainStatus;
import io.steadyset.api.DrainStatus.Phase;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.api.Reason;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import io.steadyset.operation.Journal;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Result;
import io.steadyset.operation.drain.DrainCaller.Answer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes pods away one at a time, highest ordinal first, each only once it is drained.
 *
 * <ol>
 *   <li>Starting: mark the pod's claims to be kept, then call {@code start} until it succeeds.
 *   <li>Draining: call {@code check} until it passes. A pod that has restarted begins again.
 *   <li>Mark the claims as drained and scale the set down by that pod, in one reconcile. After a crash
 *       between the two, the check is made again.
 * </ol>
 *
 * Cancelling calls {@code cancel} when the pod is to stay after all.
 */
public record Drain(Api api, Journal journal, DrainLine line) {
    private static final String REASON = "Draining";
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration CANCEL_PATIENCE = Duration.ofMinutes(1);

    /**
     * Empty when there is nothing to drain or to cancel.
     *
     * @param leaving the set's ordinals that are to go
     */
    public Optional<Progress> advance(List<Integer> leaving, LiveSet set, Snapshot snapshot) {
        DrainOptions options = new Options(journal.resource().spec()).drain().orElse(null);
        DrainStatus current = journal.status().drain;
        if (options == null) {
            JsonNode spec = journal.resource().spec();
            // With no drain to wait for, a pod that is to go is stopped at once, and must take no work before that.
            boolean goes = current != null
                    && spec.has("replicas")
                    && !new SetSpec(spec).hasOrdinal(Ordinals.of(current.pod()));
            return current != null && goes ? Optional.of(end(current, Result.SUPERSEDED)) : callOff(set, snapshot);
        }
        if (current != null) {
            int ordinal = Ordinals.of(current.pod());
            if (!set.setSpec().hasOrdinal(ordinal)) return Optional.of(end(current, Result.SUCCESS));
            // Someone may have scaled the set up meanwhile, and it can lose a pod only at an end.
            boolean atAnEnd = !set.setSpec().hasOrdinal(ordinal + 1)
                    || (ordinal == set.setSpec().firstOrdinal()
                            && !leaving.contains(set.setSpec().lastOrdinal()));
            if (current.phase() == Phase.Cancelling || !leaving.contains(ordinal) || !atAnEnd)
                return Optional.of(cancel(current, set, snapshot));
            return Optional.of(drain(current, options, set, snapshot));
        }
        if (leaving.isEmpty()) return Optional.empty();
        boolean deleting = journal.resource().terminating();
        Optional<Pod> stopping = snapshot.pods().stream()
                .filter(pod ->
                        !set.setSpec().hasOrdinal(pod.ordinal()) && !(deleting && pod.failsToStop(journal.now())))
                .findFirst();
        if (stopping.isPresent()) {
            // In order, the controller stops no pod while a lower one is unready. A deletion must not wait for that.
            if (deleting && !stopping.get().terminating())
                Dependents.write(api, Target.absent(Kind.POD, stopping.get()));
            return Optional.of(
                    Progress.waiting(REASON, "waiting for " + stopping.get().name() + " to stop"));
        }

        int last = set.setSpec().lastOrdinal();
        String pod = set.name() + "-"
                + (leaving.contains(last) ? last : set.setSpec().firstOrdinal());
        api.dryRun(Target.replaced(Kind.STATEFUL_SET, without(pod, set)));
        journal.announce(REASON, "Draining " + pod);
        return Optional.of(
                record(new DrainStatus(Phase.Starting, pod, "", journal.now().toString(), "not called yet", null)));
    }

    /** For a drain that cannot go on, as the resource is paused or its spec is invalid. Empty if there is none. */
    public Optional<Progress> callOff(LiveSet set, Snapshot snapshot) {
        return Optional.ofNullable(journal.status().drain)
                .map(drain -> set.setSpec().hasOrdinal(Ordinals.of(drain.pod()))
                        ? cancel(drain, set, snapshot)
                        : end(drain, drain.phase() == Phase.Cancelling ? Result.SUPERSEDED : Result.SUCCESS));
    }

    /** The spec's if it has a drain, and else the one that it had when the pod was told to start. */
    private @Nullable ObjectNode cancelCall(DrainStatus drain) {
        Optional<DrainOptions> options = new Options(journal.resource().spec()).drain();
        if (options.isEmpty()) return drain.cancel();
        return options.get().call("cancel") instanceof ObjectNode call ? call : null;
    }

    private Progress drain(DrainStatus drain, DrainOptions options, LiveSet set, Snapshot snapshot) {
        List<Claim> claims = snapshot.claimsOf(set.setSpec()).stream()
                .filter(claim -> claim.ordinal() == Ordinals.of(drain.pod()))
                .toList();
        Pod pod = callable(drain, set, snapshot).orElse(null);
        if (claims.stream().noneMatch(Claim::bound)
                && snapshot.pod(drain.pod())
                        .filter(found -> found.status().has("startTime"))
                        .isEmpty()) {
            claims.forEach(claim -> DrainMark.put(api, claim, ""));
            return stop(drain, set, Result.SUCCESS);
        }
        // Else a refusal of the last writes would be reported only in the reconciles that get a check's answer.
        if (journal.status()
                .condition("Stalled")
                .filter(stalled -> stalled.reason().equals(Reason.RequestRefused.name()))
                .isPresent()) {
            if (pod != null)
                claims.forEach(
                        claim -> DrainMark.force(api.dryRun(), claim, DrainMark.drained(journal.resource(), pod)));
            api.dryRun(Target.replaced(Kind.STATEFUL_SET, without(drain.pod(), set)));
        }
        claims.forEach(claim -> DrainMark.put(api, claim, DrainMark.KEEP));
        if (skipped(drain)) {
            journal.warn(
                    "DrainSkipped",
                    drain.pod() + " is stopped undrained, as " + Keys.SKIP_DRAIN + " asks; its claims are kept");
            return stop(drain, set, Result.FAILURE);
        }

        String outcome = drain.message();
        if (pod == null) {
            outcome = "the pod is not running";
        } else if (!pod.instance().equals(drain.instance())) {
            return record(new DrainStatus(
                    Phase.Starting, drain.pod(), pod.instance(), drain.startedAt(), outcome, cancelCall(drain)));
        } else if (drain.phase() == Phase.Starting && !options.call("start").isObject()) {
            return record(drain.in(Phase.Draining, outcome));
        } else {
            boolean starting = drain.phase() == Phase.Starting;
            Answer answer = line.ask(
                            pod, options.call(starting ? "start" : "check"), starting ? "POST" : "GET", journal.now())
                    .orElse(null);
            Optional<String> unready = starting || journal.resource().terminating()
                    ? Optional.empty()
                    : holdingUp(set.setSpec(), snapshot, drain.pod());
            if (answer != null && answer.success() && unready.isPresent())
                answer =
                        new Answer(false, "it passes, but the set stops no pod while " + unready.get() + " is unready");
            if (answer != null && answer.success())
                return starting ? record(drain.in(Phase.Draining, "started")) : drained(drain, pod, claims, set);
            if (answer != null) outcome = (starting ? "start: " : "check: ") + answer.outcome();
        }
        journal.status().drain = drain.in(drain.phase(), outcome);

        if (!journal.now().isBefore(Instant.parse(drain.startedAt()).plus(options.timeout()))) {
            String cause =
                    drain.pod() + " is not drained after " + options.timeout().toSeconds() + "s (" + outcome + ")";
            if (options.stopsOnTimeout()) {
                journal.warn(Reason.DrainTimedOut.name(), cause + ", so it is stopped and its claims are kept");
                return stop(drain, set, Result.FAILURE);
            }
            journal.report(Problem.of(
                    Reason.DrainTimedOut,
                    "drain.timeout",
                    cause,
                    "The operator keeps checking. To stop the pod and keep its claims, annotate the SteadySet with "
                            + Keys.SKIP_DRAIN + "=" + drain.pod() + "."));
        }
        return new Progress(REASON, "draining " + drain.pod() + ": " + outcome, POLL);
    }

    private Progress drained(DrainStatus drain, Pod pod, List<Claim> claims, LiveSet set) {
        // The snapshot may be older than the answer.
        if (api.get(Kind.POD, pod.namespace(), pod.name())
                .map(Pod::new)
                .filter(now -> now.instance().equals(pod.instance()))
                .isEmpty()) return Progress.acted(REASON, pod.name() + " has restarted");
        api.dryRun(Target.replaced(Kind.STATEFUL_SET, without(drain.pod(), set)));
        claims.forEach(claim -> DrainMark.force(api, claim, DrainMark.drained(journal.resource(), pod)));
        Progress stopped = stop(drain, set, Result.SUCCESS);
        journal.announce("Drained", "Drained " + pod.name());
        return stopped;
    }

    private Progress stop(DrainStatus drain, LiveSet set, Result result) {
        Dependents.write(api, Target.replaced(Kind.STATEFUL_SET, without(drain.pod(), set)));
        return end(drain, result);
    }

    private static ObjectNode without(String pod, LiveSet set) {
        ObjectNode update = set.json().deepCopy();
        SetSpec spec = set.setSpec();
        update.withObject("/spec").put("replicas", spec.replicas() - 1);
        if (Ordinals.of(pod) < spec.lastOrdinal())
            update.withObject("/spec/ordinals").put("start", spec.firstOrdinal() + 1);
        return update;
    }

    private Progress cancel(DrainStatus drain, LiveSet set, Snapshot snapshot) {
        ObjectNode call = cancelCall(drain);
        if (drain.instance().isEmpty() || call == null) return end(drain, Result.SUPERSEDED);
        if (drain.phase() != Phase.Cancelling)
            return record(new DrainStatus(
                    Phase.Cancelling,
                    drain.pod(),
                    drain.instance(),
                    journal.now().toString(),
                    "not called yet",
                    call));
        Optional<Answer> answer =
                callable(drain, set, snapshot).flatMap(pod -> line.ask(pod, call, "DELETE", journal.now()));
        if (answer.filter(Answer::success).isPresent()) {
            journal.announce("DrainCancelled", drain.pod() + " stays, and has been told so");
            return end(drain, Result.SUPERSEDED);
        }
        if (journal.now().isAfter(Instant.parse(drain.startedAt()).plus(CANCEL_PATIENCE))) {
            journal.warn(
                    "DrainNotCancelled",
                    "drain.cancel: " + drain.pod() + " did not accept it (" + drain.message()
                            + "). If it still takes no work, cancel by hand or restart it.");
            return end(drain, Result.FAILURE);
        }
        answer.ifPresent(failed -> journal.status().drain = drain.in(Phase.Cancelling, failed.outcome()));
        return new Progress(REASON, "cancelling the drain of " + drain.pod(), POLL);
    }

    /** A pod for which an ordered set would leave a drained one running, to fill up again. */
    public static Optional<String> holdingUp(SetSpec spec, Snapshot snapshot, String except) {
        return spec.ordinals()
                .mapToObj(ordinal -> snapshot.name() + "-" + ordinal)
                .filter(name -> spec.ordered()
                        && !name.equals(except)
                        && snapshot.pod(name).filter(Pod::ready).isEmpty())
                .findFirst();
    }

    private static Optional<Pod> callable(DrainStatus drain, LiveSet set, Snapshot snapshot) {
        return snapshot.pod(drain.pod()).filter(pod -> pod.running() && pod.ownedBy(set.uid()));
    }

    private boolean skipped(DrainStatus drain) {
        return Stream.of(journal.resource().annotation(Keys.SKIP_DRAIN).split(","))
                .map(String::strip)
                .anyMatch(value -> value.equals("true") || value.equals(drain.pod()));
    }

    private Progress record(DrainStatus drain) {
        journal.status().drain = drain;
        return Progress.acted(REASON, "draining " + drain.pod());
    }

    private Progress end(DrainStatus drain, Result result) {
        journal.status().drain = null;
        journal.finished(OperationKind.DRAIN, result, drain.startedAt());
        return Progress.acted(REASON, "done with " + drain.pod());
    }
}
