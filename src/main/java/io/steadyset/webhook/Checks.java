package io.steadyset.webhook;

import io.steadyset.model.Refusal;
import io.steadyset.set.Preview;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Runs the checks that a request can be held without. They only refuse early or warn, and the operator makes them again.
 * So one that fails, or that a slow API server does not answer, must not cost the request its verdict.
 *
 * @param preview its requests end before the API server stops waiting for the webhook
 * @param failed logs and counts a failure
 */
record Checks(Preview preview, Consumer<RuntimeException> failed) {
    Verdict attempt(Supplier<Verdict> check) {
        try {
            return check.get();
        } catch (Refusal refusal) {
            throw refusal;
        } catch (RuntimeException e) {
            failed.accept(e);
            return Verdict.warn(
                    List.of(
                            "SteadySet could not finish checking this request. To see what becomes of it: kubectl steadyset status"));
        }
    }
}
