package io.steadyset.webhook;

import io.steadyset.model.Refusal;
import io.steadyset.set.Preview;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Runs the checks that read much of the cluster. If one failed the whole review, or made it late, the API server would go
 * on as if there were no webhook.
 *
 * @param preview its requests end before the API server stops waiting for the webhook
 * @param failed logs and counts a failure
 */
record Checks(Preview preview, Consumer<RuntimeException> failed) {
    static final String UNFINISHED = "SteadySet could not finish checking this request.";

    /** Empty if the check could not finish. */
    <T> Optional<T> attempt(Supplier<T> check) {
        try {
            return Optional.of(check.get());
        } catch (Refusal refusal) {
            throw refusal;
        } catch (RuntimeException e) {
            failed.accept(e);
            return Optional.empty();
        }
    }
}
