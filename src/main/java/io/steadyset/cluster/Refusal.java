package io.steadyset.cluster;

import io.steadyset.plan.Problem;

/** Ends a pass with a problem to show the user. */
public final class Refusal extends RuntimeException {
    private final Problem problem;

    public Refusal(Problem problem) {
        super(problem.message(), null, false, false);
        this.problem = problem;
    }

    public Problem problem() {
        return problem;
    }
}
