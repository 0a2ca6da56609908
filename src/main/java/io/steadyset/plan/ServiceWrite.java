package io.steadyset.plan;

import io.steadyset.model.Stored;

/** One write to a Service; {@code service} is the whole object. */
public record ServiceWrite(Action action, Stored service, String field) {
    public enum Action {
        CREATE,
        UPDATE,
        DELETE
    }
}
