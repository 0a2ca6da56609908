package io.steadyset.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Pod;
import io.steadyset.model.PodSpecs;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The pod of a Job that mounts a workload's claims. It runs as the workload does, and has none of its labels.
 *
 * @param workload the spec of the ordinal's pod; else of another member, or the template's
 * @param template the claim template whose container's user is taken
 */
public record JobPod(JsonNode workload, JsonNode status, String template, boolean runAsRoot) {
    public static final String CONTAINER = "copy";
    public static final String NOT_DISRUPTED = "karpenter.sh/do-not-disrupt";

    private static final List<String> INHERITED = List.of(
            "serviceAccountName", "imagePullSecrets", "tolerations", "nodeSelector", "runtimeClassName", "hostUsers");

    /** What root needs to read any file and to give its copy any owner and mode. Pod Security's baseline allows them. */
    private static final List<String> ROOTS_CAPABILITIES =
            List.of("CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "MKNOD", "SETFCAP");
    /** The rest of what a container runtime grants by default. */
    private static final List<String> UNNEEDED_CAPABILITIES =
            List.of("AUDIT_WRITE", "KILL", "NET_BIND_SERVICE", "NET_RAW", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT");

    /**
     * @param nodes where the pod is to run; empty for wherever the workload's rules allow
     * @param pinned whether no other node will do, as when the workload's pod has the volume mounted
     */
    public ObjectNode spec(List<String> nodes, boolean pinned, String image, List<String> arguments) {
        ObjectNode spec = Json.copy(workload)
                .retain(INHERITED)
                .put("restartPolicy", "Never")
                .put("automountServiceAccountToken", false)
                .put("enableServiceLinks", false)
                .put("terminationGracePeriodSeconds", 1);
        if (nodes.isEmpty() || !pinned) Json.put(spec, "affinity", workload.path("affinity"));
        // With nodeName the scheduler would be passed over, and no WaitForFirstConsumer volume be provisioned.
        for (String node : nodes) {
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

        ObjectNode own = container
                .putObject("securityContext")
                .put("allowPrivilegeEscalation", false)
                .put("readOnlyRootFilesystem", true);
        own.set("capabilities", capabilities(security.path("runAsUser").asInt(-1) == 0));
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
                        "seLinuxChangePolicy",
                        "seccompProfile",
                        "appArmorProfile");
        security.setAll(Json.copy(container().path("securityContext"))
                .retain(
                        "runAsUser",
                        "runAsGroup",
                        "runAsNonRoot",
                        "seLinuxOptions",
                        "seccompProfile",
                        "appArmorProfile"));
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

        return security;
    }

    /**
     * A workload that runs as root without some of them gives its copy no more, unless runAsRoot says so. Nothing is added where the
     * runtime's defaults will do, since OpenShift's anyuid refuses that.
     */
    private ObjectNode capabilities(boolean root) {
        List<String> dropped = Json.texts(container().at("/securityContext/capabilities/drop"));
        List<String> added = Json.texts(container().at("/securityContext/capabilities/add"));
        ObjectNode capabilities = Json.object();
        capabilities.set(
                "drop",
                Json.tree(
                        !root || dropped.contains("ALL")
                                ? List.of("ALL")
                                : Stream.concat(
                                                UNNEEDED_CAPABILITIES.stream(),
                                                dropped.stream().filter(name -> !runAsRoot || name.equals("MKNOD")))
                                        .distinct()
                                        .toList()));
        if (root)
            Json.putUnlessEmpty(
                    capabilities,
                    "add",
                    Json.tree(ROOTS_CAPABILITIES.stream()
                            .filter(name -> added.contains(name) || (runAsRoot && dropped.contains("ALL")))
                            .toList()));
        return capabilities;
    }

    public JsonNode workloadsResources() {
        return container().path("resources");
    }

    /** The directories that the kubelet makes on a new volume of a claim template, for this pod. */
    public List<String> subPaths(String volume, Pod pod) {
        return PodSpecs.containers(workload)
                .flatMap(container -> container
                        .path("volumeMounts")
                        .valueStream()
                        .filter(mount -> mount.path("name").asText().equals(volume))
                        .map(mount -> mount.has("subPathExpr")
                                ? new HookPod(pod)
                                        .expand(mount.path("subPathExpr").asText(), container)
                                : mount.path("subPath").asText()))
                .map(path -> Stream.of(path.split("/"))
                        .filter(step -> !Set.of("", ".").contains(step))
                        .collect(Collectors.joining("/")))
                .filter(path -> !path.isEmpty() && !path.contains("$("))
                .distinct()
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
                .put("cluster-autoscaler.kubernetes.io/safe-to-evict", "false")
                .put(NOT_DISRUPTED, "true");
        return metadata;
    }
}
