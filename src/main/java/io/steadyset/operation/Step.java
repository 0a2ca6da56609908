package io.steadyset.operation;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.GrowthCause;
import io.steadyset.api.Status;
import io.steadyset.model.ApiError;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Target;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an operation has decided: actions, in order, and how it ends. An action is reached only if the writes before it
 * have landed or their failure was provided for, so an Event or count that follows a write cannot announce a refused one.
 */
public record Step(List<Action> actions, Next next) {
    public static final Step IDLE = ending(new Next.Idle());

    /** The answer to a failed write, unless the operation has a better one. */
    public static final Step ABORT = ending(new Next.Abort(null));

    public static Step begin() {
        return IDLE;
    }

    public static Step all(Stream<Step> steps) {
        return steps.reduce(IDLE, Step::then);
    }

    /** For a step whose lookups have to see the writes before it. */
    public static Step later(Supplier<Step> step) {
        return IDLE.onAnswers(answers -> step.get());
    }

    /** The other step follows, unless this one has ended. */
    public Step then(Step other) {
        if (!(next instanceof Next.Idle)) return this;
        return new Step(Stream.concat(actions.stream(), other.actions.stream()).toList(), other.next);
    }

    public Step edit(Consumer<Status> change) {
        return and(new Action.Edit(change));
    }

    public Step store() {
        return store(null, error -> ABORT);
    }

    public Step store(@Nullable Progress progress, Function<ApiError, Step> failed) {
        return and(new Action.Store(progress, false, failed));
    }

    /** Stores the plan and what goes with it, unless it is stored already. */
    public Step storeIntent() {
        return and(new Action.Store(null, true, error -> ABORT));
    }

    public Step write(Target target) {
        return write(List.of(target));
    }

    public Step write(List<Target> targets) {
        return targets.isEmpty() ? this : and(new Action.Write(targets, false, error -> ABORT));
    }

    public Step dryRun(Target target) {
        return dryRun(List.of(target));
    }

    public Step dryRun(List<Target> targets) {
        return targets.isEmpty() ? this : and(new Action.Write(targets, true, error -> ABORT));
    }

    public Step call(Pod pod, JsonNode call, String defaultMethod) {
        return and(new Action.Call(pod, call, defaultMethod));
    }

    public Step onAnswers(Function<Answers, Step> decide) {
        return and(new Action.Decide(decide));
    }

    /** As {@link #ifFailed}, for a write that the server refuses on its merits. */
    public Step ifRefused(Function<ApiError, Step> instead) {
        return ifFailed(ApiError::refusedOnItsMerits, instead);
    }

    /**
     * Provides for these errors in each write, dry run and later lookup so far, unless it has an answer of its own. If the step that is
     * taken instead is idle at its end, the rest of this one goes on.
     */
    public Step ifFailed(Predicate<ApiError> which, Function<ApiError, Step> instead) {
        return new Step(
                actions.stream()
                        .map(action -> providingFor(action, which, instead))
                        .toList(),
                next);
    }

    private static Action providingFor(Action action, Predicate<ApiError> which, Function<ApiError, Step> instead) {
        if (action instanceof Action.Decide decide)
            return new Action.Decide(answers -> {
                try {
                    return decide.next().apply(answers).ifFailed(which, instead);
                } catch (ApiError lookup) {
                    if (!which.test(lookup)) throw lookup;
                    return instead.apply(lookup);
                }
            });
        if (!(action instanceof Action.Write write)) return action;
        return new Action.Write(write.targets(), write.dryRun(), error -> {
            Step own = write.failed().apply(error);
            return own.equals(ABORT) && which.test(error) ? instead.apply(error) : own.ifFailed(which, instead);
        });
    }

    public Step report(Problem problem) {
        return and(new Action.Report(problem));
    }

    public Step announce(String reason, String message) {
        return and(new Action.Event("Normal", reason, message, true));
    }

    public Step warn(String reason, String message) {
        return and(new Action.Event("Warning", reason, message, true));
    }

    /** For Events that tell of a write which no later reconcile repeats. Those so far are sent even if the status cannot be stored. */
    public Step sentRegardless() {
        return new Step(
                actions.stream()
                        .map(action -> action instanceof Action.Event event
                                ? new Action.Event(event.type(), event.reason(), event.message(), false)
                                : action)
                        .toList(),
                next);
    }

    public Step count(OperationKind operation, Result result, String startedAt) {
        return and(new Action.Count(operation, result, startedAt));
    }

    public Step moved(long bytes, @Nullable Duration down) {
        return and(new Action.Moved(bytes, down));
    }

    public Step grown(GrowthCause cause) {
        return and(new Action.Grown(cause));
    }

    public Step tryAgainLater() {
        return and(new Action.TryAgainLater());
    }

    public Step acted(String reason, String message) {
        return acted(Progress.acted(reason, message));
    }

    public Step acted(Progress progress) {
        return then(ending(new Next.Acted(progress)));
    }

    /** No later operation runs meanwhile. */
    public Step waiting(String reason, String message) {
        return waiting(Progress.waiting(reason, message), Lock.EVERYTHING);
    }

    public Step waiting(Progress progress, Lock lock) {
        return then(ending(new Next.Wait(progress, lock)));
    }

    public Step watching(Progress progress) {
        return then(ending(new Next.Watch(progress)));
    }

    public Step blocked(Lock lock) {
        return then(ending(new Next.Blocked(lock)));
    }

    public Step abort(Problem problem) {
        return then(ending(new Next.Abort(problem)));
    }

    /** The usual answer to a refused write: report it, and let later operations do what the lock leaves them. */
    public static Function<ApiError, Step> stall(String field, Lock lock) {
        return error -> IDLE.report(error.problem(field)).blocked(lock);
    }

    private Step and(Action action) {
        return then(new Step(List.of(action), IDLE.next));
    }

    private static Step ending(Next next) {
        return new Step(List.of(), next);
    }
}
