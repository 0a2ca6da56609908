package io.steadyset.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.EventReason;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Write;
import io.steadyset.step.Call;
import io.steadyset.step.Progress;
import io.steadyset.step.Reply;
import io.steadyset.step.Step;
import io.steadyset.step.Tally;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Step} for work that has no status, such as clearing what a deleted resource has left. It calls no pod and counts
 * nothing.
 *
 * @param announcer sends an Event at once
 */
public record DirectStep(LiveCluster cluster, Clock clock, BiConsumer<EventReason, String> announcer) implements Step {

    @Override
    public Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.SECONDS);
    }

    @Override
    public ObjectNode write(Write write) {
        return new Writer(cluster.api()).write(write);
    }

    @Override
    public Optional<List<Reply>> call(List<Call> calls, Duration pause) {
        return Optional.empty();
    }

    @Override
    public Optional<Reply> replyTo(Call call) {
        return Optional.empty();
    }

    @Override
    public boolean turn(boolean begun) {
        return true;
    }

    @Override
    public void store(@Nullable Progress progress) {}

    @Override
    public void storeIntent() {}

    @Override
    public void report(Problem problem) {
        throw new Refusal(problem);
    }

    @Override
    public void announce(EventReason reason, String message) {
        announceNow(reason, message);
    }

    @Override
    public void announceNow(EventReason reason, String message) {
        announcer.accept(reason, message);
    }

    @Override
    public void count(Tally tally) {}

    @Override
    public void tryAgainLater() {}

    @Override
    public boolean failing() {
        return false;
    }
}
