package io.steadyset.controller;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** The operator's settings, each an environment variable such as {@code STEADYSET_RESIZE_DEADLINE}. */
@ConfigMapping(prefix = "steadyset")
public interface Settings {
    /** The namespaces to watch; all if empty. */
    Optional<Set<String>> namespaces();

    /** The same for the API's paths, in which the empty string stands for all. */
    default Set<String> watched() {
        return namespaces().orElse(Set.of(""));
    }

    /** The Lease for leader election, in the operator's own namespace; none if empty. */
    Optional<String> lease();

    /** A label selector for the resources that this instance handles; all if empty. */
    Optional<String> selector();

    /** How long a storage driver may take before the resource is stalled. */
    @WithDefault("3m")
    Duration resizeDeadline();
}
