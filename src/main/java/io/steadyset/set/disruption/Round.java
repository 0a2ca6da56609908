package io.steadyset.set.disruption;

import io.steadyset.api.Hook;
import io.steadyset.api.RestartOptions;
import io.steadyset.api.StopStatus;
import io.steadyset.model.Pod;
import io.steadyset.set.hook.Hooks;
import io.steadyset.step.Call;
import io.steadyset.step.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The application's answers at one moment: who leads, and which members pass {@code check}.
 *
 * @param checked the members that have to pass, unless they lead
 */
record Round(Stop stop, List<Pod> checked, Map<Call, Reply> replies) {
    private static final String LEADER = "restarts.leader";
    private static final String CHECK = "restarts.check";

    /** @param awaited as a noun */
    record Objection(String hook, String pod, String awaited) {}

    static Hooks hooks(Stop stop) {
        return new Hooks(stop.asker(), "restarts", stop.step());
    }

    /** Empty while answers are awaited. Notes the leaders in the status. A member that is thought to lead is not checked. */
    static Optional<Round> ask(Stop stop, List<Pod> members) {
        RestartOptions options = stop.options().restarts();
        StopStatus record = stop.record();
        List<Pod> checked = members.stream()
                .filter(pod -> options.check() != null && !pod.forced(stop.set()))
                .toList();
        // While all goes as expected, it is enough that the known leader confirms its role and the member denies it.
        boolean asksAll = record.leaders.isEmpty() || record.handOver != null || !record.hook.isEmpty();
        Stream<Pod> asked = stop.snapshot().pods().stream()
                .filter(pod -> pod.running()
                        && (asksAll || pod.ordinal() == stop.ordinal() || record.leaders.contains(pod.name())));
        List<Call> calls = Stream.concat(
                        calls(LEADER, options.leader(), asked),
                        calls(
                                CHECK,
                                options.check(),
                                checked.stream()
                                        .filter(StopOrder.leaders(options, record)
                                                .negate())))
                .toList();
        if (options.hooks().values().stream().anyMatch(Hook::runsCommand)) record.jobs = true;
        Optional<Round> round = hooks(stop)
                .ask(calls, Duration.ofMillis(stop.lingers() ? 2000 : 250))
                .map(replies -> new Round(stop, checked, replies));
        round.ifPresent(answered -> record.leaders = stop.snapshot()
                .standingPods()
                .filter(answered::leads)
                .map(Pod::name)
                .toList());
        return round;
    }

    private static Stream<Call> calls(String field, @Nullable Hook hook, Stream<Pod> pods) {
        return hook == null ? Stream.empty() : pods.map(pod -> new Call(field, pod, hook.orMethod(Hook.Method.GET)));
    }

    private boolean leads(Pod pod) {
        return StopOrder.labelledLeader(stop.options().restarts(), pod)
                || reply(LEADER, pod).filter(Reply::success).isPresent();
    }

    /** Whether a member was left unchecked for a leader that it no longer is. */
    boolean isIncomplete() {
        return checked.stream().anyMatch(pod -> !leads(pod) && reply(CHECK, pod).isEmpty());
    }

    /** A hook that is wrong says no on every member, and so does a label in the middle of a switchover. */
    Optional<Objection> unknownRole(Pod pod) {
        RestartOptions options = stop.options().restarts();
        Optional<Reply> own = reply(LEADER, pod);
        String outcome = own.map(reply -> " (on " + pod.name() + ", " + reply.outcome() + ")")
                .orElse("");
        if (pod.ready() && own.filter(reply -> !reply.answered()).isPresent())
            return Optional.of(new Objection(LEADER, pod.name(), "restarts.leader to answer" + outcome));
        if ((options.leader() == null && options.handOver() == null)
                || stop.snapshot().standingPods().anyMatch(this::leads)) return Optional.empty();
        return Optional.of(new Objection(
                options.leader() == null ? "restarts.lastPods" : LEADER,
                pod.name(),
                options.leader() == null
                        ? "a pod to have the labels of restarts.lastPods"
                        : "a member to be the leader" + outcome));
    }

    Optional<Objection> failedCheck() {
        return checked.stream()
                .filter(pod -> !leads(pod))
                .flatMap(pod -> reply(CHECK, pod)
                        .filter(reply -> !reply.success())
                        .map(reply -> new Objection(
                                CHECK, pod.name(), pod.name() + " to pass restarts.check (" + reply.outcome() + ")"))
                        .stream())
                .findFirst();
    }

    private Optional<Reply> reply(String field, Pod pod) {
        return replies.entrySet().stream()
                .filter(entry -> entry.getKey().field().equals(field)
                        && entry.getKey().pod().name().equals(pod.name()))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
