package io.steadyset.plan;

/** One write to a Service; {@code service} is the whole object. */
public record ServiceWrite(Action action, Stored service, String field) {
    public enum Action {
        CREATE,
        UPDATE,
        DELETE
    }
}
