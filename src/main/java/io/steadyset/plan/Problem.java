package io.steadyset.plan;

import io.steadyset.api.Reason;

/** Something that cannot be done. The message names the field, the cause and the way out. */
public record Problem(Reason reason, String message) {

    public static Problem of(Reason reason, String field, String cause, String wayOut) {
        return new Problem(reason, field + ": " + cause.replaceFirst("[.\\s]+$", "") + ". " + wayOut);
    }
}
