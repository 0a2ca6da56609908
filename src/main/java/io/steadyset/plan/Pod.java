package io.steadyset.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;

/** A pod of the set. */
public record Pod(ObjectNode json) implements Stored {
    public static final String REVISION = "controller-revision-hash";

    public int ordinal() {
        return Ordinals.of(name());
    }

    public String revision() {
        return label(REVISION);
    }

    public String subdomain() {
        return spec().path("subdomain").asText();
    }

    public boolean running() {
        return !terminating() && status().path("phase").asText().equals("Running");
    }

    public boolean ready() {
        return running() && !condition("Ready").isMissingNode();
    }

    public int restartCount() {
        return Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(list -> status().path(list).valueStream())
                .mapToInt(container -> container.path("restartCount").asInt())
                .sum();
    }

    public boolean mounts(String claim) {
        return spec().path("volumes")
                .valueStream()
                .anyMatch(volume ->
                        volume.at("/persistentVolumeClaim/claimName").asText().equals(claim));
    }
}
