package io.steadyset.set.disruption;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.Hook;
import io.steadyset.api.Reason;
import io.steadyset.api.RestartOptions;
import io.steadyset.api.StopStatus;
import io.steadyset.model.HookTarget;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.set.disruption.Stop.Obstacle;
import io.steadyset.step.Call;
import io.steadyset.step.Progress;
import io.steadyset.step.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Asks the application whether one member may stop. Every decision rests on one {@link Round} of fresh answers.
 *
 * <ol>
 *   <li>A leader is known, if the options can name one. A member that turns out to lead goes back to the end of the line.
 *   <li>{@code check} passes on each other member but the leader. A scale-down does not ask this.
 *   <li>If the member leads, {@code handOver} is called, and all begins again. The role decides, and not the call's answer.
 * </ol>
 *
 * The call is in the status before it is placed. So a new process asks for the role before it calls again.
 */
public record Application(Stop stop) {
    private static final Duration BETWEEN_HAND_OVERS = Duration.ofSeconds(10);

    Optional<Obstacle> consent() {
        RestartOptions options = options();
        Pod pod = stop.pod();
        SetSpec spec = stop.set().setSpec();
        boolean alone = spec.ordinals().allMatch(ordinal -> ordinal == pod.ordinal());
        if (options.hooks().isEmpty()
                || alone
                || stop.heals()
                || pod.forced(stop.set())
                || (scalesDown() && (options.handOver() == null || !pod.ready()))) return Optional.empty();
        Optional<Problem> invalid = HookTarget.problem(options.hooks(), pod.spec());
        if (invalid.isPresent())
            return Optional.of(new Obstacle(
                    StopCondition.ApplicationReady,
                    "a valid hook",
                    StopCondition.ofOptions(invalid.get()).and(stop.force(pod.name()))));
        // The eviction may be what was refused. Without this, the resource would be stalled only at the end of each
        // round.
        Optional<Obstacle> refused = !scalesDown() && stop.status().isRefused()
                ? stop.unlessBudgetRefuses(stop.cluster()::dryRun)
                : Optional.empty();
        if (refused.isPresent()) return refused;
        StopStatus record = stop.record();
        if (record.handOver != null && record.handOver.outcome().isEmpty() && !pickUpHandOver(record, record.handOver))
            return asBefore();
        Predicate<Pod> wasLeader = StopOrder.leaders(options, record);
        boolean goesAsLeader = wasLeader.test(pod);
        List<Pod> others = scalesDown()
                ? List.of()
                : stop.snapshot()
                        .standingPods()
                        .filter(other -> other.ordinal() != pod.ordinal() && spec.hasOrdinal(other.ordinal()))
                        .toList();
        Round round = Round.ask(stop, others).orElse(null);
        if (round == null) return asBefore();
        boolean leads = record.leaders.contains(pod.name());
        if (round.isIncomplete() || (leads && !goesAsLeader && stop.due().size() > 1)) return asBefore();
        return round.unknownRole(pod)
                .or(round::failedCheck)
                .map(this::waitFor)
                .or(() -> leads && options.handOver() != null ? handOver(record) : Optional.empty());
    }

    /** For the choice of the next member, where a wrong choice is dear. Returns false while the answers are awaited. */
    public boolean learnLeaders() {
        if (options().leader() == null) return true;
        stop.record().leaders = List.of();
        return Round.ask(stop, List.of()).isPresent();
    }

    /** Empty once the member that was stopped passes its check, or leads. */
    Optional<Obstacle> rejoined() {
        Round round = Round.ask(stop, List.of(stop.pod())).orElse(null);
        return round == null || round.isIncomplete()
                ? asBefore()
                : round.failedCheck().map(this::waitFor);
    }

    private Optional<Obstacle> handOver(StopStatus record) {
        StopStatus.HandOver last = record.handOver;
        String awaited = stop.podName() + " to hand over its role";
        if (last != null && stop.now().isBefore(Instant.parse(last.lastCall()).plus(BETWEEN_HAND_OVERS)))
            return Optional.of(waitFor(
                    new Round.Objection("restarts.handOver", stop.podName(), awaited + " (" + last.outcome() + ")")));
        Optional<Obstacle> inVain = stop.turn()
                .or(() -> scalesDown() ? Optional.empty() : stop.unlessBudgetRefuses(stop.cluster()::dryRun));
        if (inVain.isPresent()) return inVain;
        String now = stop.now().toString();
        record.handOver = new StopStatus.HandOver(last == null ? now : last.firstCall(), now, "");
        if (last == null) {
            record.condition = "";
            stop.step()
                    .announce(EventReason.HandingOver, "Asked the leader " + stop.podName() + " to hand over its role");
        }
        Obstacle obstacle = stop.noted(
                last == null
                        ? waitFor(new Round.Objection("restarts.handOver", stop.podName(), awaited))
                        : asBefore().orElseThrow());
        // A resource that is stalled stays so while the call is repeated.
        if (obstacle.problem() != null) stop.step().report(obstacle.stall());
        stop.step().store(new Progress(Activity.WaitingForApplication, "waiting for " + awaited, obstacle.revisit()));
        Round.hooks(stop)
                .ask(handOverCall(), Duration.ZERO)
                .ifPresent(refused -> record.handOver =
                        new StopStatus.HandOver(last == null ? now : last.firstCall(), now, refused.outcome()));
        return Optional.of(obstacle);
    }

    /** Returns false while the call is under way. */
    private boolean pickUpHandOver(StopStatus record, StopStatus.HandOver call) {
        Optional<Reply> reply = options().handOver() == null
                ? Optional.of(Reply.none("withdrawn"))
                : Round.hooks(stop).replyTo(handOverCall());
        reply.ifPresent(
                found -> record.handOver = new StopStatus.HandOver(call.firstCall(), call.lastCall(), found.outcome()));
        return reply.isPresent();
    }

    private Call handOverCall() {
        return new Call(
                "restarts.handOver",
                stop.pod(),
                requireNonNull(options().handOver()).orMethod(Hook.Method.POST));
    }

    private Obstacle waitFor(Round.Objection objection) {
        StopStatus record = stop.record();
        record.hook = objection.hook();
        record.awaited = objection.awaited();
        record.objector = objection.pod();
        return asBefore().orElseThrow();
    }

    /** What the last round has found, so that the status says the same between two rounds. */
    private Optional<Obstacle> asBefore() {
        StopStatus record = stop.record();
        boolean lasts = record.condition.equals(StopCondition.ApplicationReady.name())
                && stop.lingers()
                && !record.hook.isEmpty();
        Problem problem = lasts
                ? Problem.of(
                        Reason.HookFailed,
                        record.hook,
                        "no further pod is stopped, after a minute's wait for " + record.awaited,
                        "The operator keeps asking. Mend the application or the hook. " + stop.force(record.objector))
                : null;
        return Optional.of(new Obstacle(
                StopCondition.ApplicationReady,
                record.hook.isEmpty() ? "the application's answers" : record.awaited,
                problem,
                Duration.ofMillis(lasts ? 5000 : 250)));
    }

    private boolean scalesDown() {
        return stop.purpose() == Stop.Purpose.DRAIN || stop.purpose() == Stop.Purpose.SCALE_DOWN;
    }

    private RestartOptions options() {
        return stop.options().restarts();
    }
}
