package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.LastKnownSet;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Ordinals;
import io.steadyset.model.PodSpecs;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.strategy.UpdateStrategy;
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
record Restoration(Snapshot snapshot, JsonNode template, LastKnownSet lastKnown) {

    /** The wanted spec without what the pods do not have yet; empty if what they left makes no valid one. */
    Optional<ObjectNode> of(SetSpec wanted) {
        ObjectNode spec = Json.copy(wanted.json()).set("template", template);
        if (!snapshot.standingPods().allMatch(pod -> wanted.selector().matches(pod.labels())))
            spec.set("selector", lastKnown.selector());
        // Whether a rollout goes on is for the next plan to say.
        if (snapshot.revisions().size() > 1) UpdateStrategy.ON_DELETE.putOn(spec);

        Set<String> mounted = PodSpecs.containers(template.path("spec"))
                .flatMap(container -> Stream.of("volumeMounts", "volumeDevices")
                        .flatMap(list -> container.path(list).findValuesAsText("name").stream()))
                .collect(Collectors.toCollection(TreeSet::new));
        template.at("/spec/volumes")
                .forEach(volume -> mounted.remove(volume.path("name").asText()));
        Stream<JsonNode> kept = wanted.claimTemplates().stream()
                .filter(claim -> mounted.contains(claim.name())
                        || lastKnown.claimTemplates().contains(claim.name()))
                .map(ClaimTemplate::json);
        Stream<JsonNode> removed = mounted.stream()
                .filter(name -> wanted.claimTemplate(name).isEmpty())
                .flatMap(name -> fromClaim(name).stream());
        Json.putUnlessEmpty(spec, SetSpec.CLAIM_TEMPLATES, Json.array(Stream.concat(kept, removed)));
        SetSpec restored = new SetSpec(spec);
        return Optional.of(spec)
                .filter(any -> restored.selector().matches(restored.podLabels())
                        && restored.claimNames().containsAll(mounted));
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
