package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** {@code spec.persistentVolumeClaimRetentionPolicy}. */
@RegisterForReflection
public record Retention(Policy whenDeleted, Policy whenScaled) {
    public static final Retention RETAIN = new Retention(Policy.Retain, Policy.Retain);

    public enum Policy {
        @JsonEnumDefaultValue
        Retain,
        Delete
    }

    /** Named as the fields are. */
    public enum When {
        whenDeleted,
        whenScaled
    }

    public Retention {
        whenDeleted = requireNonNullElse(whenDeleted, Policy.Retain);
        whenScaled = requireNonNullElse(whenScaled, Policy.Retain);
    }

    public boolean deletes(When when) {
        return (when == When.whenDeleted ? whenDeleted : whenScaled) == Policy.Delete;
    }
}
