package io.steadyset.operation.recreation;

import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RefusedRecreation;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Problem;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Spaces out the attempts at a recreate whose refusal no dry run shows. */
record Retry(View view, RecreationStatus state) {
    private static final List<Duration> PAUSES =
            List.of(Duration.ofSeconds(30), Duration.ofMinutes(2), Duration.ofMinutes(10));

    Step note(ApiError error) {
        int before = earlier().map(RefusedRecreation::attempts).orElse(0);
        RefusedRecreation refused = new RefusedRecreation(
                Json.digest(state.changes()),
                error.brief(),
                before + 1,
                view.now().plus(PAUSES.get(Math.min(before, PAUSES.size() - 1))).toString());
        return Step.begin().edit(status -> status.refusedRecreation = refused);
    }

    /** Idle if the recreate may be tried now. */
    Step await(String fields) {
        return earlier()
                .filter(refused -> view.now().isBefore(Instant.parse(refused.retryAt())))
                .map(refused -> Step.begin()
                        .report(Problem.of(
                                Reason.RequestRefused,
                                fields,
                                "the new StatefulSet was refused, so the old one is restored: " + refused.cause(),
                                "Remove the cause, or revert the edit. The next attempt is at " + refused.retryAt()
                                        + "."))
                        .blocked(Lock.NOTHING))
                .orElse(Step.IDLE);
    }

    private Optional<RefusedRecreation> earlier() {
        return Optional.ofNullable(view.status().refusedRecreation)
                .filter(refused -> refused.changes().equals(Json.digest(state.changes())));
    }
}
