package io.steadyset.reconcile;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.ApiError;
import io.steadyset.model.Refusal;
import io.steadyset.model.Target;
import io.steadyset.operation.Action;
import io.steadyset.operation.Answers;
import io.steadyset.operation.Lookups;
import io.steadyset.operation.Next;
import io.steadyset.operation.Reply;
import io.steadyset.operation.Step;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes one {@link Step}, action by action. Every failed write goes through here, to the answer that the step has for it. */
public final class StepTaker {
    private final Consumer<Action.Entry> journal;
    private final Effects effects;
    private final Lookups cluster;
    private final Supplier<Instant> clock;

    private final Map<Target, ObjectNode> landed = new HashMap<>();
    private final Set<Target> refused = new HashSet<>();
    private Optional<Reply> reply = Optional.empty();

    private StepTaker(Consumer<Action.Entry> journal, Effects effects, Lookups cluster, Supplier<Instant> clock) {
        this.journal = journal;
        this.effects = effects;
        this.cluster = cluster;
        this.clock = clock;
    }

    /** Throws where the step aborts. */
    public static Next take(
            Step step, Consumer<Action.Entry> journal, Effects effects, Lookups cluster, Supplier<Instant> clock) {
        Next next = new StepTaker(journal, effects, cluster, clock).take(step);
        if (next instanceof Next.Abort abort) throw new Refusal(requireNonNull(abort.problem()));
        return next;
    }

    private Next take(Step step) {
        for (Action action : step.actions()) {
            Next next = take(action);
            if (!(next instanceof Next.Idle)) return next;
        }
        return step.next();
    }

    private Next take(Action action) {
        if (action instanceof Action.Decide decide)
            return take(decide.next().apply(new Answers(landed, refused, reply, clock.get())));
        if (action instanceof Action.Write write) return attempt(() -> write(write), write.failed());
        if (action instanceof Action.Store store) return attempt(() -> journal.accept(store), store.failed());
        if (action instanceof Action.Call call) reply = effects.call(call);
        else journal.accept((Action.Entry) action);
        return Step.IDLE.next();
    }

    private void write(Action.Write write) {
        if (write.dryRun()) {
            for (Target target : write.targets()) {
                Optional<ApiError> error = cluster.dryRun(target);
                if (error.isPresent()) throw error.get();
            }
            return;
        }
        try {
            effects.write(write.targets(), landed::put);
        } catch (ApiError e) {
            write.targets().stream()
                    .filter(target -> !landed.containsKey(target))
                    .forEach(refused::add);
            throw e;
        }
    }

    private Next attempt(Runnable request, Function<ApiError, Step> failed) {
        try {
            request.run();
            return Step.IDLE.next();
        } catch (ApiError e) {
            Next next = take(failed.apply(e));
            if (next.equals(Step.ABORT.next())) throw e;
            return next;
        }
    }
}
