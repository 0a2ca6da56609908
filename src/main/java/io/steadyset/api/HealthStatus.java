package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What must be remembered about failing pods. Most timers need nothing here: they run from the pods' own timestamps. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@RegisterForReflection
public final class HealthStatus {
    /** By pod. Kept because the line may scroll out of the part of the log that is read. */
    public Map<String, LogMatch> logMatches = new TreeMap<>();
    /** By pod instance, for those whose startup probe outlasted the timeout: when it passed, or empty until then. */
    public Map<String, String> lateStarts = new TreeMap<>();
    /** By pod. */
    public Map<String, Restarts> restarts = new TreeMap<>();

    /** By UID, the pods that have been unready since before the latest edit; true for one that is known to have failed. */
    public Map<String, Boolean> beforeEdit = new TreeMap<>();

    public @Nullable Missing missing;
    public @Nullable Blamed blamed;
    public @Nullable Good good;
    public @Nullable Failed failed;

    /** @param line the configured text, never the log's own */
    public record LogMatch(String instance, String container, String line) {}

    /** @param uid the pod that was last allowed to be replaced */
    public record Restarts(int count, String at, String uid, String revision) {}

    /** A pod that the set has failed to create, and since when. */
    public record Missing(String pod, long generation, String since) {}

    /**
     * The last template on which all pods were ready.
     *
     * @param outline which of the template's fields were the user's
     * @param structure a digest of the selector and the claim names that the template is valid with
     */
    public record Good(ObjectNode template, ObjectNode outline, String structure) {}

    /** A revision that is kept from further pods until this one works on it. */
    public record Blamed(String revision, String pod, Reason reason, String cause) {}

    /**
     * A template that failed.
     *
     * @param written its digest
     * @param restored whether the set has had the good one since
     */
    public record Failed(String written, boolean restored, String cause) {}
}
