package io.steadyset.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.SteadySetSpec;
import io.steadyset.api.SteadySetStatus;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A StatefulSet that the operator owns. */
public record SteadySet(ObjectNode json) implements Resource {
    @Override
    public Kind kind() {
        return Kind.STEADY_SET;
    }

    public SteadySetSpec readSpec() {
        return Specs.read(spec(), SteadySetSpec.class);
    }

    @Override
    public SteadySetStatus readStatus() {
        return StoredStatus.of(this, SteadySetStatus.class).read();
    }

    /** The StatefulSet's fields, as they are written. */
    public SetSpec setSpec() {
        return new SetSpec(spec());
    }

    /** False when the count is left to whoever scales the StatefulSet. */
    public boolean setsReplicas() {
        return spec().hasNonNull("replicas");
    }

    /** The Services that the spec asks for. */
    public Set<String> serviceNames() {
        return Stream.concat(
                        Stream.of(setSpec().serviceName()),
                        readSpec().services().stream()
                                .map(service -> service.metadata().name()))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
    }

    @Override
    public Optional<String> specDigest() {
        return Optional.of(Json.digest(Json.copy(spec()).without("paused")));
    }
}
