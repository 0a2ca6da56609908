package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** The status of a kind that stops pods. */
@RegisterForReflection
public class StoppingStatus extends Status {
    public @Nullable StopStatus stop;
}
