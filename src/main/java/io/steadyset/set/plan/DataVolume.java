package io.steadyset.set.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.api.SteadySetSpec;
import io.steadyset.model.Json;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import java.util.Optional;

/** Spells out {@code spec.dataVolume} as a claim template, a mount and a group that may write to it. */
public final class DataVolume {
    private static final String NAME = "data";
    private static final int GROUP = 1000;

    private DataVolume() {}

    /**
     * Adds them to a spec that the API server has yet to validate; where its shape is wrong, that is left to the server to say.
     *
     * @param assignsGroups whether the cluster gives each pod an fsGroup, and rejects any other
     */
    public static Optional<Problem> addTo(ObjectNode spec, SteadySetSpec.DataVolume options, boolean assignsGroups) {
        if (!(spec.at("/template/spec") instanceof ObjectNode pod)
                || !pod.path("containers").isArray()) return Optional.empty();
        String wanted = requireNonNullElse(
                options.container(), pod.at("/containers/0/name").asText());
        String path = requireNonNullElse(options.mountPath(), "");
        if (!(pod.path("containers")
                        .valueStream()
                        .filter(each -> each.path("name").asText().equals(wanted))
                        .findFirst()
                        .orElse(null)
                instanceof ObjectNode container)) {
            return refuse(
                    "container",
                    "the pod template has no container " + wanted,
                    "Name one that it has, or leave this out for the first.");
        }
        if (pod.path("volumes")
                .valueStream()
                .anyMatch(volume -> volume.path("name").asText().equals(NAME))) {
            return refuse(
                    "mountPath",
                    "the pod template already has a volume called " + NAME,
                    "Rename that volume, or remove dataVolume.");
        }
        Optional<String> mounted = container
                .path("volumeMounts")
                .valueStream()
                .filter(mount ->
                        Structure.trimmed(mount.path("mountPath").asText()).equals(Structure.trimmed(path)))
                .map(mount -> mount.path("name").asText())
                .findFirst();
        if (mounted.isPresent() && !mounted.get().equals(NAME)) {
            return refuse(
                    "mountPath",
                    "container " + wanted + " already mounts " + mounted.get() + " at " + path,
                    "Choose another path, or remove that mount.");
        }
        if (mounted.isEmpty())
            append(container, "volumeMounts", Json.object().put("name", NAME).put("mountPath", path));

        if (new SetSpec(spec).claimTemplate(NAME).isEmpty()) {
            ObjectNode template = Json.object();
            template.putObject("metadata").put("name", NAME);
            template.withArray("/spec/accessModes").add("ReadWriteOnce");
            template.withObject("/spec/resources/requests").put("storage", "1Gi");
            append(spec, SetSpec.CLAIM_TEMPLATES, template);
        }
        if (!assignsGroups
                && !pod.path("securityContext").hasNonNull("fsGroup")
                && (!pod.hasNonNull("securityContext")
                        || pod.path("securityContext").isObject())) {
            pod.withObjectProperty("securityContext").put("fsGroup", GROUP);
        }
        return Optional.empty();
    }

    private static void append(ObjectNode parent, String list, JsonNode item) {
        if (!parent.hasNonNull(list) || parent.path(list).isArray())
            parent.withArrayProperty(list).add(item);
    }

    private static Optional<Problem> refuse(String field, String cause, String wayOut) {
        return Optional.of(Problem.of(Reason.InvalidSpec, "dataVolume." + field, cause, wayOut));
    }
}
