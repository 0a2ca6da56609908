package io.steadyset.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The pod of a Job that runs one of a workload's images, on the node of one of its pods and as that pod's user. It has none of the
 * workload's labels and mounts no claim.
 */
public record HookPod(Pod pod) {
    public static final String CONTAINER = "hook";

    private static final List<String> INHERITED = List.of(
            "serviceAccountName",
            "imagePullSecrets",
            "tolerations",
            "runtimeClassName",
            "hostUsers",
            "dnsConfig",
            "hostAliases",
            "securityContext",
            "enableServiceLinks");
    private static final List<String> SETTINGS = List.of("secret", "configMap", "projected");

    /** Runs the command with the container's environment, and its Secrets and ConfigMaps. */
    public ObjectNode running(JsonNode container, List<String> command) {
        ObjectNode spec = base(pod.spec());
        ObjectNode own = Json.copy(container)
                .retain("image", "envFrom", "securityContext")
                .put("name", CONTAINER)
                .put("imagePullPolicy", "IfNotPresent");
        own.set("command", Json.tree(command));
        ArrayNode env = own.putArray("env");
        Map<String, String> ours = new TreeMap<>(Map.of("POD_NAME", pod.name(), "POD_IP", pod.address()));
        ours.forEach((name, value) -> env.addObject().put("name", name).put("value", value));
        container
                .path("env")
                .valueStream()
                .filter(variable -> !ours.containsKey(variable.path("name").asText()))
                .forEach(variable -> env.add(ofThePod(variable)));
        for (JsonNode volume : pod.spec().path("volumes")) {
            List<JsonNode> mounts = container
                    .path("volumeMounts")
                    .valueStream()
                    .filter(mount -> mount.path("name").equals(volume.path("name")))
                    .toList();
            if (mounts.isEmpty() || SETTINGS.stream().noneMatch(volume::has)) continue;
            spec.withArrayProperty("volumes").add(volume);
            own.withArrayProperty("volumeMounts").addAll(mounts);
        }
        spec.putArray("containers").add(own);
        return spec;
    }

    /** Has the node pull the images of these containers of a template. Their own entry points never run. */
    public ObjectNode pulling(JsonNode template, List<JsonNode> containers) {
        ObjectNode spec = base(template);
        for (JsonNode container : containers) {
            ObjectNode own = Json.copy(container).retain("name", "image", "imagePullPolicy", "securityContext");
            own.putArray("command").add("true");
            spec.withArrayProperty("containers").add(own);
        }
        return spec;
    }

    /** The node is named, so that neither a cordon nor the workload's own anti-affinity is in the way. */
    private ObjectNode base(JsonNode workload) {
        return Json.copy(workload)
                .retain(INHERITED)
                .put("nodeName", pod.node())
                .put("restartPolicy", "Never")
                .put("automountServiceAccountToken", false)
                .put("terminationGracePeriodSeconds", 1);
    }

    /** Fills in the variables whose values the pod itself shows. */
    String expand(String text, JsonNode container) {
        String expanded = text;
        for (JsonNode variable : container.path("env")) {
            JsonNode value = ofThePod(variable).path("value");
            if (value.isTextual())
                expanded = expanded.replace("$(" + variable.path("name").asText() + ")", value.asText());
        }
        return expanded;
    }

    /** A variable from the downward API speaks of the pod that is asked about, and not of the Job's. */
    private JsonNode ofThePod(JsonNode variable) {
        ObjectNode copy = Json.copy(variable);
        if (copy.at("/valueFrom/resourceFieldRef") instanceof ObjectNode resource) resource.remove("containerName");
        String field = variable.at("/valueFrom/fieldRef/fieldPath").asText();
        JsonNode value = pod.json();
        for (String key : field.replaceFirst("\\[.*", "").split("\\.", -1)) value = value.path(key);
        if (field.endsWith("']")) value = value.path(field.substring(field.indexOf("['") + 2, field.length() - 2));
        return value.isTextual()
                ? copy.retain("name").put("value", value.asText().replace("$", "$$"))
                : copy;
    }
}
