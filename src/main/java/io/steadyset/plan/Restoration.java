package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Footprint;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A set that someone has deleted around its pods comes back as those pods know it. What has been
 * edited meanwhile then takes the ordinary way, with its checks and its fewest restarts.
 *
 * @param template the newest one that the pods have
 */
record Restoration(Snapshot snapshot, JsonNode template, Footprint footprint) {

    /** Takes out of the wanted spec what the pods do not have yet. */
    void applyTo(ObjectNode spec) {
        SetSpec wanted = new SetSpec(spec);
        spec.set("template", template);
        if (!wanted.selector().matches(wanted.podLabels())) spec.set("selector", footprint.selector());

        Set<String> mounted = InPlace.containers(template.path("spec"))
                .flatMap(container -> Stream.of("volumeMounts", "volumeDevices")
                        .flatMap(list -> container.path(list).findValuesAsText("name").stream()))
                .collect(Collectors.toCollection(TreeSet::new));
        template.at("/spec/volumes")
                .forEach(volume -> mounted.remove(volume.path("name").asText()));
        Stream<JsonNode> kept = wanted.claimTemplates().stream()
                .filter(claim -> mounted.contains(claim.name())
                        || footprint.claimTemplates().contains(claim.name()))
                .map(ClaimTemplate::json);
        Stream<JsonNode> removed = mounted.stream()
                .filter(name -> wanted.claimTemplate(name).isEmpty())
                .flatMap(name -> fromClaim(name).stream());
        Json.putUnlessEmpty(spec, SetSpec.CLAIM_TEMPLATES, Json.array(Stream.concat(kept, removed)));
    }

    private Optional<JsonNode> fromClaim(String name) {
        return snapshot.claims().stream()
                .filter(claim -> Ordinals.stem(claim.name()).equals(name + "-" + snapshot.name()))
                .findFirst()
                .map(claim -> {
                    ObjectNode made = Json.object();
                    made.putObject("metadata").put("name", name);
                    return made.set("spec", Json.copy(claim.spec()).without("volumeName"));
                });
    }
}
