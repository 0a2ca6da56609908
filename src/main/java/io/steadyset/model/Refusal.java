package io.steadyset.model;

/** Ends a reconcile with a problem to show the user. */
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
