package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A StatefulSetPolicy's status. */
@RegisterForReflection
public final class PolicyStatus extends Status {
    public int setCount;

    /** The API server reads this list: it denies the StatefulSet controller the deletion of these sets' pods. */
    public List<Entry> sets = List.of();

    /** Since when a set has been listed that was not seen to be held. */
    public @Nullable String unheldSince;

    /**
     * @param held whether a dry run has shown that its pods are held; null while it has none
     * @param work the StatefulSetChange or VolumeMigration that is at work on the set
     * @param reason that resource's, as is {@code message}
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Entry(
            String name,
            @Nullable Boolean held,
            @Nullable String work,
            String reason,
            @Nullable String message) {}

    public Optional<Entry> entry(String set) {
        return sets.stream().filter(entry -> entry.name().equals(set)).findFirst();
    }
}
