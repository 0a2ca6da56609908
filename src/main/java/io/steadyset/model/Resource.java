package io.steadyset.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Status;
import java.util.Optional;

/** An object of one of our own kinds. */
public sealed interface Resource extends Stored permits SteadySet, OneOff, VolumeAutoscaler, StatefulSetPolicy {
    Kind kind();

    /** A new copy of the status, as far as this version understands it. */
    Status readStatus();

    static Resource of(Kind kind, ObjectNode json) {
        return switch (kind) {
            case STEADY_SET -> new SteadySet(json);
            case CHANGE -> new StatefulSetChange(json);
            case MIGRATION -> new VolumeMigration(json);
            case AUTOSCALER -> new VolumeAutoscaler(json);
            case POLICY -> new StatefulSetPolicy(json);
            default -> throw new IllegalArgumentException(kind.name());
        };
    }

    /** Empty for an object of any other kind. */
    static Optional<Resource> of(Stored object) {
        return Kind.OURS.stream()
                .filter(kind -> kind.title().equals(object.json().path("kind").asText()))
                .findFirst()
                .map(kind -> of(kind, object.json()));
    }

    /** Identifies the spec that a plan is approved for. Empty for a spec that cannot be edited. */
    default Optional<String> specDigest() {
        return Optional.empty();
    }

    /** An owner reference to this resource. */
    default ObjectNode reference() {
        return Json.object()
                .put("apiVersion", Keys.API_VERSION)
                .put("kind", kind().title())
                .put("name", name())
                .put("uid", uid());
    }
}
