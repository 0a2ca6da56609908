package io.steadyset.set.recreation;

import io.steadyset.api.Reason;
import io.steadyset.api.RefusedRecreation;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Spaces out the attempts at a recreate whose refusal no dry run shows. */
record Retry(RecreationRun recreate) {
    private static final List<Duration> PAUSES =
            List.of(Duration.ofSeconds(30), Duration.ofMinutes(2), Duration.ofMinutes(10));

    void note(ApiError error) {
        int before = earlier().map(RefusedRecreation::attempts).orElse(0);
        recreate.set().status().refusedRecreation = new RefusedRecreation(
                Json.digest(recreate.state().changes()),
                error.brief(),
                before + 1,
                recreate.step()
                        .now()
                        .plus(PAUSES.get(Math.min(before, PAUSES.size() - 1)))
                        .toString());
    }

    /** Empty if the recreate may be tried now. */
    Optional<Problem> pause(String fields) {
        return earlier()
                .filter(refused -> recreate.step().now().isBefore(Instant.parse(refused.retryAt())))
                .map(refused -> Problem.of(
                        Reason.RequestRefused,
                        fields,
                        "the new StatefulSet was refused, so the old one is restored: " + refused.cause(),
                        "Remove the cause, or revert the edit. The next attempt is at " + refused.retryAt() + "."));
    }

    private Optional<RefusedRecreation> earlier() {
        return Optional.ofNullable(recreate.set().status().refusedRecreation)
                .filter(refused ->
                        refused.changes().equals(Json.digest(recreate.state().changes())));
    }
}
