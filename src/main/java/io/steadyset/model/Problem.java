package io.steadyset.model;

import io.steadyset.api.Reason;

/**
 * Something that cannot be done.
 *
 * @param cause a clause with no full stop
 * @param remedy whole sentences
 */
public record Problem(Reason reason, String field, String cause, String remedy) {
    public static Problem of(Reason reason, String field, String cause, String remedy) {
        return new Problem(reason, field, cause.replaceFirst("[.\\s]+$", ""), remedy);
    }

    public String message() {
        return field + ": " + cause + ". " + remedy;
    }

    /** With one more sentence at its end. */
    public Problem and(String sentence) {
        return new Problem(reason, field, cause, remedy + " " + sentence);
    }
}
