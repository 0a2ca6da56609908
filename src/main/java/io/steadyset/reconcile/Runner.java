package io.steadyset.reconcile;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import io.steadyset.operation.Action;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Lookups;
import io.steadyset.operation.Next;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Reply;
import io.steadyset.operation.View;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Goes down the list of {@link Work} for one goal. */
public record Runner(Journal journal, Effects effects, Lookups cluster, View.Recent recent) implements Effects {
    /** Settled if no operation has acted or waits. */
    public Progress run(Goal goal, @Nullable LiveSet set, @Nullable Snapshot snapshot) {
        return run(List.of(Work.values()), goal, set, snapshot);
    }

    Progress run(List<Work> list, Goal goal, @Nullable LiveSet set, @Nullable Snapshot snapshot) {
        Lock lock = Lock.NOTHING;
        Progress firstWait = null;
        Progress lastWatch = Progress.SETTLED;
        for (Work work : list) {
            if (!work.serves(journal.kind(), goal)
                    || lock.includes(work.operation().heldBy())) continue;
            View view = new View(
                    goal,
                    journal.kind(),
                    journal.stored(),
                    journal.resource(),
                    journal.status(),
                    set,
                    snapshot,
                    cluster,
                    recent,
                    journal.now());
            Next next = StepTaker.take(work.operation().next(view), journal::enter, this, cluster, journal::now);
            if (next instanceof Next.Acted acted) return acted.progress();
            if (next instanceof Next.Watch watch) lastWatch = watch.progress();
            if (next instanceof Next.Blocked blocked) lock = Collections.max(List.of(lock, blocked.lock()));
            if (next instanceof Next.Wait wait) {
                lock = Collections.max(List.of(lock, wait.lock()));
                firstWait = requireNonNullElse(firstWait, wait.progress());
            }
        }
        return requireNonNullElse(firstWait, lock == Lock.EVERYTHING ? Progress.SETTLED : lastWatch);
    }

    @Override
    public void write(List<Target> targets, BiConsumer<Target, ObjectNode> landed) {
        effects.write(targets, (target, answer) -> {
            if (target.kind() == journal.kind()) journal.wrote(answer);
            landed.accept(target, answer);
        });
    }

    @Override
    public Optional<Reply> call(Action.Call call) {
        return effects.call(call);
    }
}
