package io.steadyset.kube;

import io.steadyset.step.Call;
import io.steadyset.step.Reply;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One resource's calls to its pods. A reconcile places calls and a later reconcile picks up the answers, so none waits. */
public final class HookLine {
    /** An answer says how the pod was when it gave it. */
    private static final Duration FRESH = Duration.ofSeconds(5);

    private static final Duration FORGOTTEN = Duration.ofMinutes(1);

    private final HookCaller caller;
    private final Clock clock;
    private final Runnable wake;
    private final Map<List<String>, Round> rounds = new HashMap<>();

    /** @param answers null once they have been picked up */
    private record Round(Instant placed, @Nullable CompletableFuture<Answers> answers) {}

    private record Answers(List<Reply> replies, Instant at) {}

    /** @param wake starts a reconcile */
    public HookLine(HookCaller caller, Clock clock, Runnable wake) {
        this.caller = caller;
        this.clock = clock;
        this.wake = wake;
    }

    /** Empty until these very instances of the pods have all answered. */
    public Optional<List<Reply>> ask(List<Call> calls, Duration pause) {
        Instant now = clock.instant();
        rounds.values().removeIf(round -> now.isAfter(round.placed.plus(FORGOTTEN)));
        List<String> key = calls.stream().map(Call::identity).toList();
        if (isUnderWay(key)) return Optional.empty();
        Optional<List<Reply>> replies = pickUp(key)
                .filter(answers -> now.isBefore(answers.at.plus(FRESH)))
                .map(Answers::replies);
        Round last = rounds.get(key);
        if (replies.isEmpty() && (last == null || !now.isBefore(last.placed.plus(pause))))
            rounds.put(key, new Round(now, place(calls)));
        return replies;
    }

    /** Empty while the call is under way. An earlier process may have placed it. */
    public Optional<Reply> replyTo(Call call) {
        List<String> key = List.of(call.identity());
        return isUnderWay(key)
                ? Optional.empty()
                : Optional.of(
                        pickUp(key).map(answers -> answers.replies.get(0)).orElse(Reply.none("its answer was lost")));
    }

    private boolean isUnderWay(List<String> key) {
        Round round = rounds.get(key);
        return round != null && round.answers != null && !round.answers.isDone();
    }

    private Optional<Answers> pickUp(List<String> key) {
        Round round = rounds.get(key);
        if (round == null || round.answers == null) return Optional.empty();
        rounds.put(key, new Round(round.placed, null));
        return Optional.of(round.answers.join());
    }

    private CompletableFuture<Answers> place(List<Call> calls) {
        List<CompletableFuture<Reply>> replies =
                calls.stream().map(call -> caller.call(call.pod(), call.hook())).toList();
        CompletableFuture<Answers> answers = CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> new Answers(
                        replies.stream().map(CompletableFuture::join).toList(), clock.instant()));
        var unused = answers.thenRunAsync(wake);
        return answers;
    }
}
