package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Size;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A StatefulSet's spec as the API server would store it, for whoever may make no dry run. It knows Kubernetes' own defaults, and nothing that
 * admission adds. What it does not know shows as a change, so it errs towards a restart.
 */
public final class Defaults {
    /** By the name of the field that holds the object, or the list of them. */
    private static final JsonNode OF = Json.parse("""
            {"": {"podManagementPolicy": "OrderedReady", "revisionHistoryLimit": 10, "serviceName": "", "persistentVolumeClaimRetentionPolicy": {}},
             "persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Retain", "whenScaled": "Retain"},
             "pod": {"dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "schedulerName": "default-scheduler", "securityContext": {},
                     "terminationGracePeriodSeconds": 30},
             "containers": {"resources": {}, "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"},
             "probe": {"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3},
             "ports": {"protocol": "TCP"}, "httpGet": {"path": "/", "scheme": "HTTP"}, "grpc": {"service": ""},
             "fieldRef": {"apiVersion": "v1"}, "resourceFieldRef": {"divisor": "0"}, "hostPath": {"type": ""},
             "configMap": {"defaultMode": 420}, "secret": {"defaultMode": 420}, "projected": {"defaultMode": 420},
             "downwardAPI": {"defaultMode": 420}, "serviceAccountToken": {"expirationSeconds": 3600},
             "claim": {"volumeMode": "Filesystem"},
             "volumeClaimTemplates": {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "status": {"phase": "Pending"}}}""");

    /** In these, an empty text is a value. */
    private static final Set<String> MAPS = Set.of("labels", "annotations", "matchLabels", "nodeSelector");
    /** These are not stored when they are false, zero or an empty object. Most others are. */
    private static final Set<String> OMITTED = Set.of(
            "readOnly",
            "hostNetwork",
            "hostPID",
            "hostIPC",
            "stdin",
            "stdinOnce",
            "tty",
            "initialDelaySeconds",
            "hostPort",
            "minReadySeconds",
            "labels",
            "annotations",
            "matchLabels",
            "nodeSelector",
            "limits",
            "requests");

    private Defaults() {}

    /** @param live whose spelling of a quantity is taken where the amount is the same */
    public static SetSpec filledIn(JsonNode written, JsonNode live) {
        ObjectNode spec = (ObjectNode) walk(written, live, "", "");
        UpdateStrategy.of(new SetSpec(spec)).withDefaults().putOn(spec);
        return new SetSpec(spec);
    }

    private static JsonNode walk(JsonNode node, JsonNode live, String field, String parent) {
        if (node.isArray())
            return Json.array(IntStream.range(0, node.size())
                    .mapToObj(index -> walk(node.get(index), live.path(index), field, parent)));
        if (!node.isObject()) {
            if (!Set.of("limits", "requests").contains(parent)
                    && !Set.of("sizeLimit", "divisor").contains(field)) return node;
            boolean same = Size.isQuantity(node.asText())
                    && Size.isQuantity(live.asText())
                    && Size.of(node).same(Size.of(live));
            return same ? live : Json.tree(node.asText());
        }
        if (MAPS.contains(field)) return Json.tree(Json.strings(node));
        ObjectNode object = Json.object();
        node.forEachEntry((key, value) -> {
            if (!value.isNull() && !isOmitted(key, value)) object.set(key, value);
        });
        OF.path(role(field, parent)).forEachEntry(object::putIfAbsent);
        complete(object, role(field, parent));
        Json.keys(object).forEach(key -> object.set(key, walk(object.path(key), live.path(key), key, field)));
        // Kubernetes before 1.34 writes it out.
        if (field.equals("metadata") && live.has("creationTimestamp")) object.putNull("creationTimestamp");
        return object;
    }

    private static String role(String field, String parent) {
        if (field.equals("spec")) return parent.equals("template") ? "pod" : "claim";
        if (parent.equals("sources") && !field.equals("serviceAccountToken")) return "none";
        return field.endsWith("Probe") ? "probe" : field.equals("initContainers") ? "containers" : field;
    }

    private static boolean isOmitted(String key, JsonNode value) {
        if (value.isTextual())
            return value.asText().isEmpty()
                    && !Set.of("storageClassName", "runtimeClassName").contains(key);
        if (value.isArray()) return value.isEmpty();
        return OMITTED.contains(key) && (value.isObject() ? value.isEmpty() : !value.asBoolean());
    }

    /** The defaults that depend on other fields. */
    private static void complete(ObjectNode object, String role) {
        if (role.equals("containers")) object.putIfAbsent("imagePullPolicy", pullPolicy(object.path("image")));
        if (role.equals("image")) object.putIfAbsent("pullPolicy", pullPolicy(object.path("reference")));
        if (role.equals("volumes") && object.size() == 1) object.putObject("emptyDir");
        if (role.equals("pod")) {
            JsonNode account = object.has("serviceAccountName")
                    ? object.path("serviceAccountName")
                    : object.path("serviceAccount");
            Stream.of("serviceAccountName", "serviceAccount").forEach(key -> Json.put(object, key, account));
        }
    }

    private static JsonNode pullPolicy(JsonNode image) {
        return Json.tree(image.asText().matches("(.*/)?[^/:@]+(:latest(@.*)?)?") ? "Always" : "IfNotPresent");
    }
}
