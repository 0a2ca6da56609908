package io.steadyset.autoscaling.usage;

import io.steadyset.api.Reason;
import io.steadyset.model.Problem;
import io.steadyset.model.Reading;
import io.steadyset.model.Refusal;
import io.steadyset.model.WatchedClaim;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Where usage comes from. One request answers for all claims of a target. */
interface UsageSource {
    String target(WatchedClaim claim, WatchedClaim.Mount mount);

    /** By {@link Reading#key}. It throws a {@link Refusal}, or fails with one, that says what to set. */
    CompletableFuture<Map<String, Reading>> ask(String target);

    /** The source's certificate cannot be verified, so it was sent nothing. */
    final class Unverified extends RuntimeException {
        final Problem problem;

        Unverified(Problem problem) {
            super(problem.message(), null, false, false);
            this.problem = problem;
        }
    }

    static Refusal unknown(String cause, String remedy) {
        return new Refusal(Problem.of(Reason.UsageUnknown, "volumes", cause, remedy));
    }
}
