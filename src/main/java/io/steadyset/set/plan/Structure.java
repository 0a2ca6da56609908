package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Reason;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Checks the changes that tie the pod template to immutable fields: the selector, and which claim templates there are. */
record Structure(Snapshot snapshot, SetSpec from, SetSpec to, Draft draft) {

    boolean selectorMayChange() {
        if (from.selector().equals(to.selector()) || snapshot.strangers().isEmpty()) return true;
        draft.refuse(
                Reason.SelectorConflict,
                "selector",
                to.selector().query() + " also selects " + snapshot.strangers().get(0)
                        + ", which belongs to another workload",
                "Choose labels that only these pods have, or go back to "
                        + from.selector().query() + ".");
        return false;
    }

    /** Whether this spec would give the pod the claims that it has, at the same paths. */
    static boolean mountsAlike(Pod pod, SetSpec spec) {
        return claimsByMount(pod.spec(), List.of(), ClaimTemplate::field)
                .equals(claimsByMount(
                        spec.template().path("spec"),
                        spec.claimTemplates(),
                        template -> "claim " + template.name() + "-" + pod.name()));
    }

    private static Map<String, String> claimsByMount(
            JsonNode pod, List<ClaimTemplate> templates, Function<ClaimTemplate, String> naming) {
        Map<String, String> volumes = new HashMap<>();
        pod.path("volumes")
                .valueStream()
                .filter(volume -> volume.has("persistentVolumeClaim"))
                .forEach(volume -> volumes.put(
                        volume.path("name").asText(),
                        "claim " + volume.at("/persistentVolumeClaim/claimName").asText()));
        templates.forEach(template -> volumes.put(template.name(), naming.apply(template)));
        Map<String, String> mounts = new TreeMap<>();
        for (JsonNode container : pod.path("containers")) {
            Map.of("volumeMounts", "mountPath", "volumeDevices", "devicePath")
                    .forEach((list, path) -> container.path(list).forEach(mount -> {
                        String claim = volumes.get(mount.path("name").asText());
                        if (claim != null)
                            mounts.put(
                                    "[" + container.path("name").asText() + "]." + list + "["
                                            + trimmed(mount.path(path).asText()) + "]",
                                    claim);
                    }));
        }
        return mounts;
    }

    static String trimmed(String path) {
        return path.replaceFirst("(?<=.)/+$", "");
    }
}
