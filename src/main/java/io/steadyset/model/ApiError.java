package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Reason;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An answer other than success, or with code 0 no answer at all. */
public final class ApiError extends RuntimeException {
    /** How the server words it when a role is missing. */
    public static final String NO_ROLE = "forbidden: User";

    private static final int LONGEST_CAUSE = 600;

    private final int code;
    private final JsonNode status;

    public ApiError(int code, JsonNode status) {
        super(status.path("message").asText("HTTP " + code), null, false, false);
        this.code = code;
        this.status = status;
    }

    public int code() {
        return code;
    }

    /** What we read has changed or gone since. Looking again is the cure. */
    public boolean outdated() {
        return !denied() && (code == 409 || code == 404 || (code == 422 && says("metadata.uid")));
    }

    /** An admission webhook or policy may refuse with any code. With 429 or a server error, it asks for another try. */
    private boolean denied() {
        return code / 100 == 4 && code != 429 && (says("denied the request") || says("denied request"));
    }

    public boolean alreadyExists() {
        return !denied() && status.path("reason").asText().equals("AlreadyExists");
    }

    public boolean invalid() {
        return (code == 400 || code == 422) && !outdated();
    }

    /** The server understood and said no, so trying again at once is of no use. */
    public boolean refused() {
        return invalid() || code == 403 || code == 413 || denied();
    }

    /** A role is missing, or not loaded yet. That says nothing about the request itself. */
    public boolean unauthorised() {
        return code == 403 && says(NO_ROLE);
    }

    /** The only kind of refusal that is a reason to ask for something else, or to count a failure. */
    public boolean refusedOnItsMerits() {
        return refused() && !unauthorised();
    }

    /** Not found, and not because an object is missing. */
    public boolean noSuchPath() {
        return code == 404 && !denied() && !says("\" not found");
    }

    public String brief() {
        return brief(text());
    }

    public boolean says(String text) {
        return text().contains(text);
    }

    public boolean namespaceTerminating() {
        return causes().anyMatch(cause -> cause.path("reason").asText().equals("NamespaceTerminating"));
    }

    /** The refusal as the user should read it. {@code field} stands in where the server names none. */
    public Problem problem(String field) {
        if (says("exceeded quota") || says("failed quota")) {
            return Problem.of(Reason.QuotaExceeded, field, brief(text()), "Raise the ResourceQuota, or ask for less.");
        }
        if (invalid() && !says("denied")) {
            String causes = causes().filter(cause -> cause.hasNonNull("field"))
                    .limit(3)
                    .map(cause -> cause.path("field").asText() + ": "
                            + cause.path("message").asText())
                    .collect(Collectors.joining("; "));
            String cause = causes.isEmpty()
                    ? text().replaceFirst("^.* cannot be handled as a \\w+: (strict decoding error: |json: )?", "")
                    : causes;
            return Problem.of(Reason.InvalidSpec, field, brief(cause), "Correct the spec.");
        }
        return Problem.of(Reason.RequestRefused, field, brief(text()), "Remove the cause; the operator keeps trying.");
    }

    private String text() {
        return String.valueOf(getMessage());
    }

    private Stream<JsonNode> causes() {
        return status.at("/details/causes").valueStream();
    }

    private static String brief(String text) {
        return text.length() <= LONGEST_CAUSE ? text : text.substring(0, LONGEST_CAUSE) + "…";
    }
}
