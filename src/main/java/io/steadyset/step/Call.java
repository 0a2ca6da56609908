package io.steadyset.step;

import io.steadyset.api.Hook;
import io.steadyset.model.Json;
import io.steadyset.model.Pod;
import java.util.List;

/**
 * A hook, for one pod.
 *
 * @param field where the spec has the hook, such as {@code restarts.check}
 */
public record Call(String field, Pod pod, Hook hook) {
    /** Equal for two calls only if the answer to one holds for the other. */
    public String identity() {
        return Json.digest(List.of(field, pod.instance(), hook.toString()));
    }
}
