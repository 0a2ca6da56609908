package io.steadyset.set.plan;

import io.steadyset.api.Change;
import io.steadyset.api.Reason;
import io.steadyset.model.Problem;
import java.util.ArrayList;
import java.util.List;

/** The changes and problems that the planners find, and whether the user has approved the plan. */
public final class Draft {
    public final List<Change> changes = new ArrayList<>();
    final List<Problem> problems = new ArrayList<>();
    final boolean approved;

    public Draft(boolean approved) {
        this.approved = approved;
    }

    public void refuse(Reason reason, String field, String cause, String wayOut) {
        problems.add(Problem.of(reason, field, cause, wayOut));
    }
}
