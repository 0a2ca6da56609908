package io.steadyset.kube;

import io.steadyset.api.Hook;
import io.steadyset.model.Pod;
import io.steadyset.step.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One resource's calls to its pods, one at a time. A reconcile places a call and a later reconcile picks up the answer, so none waits. */
public final class HookLine {
    private static final Duration BETWEEN_CALLS = Duration.ofSeconds(2);
    /** An answer says how the pod was when it gave it. */
    private static final Duration FRESH = Duration.ofSeconds(20);

    private final HookCaller caller;
    private @Nullable CompletableFuture<Reply> pending;
    private String subject = "";
    private Instant placed = Instant.EPOCH;

    public HookLine(HookCaller caller) {
        this.caller = caller;
    }

    /** Empty until this very instance of the pod has answered this call. */
    public Optional<Reply> ask(Pod pod, Hook hook, Instant now) {
        String question = pod.instance() + hook;
        if (pending != null && !pending.isDone()) return Optional.empty();
        Reply answer = pending == null ? null : pending.join();
        pending = null;
        if (answer != null && subject.equals(question) && now.isBefore(placed.plus(FRESH))) return Optional.of(answer);
        if (!subject.equals(question) || !now.isBefore(placed.plus(BETWEEN_CALLS))) {
            subject = question;
            placed = now;
            pending = caller.call(pod, hook);
        }
        return Optional.empty();
    }
}
