package io.steadyset.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import java.util.List;

/**
 * The pod of a Job that mounts a workload's claims. It runs as the workload does, and has none of its labels.
 *
 * @param workload the spec of the ordinal's pod; else of another member, or the template's
 * @param template the claim template whose container's user is taken
 */
public record JobPod(JsonNode workload, JsonNode status, String template, boolean runAsRoot) {
    public static final String CONTAINER = "copy";

    private static final List<String> INHERITED = List.of(
            "serviceAccountName", "imagePullSecrets", "tolerations", "nodeSelector", "runtimeClassName", "hostUsers");

    /** What root needs to read any file and to give its copy any owner and mode. Pod Security's baseline allows them. */
    private static final List<String> ROOTS_CAPABILITIES =
            List.of("CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "MKNOD", "SETFCAP");

    /**
     * @param node where the pod is to run; empty for wherever the workload's rules allow
     * @param pinned whether no other node will do, as when the workload's pod has the volume mounted
     */
    public ObjectNode spec(String node, boolean pinned, String image, List<String> arguments) {
        ObjectNode spec = Json.copy(workload)
                .retain(INHERITED)
                .put("restartPolicy", "Never")
                .put("automountServiceAccountToken", false)
                .put("enableServiceLinks", false)
                .put("terminationGracePeriodSeconds", 1);
        if (node.isEmpty() || !pinned) Json.put(spec, "affinity", workload.path("affinity"));
        // With nodeName the scheduler would be passed over, and no WaitForFirstConsumer volume be provisioned.
        if (!node.isEmpty()) {
            ObjectNode term = pinned
                    ? spec.withArray(
                                    "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms")
                            .addObject()
                    : spec.withArray("/affinity/nodeAffinity/preferredDuringSchedulingIgnoredDuringExecution")
                            .addObject()
                            .put("weight", 100)
                            .putObject("preference");
            term.putArray("matchFields")
                    .addObject()
                    .put("key", "metadata.name")
                    .put("operator", "In")
                    .putArray("values")
                    .add(node);
        }
        ObjectNode security = security();
        spec.set("securityContext", security);
        ObjectNode container = spec.putArray("containers")
                .addObject()
                .put("name", CONTAINER)
                .put("image", image)
                .put("imagePullPolicy", "IfNotPresent");
        container.set("args", Json.tree(arguments));
        container.withObject("/resources/requests").put("cpu", "50m").put("memory", "128Mi");
        container.withObject("/resources/limits").put("cpu", "1").put("memory", "1Gi");
        ObjectNode own = container
                .putObject("securityContext")
                .put("allowPrivilegeEscalation", false)
                .put("readOnlyRootFilesystem", true);
        own.withArray("/capabilities/drop").add("ALL");
        if (security.path("runAsUser").asInt(-1) == 0)
            own.withObject("/capabilities").set("add", Json.tree(capabilities()));
        return spec;
    }

    private ObjectNode security() {
        ObjectNode security = Json.copy(workload.path("securityContext"))
                .retain(
                        "runAsUser",
                        "runAsGroup",
                        "runAsNonRoot",
                        "fsGroup",
                        "supplementalGroups",
                        "seLinuxOptions",
                        "seLinuxChangePolicy");
        security.setAll(Json.copy(container().path("securityContext"))
                .retain("runAsUser", "runAsGroup", "runAsNonRoot", "seLinuxOptions"));
        // Only the image knows its user.
        // Newer kubelets report it; where none does and root is allowed, root can stand in for any.
        JsonNode reported = status.path("containerStatuses")
                .valueStream()
                .filter(each -> each.path("name").equals(container().path("name")))
                .map(each -> each.at("/user/linux"))
                .findFirst()
                .orElseGet(Json::object);
        if (!security.has("runAsUser") && reported.has("uid")) {
            security.set("runAsUser", reported.path("uid"));
            security.putIfAbsent("runAsGroup", reported.path("gid"));
            Json.put(security, "supplementalGroups", reported.path("supplementalGroups"));
        }
        if (runAsRoot
                || (!security.has("runAsUser") && !security.path("runAsNonRoot").asBoolean()))
            security.put("runAsUser", 0);
        security.put("runAsNonRoot", security.path("runAsUser").asInt(-1) != 0)
                .put("fsGroupChangePolicy", "OnRootMismatch");
        security.putObject("seccompProfile").put("type", "RuntimeDefault");
        return security;
    }

    /** A workload that runs as root without some of them gives its copy no more, unless runAsRoot says so. */
    private List<String> capabilities() {
        List<String> dropped = Json.texts(container().at("/securityContext/capabilities/drop"));
        List<String> added = Json.texts(container().at("/securityContext/capabilities/add"));
        return ROOTS_CAPABILITIES.stream()
                .filter(name ->
                        runAsRoot || added.contains(name) || !(dropped.contains("ALL") || dropped.contains(name)))
                .toList();
    }

    /** The first that writes to the volume. */
    private JsonNode container() {
        return workload.path("containers")
                .valueStream()
                .filter(container -> container
                        .path("volumeMounts")
                        .valueStream()
                        .anyMatch(mount -> mount.path("name").asText().equals(template)
                                && !mount.path("readOnly").asBoolean()))
                .findFirst()
                .orElse(workload.at("/containers/0"));
    }

    public static void mount(ObjectNode spec, String volume, String path, String claim, boolean readOnly) {
        spec.withArrayProperty("volumes")
                .addObject()
                .put("name", volume)
                .putObject("persistentVolumeClaim")
                .put("claimName", claim)
                .put("readOnly", readOnly);
        spec.withArray("/containers/0/volumeMounts")
                .addObject()
                .put("name", volume)
                .put("mountPath", Keys.MOUNTS + "/" + path)
                .put("readOnly", readOnly);
    }

    /** A sidecar would keep the Job from ending. */
    public static ObjectNode metadata() {
        ObjectNode metadata = Json.object();
        metadata.putObject("labels")
                .put(Keys.NO_BACKUP, "true")
                .put("sidecar.istio.io/inject", "false")
                .put("kuma.io/sidecar-injection", "disabled");
        metadata.putObject("annotations")
                .put("linkerd.io/inject", "disabled")
                .put("consul.hashicorp.com/connect-inject", "false")
                .put("cluster-autoscaler.kubernetes.io/safe-to-evict", "false");
        return metadata;
    }
}
