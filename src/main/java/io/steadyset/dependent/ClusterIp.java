package io.steadyset.dependent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Ownership;
import io.steadyset.model.Stored;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives a cluster IP to a headless Service of ours that someone has applied an ordinary one over. The field is immutable, but
 * may be set anew on the way through the type ExternalName. So the Service is never deleted, and keeps its UID.
 */
public final class ClusterIp {
    private static final String FIELD = "clusterIP";

    private ClusterIp() {}

    /** The next update, if there is one to make. The Service is {@link Ownership#released} only after the last. */
    static Optional<ObjectNode> next(Stored service) {
        if (!service.annotation(Keys.OWN_SPEC).isEmpty())
            return Optional.of(restored(service).json());
        ObjectNode update = service.json().deepCopy();
        if (!service.spec().path(FIELD).asText().equals("None")
                || service.spec().path("ports").isEmpty()
                || !isWanted(service)) return Optional.empty();
        ObjectNode spec = update.withObject("/spec").remove(List.of(FIELD, "clusterIPs"));
        update.withObject("/metadata/annotations").put(Keys.OWN_SPEC, Json.text(spec));
        spec.remove(List.of("ipFamilies", "ipFamilyPolicy"));
        spec.put("type", "ExternalName").put("externalName", "steadyset.invalid");
        return Optional.of(update);
    }

    /** The Service with its own type again, if it was between the two updates. */
    public static Stored restored(Stored service) {
        if (service.annotation(Keys.OWN_SPEC).isEmpty()) return service;
        ObjectNode update = service.json().deepCopy();
        update.withObject("/metadata/annotations").remove(Keys.OWN_SPEC);
        if (service.spec().path("type").asText().equals("ExternalName"))
            update.set("spec", Json.parseOrEmpty(service.annotation(Keys.OWN_SPEC)));
        else update.withObject("/spec").remove("externalName");
        return new Stored.Any(update);
    }

    /** Only an applier's own record shows what it asked for. */
    private static boolean isWanted(Stored service) {
        JsonNode applied = Json.parseOrEmpty(service.annotation("kubectl.kubernetes.io/last-applied-configuration"))
                .path("spec");
        List<JsonNode> records = Stream.concat(
                        Stream.of(applied),
                        service.metadata()
                                .path("managedFields")
                                .valueStream()
                                .filter(entry ->
                                        entry.path("operation").asText().equals("Apply"))
                                .map(entry -> entry.at("/fieldsV1/f:spec")))
                .filter(JsonNode::isObject)
                .toList();
        return !records.isEmpty()
                && records.stream()
                        .noneMatch(spec -> Stream.of(FIELD, "clusterIPs", "f:" + FIELD, "f:clusterIPs")
                                .anyMatch(spec::has));
    }
}
