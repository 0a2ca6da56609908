package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Options;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A VolumeMigration. The CRD's schema has checked the types. */
public record MigrationRequest(ObjectNode json) implements Stored {
    public enum Source {
        Copy,
        Empty,
        Previous
    }

    public static MigrationRequest of(Stored set, String name, ObjectNode spec) {
        ObjectNode migration = ChangeRequest.of(set, name, spec).json();
        return new MigrationRequest(migration.put("kind", Kind.MIGRATION.title()));
    }

    public String setName() {
        return spec().path("statefulSetName").asText();
    }

    public Source source() {
        return Source.valueOf(spec().path("source").asText("Copy"));
    }

    public Optional<String> volume() {
        return Optional.ofNullable(spec().path("volume").textValue());
    }

    /** Empty for all. */
    public List<Integer> ordinals() {
        return spec().path("ordinals").valueStream().map(JsonNode::asInt).toList();
    }

    public Optional<Duration> keepPrevious() {
        return Optional.ofNullable(spec().path("keepPrevious").textValue()).map(Options::duration);
    }

    public boolean runAsRoot() {
        return spec().path("runAsRoot").asBoolean();
    }

    public boolean finished() {
        return !condition("Complete").isMissingNode() || !condition("Failed").isMissingNode();
    }

    /** Named after the set. */
    public Stored asResource() {
        return new Stored.Any(Json.object()
                .set("metadata", Json.copy(metadata()).put("name", setName()).without("managedFields")));
    }
}
