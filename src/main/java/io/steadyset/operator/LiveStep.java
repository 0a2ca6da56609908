package io.steadyset.operator;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.EventReason;
import io.steadyset.kube.LiveCluster;
import io.steadyset.kube.Writer;
import io.steadyset.model.ApiError;
import io.steadyset.model.Problem;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.step.Call;
import io.steadyset.step.Progress;
import io.steadyset.step.Reply;
import io.steadyset.step.StatusNotStored;
import io.steadyset.step.Step;
import io.steadyset.step.Tally;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@link Step} of a reconcile: its requests go to the API server, and its status, Events and counts through a {@link StatusJournal}. */
record LiveStep(LiveCluster cluster, Clock clock, StatusJournal journal, Memory memory) implements Step {

    @Override
    public Instant now() {
        return journal.now();
    }

    @Override
    public ObjectNode write(Write write) {
        Stored answer = new Stored.Any(new Writer(cluster.api()).write(write));
        memory.ownWrites.note(write, answer, clock.instant());
        if (!(write instanceof Write.Absent)) journal.noteWrite(answer);
        return answer.json();
    }

    @Override
    public Optional<List<Reply>> call(List<Call> calls, Duration pause) {
        return memory.hookLine.ask(calls, pause);
    }

    @Override
    public Optional<Reply> replyTo(Call call) {
        return memory.hookLine.replyTo(call);
    }

    @Override
    public boolean turn(boolean begun) {
        memory.askedForTurn = true;
        return memory.turn.test(begun);
    }

    @Override
    public void store(@Nullable Progress progress) {
        try {
            journal.commit(requireNonNullElse(progress, journal.report.progress));
        } catch (ApiError e) {
            throw new StatusNotStored(e);
        }
    }

    @Override
    public void storeIntent() {
        if (journal.hasNewIntent()) store();
    }

    @Override
    public void report(Problem problem) {
        journal.report.problems.add(problem);
    }

    @Override
    public void announce(EventReason reason, String message) {
        journal.onceStored(journal.news.of(reason, message));
    }

    @Override
    public void announceNow(EventReason reason, String message) {
        memory.outbox.add(journal.news.of(reason, message));
    }

    @Override
    public void count(Tally tally) {
        Runnable counting = () -> journal.metrics.count(tally, now());
        if (tally instanceof Tally.Grown) memory.outbox.add(counting);
        else journal.onceStored(counting);
    }

    @Override
    public void tryAgainLater() {
        journal.report.retries = true;
    }

    @Override
    public boolean failing() {
        return memory.pacing.failing();
    }
}
