package io.steadyset.testing;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.steadyset.kube.Api;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimSpec;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Size;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Stands in for a CSI driver, its resizer and the kubelet's part of a resize. The real binder binds
 * the volumes. The start of a class's name picks the driver's behaviour:
 *
 * <ul>
 *   <li>{@code slow}: each resize takes 4 s
 *   <li>{@code held}: waits for the test
 *   <li>{@code erring}: reports an error and tries again, until the test lets it finish
 *   <li>{@code rounding}: gives whole GiB
 *   <li>{@code offline}: resizes only while no pod mounts the volume
 *   <li>{@code remount}: grows the file system only when a new pod mounts it
 *   <li>{@code failing}: refuses more than 5Gi
 *   <li>{@code folders}: names an NFS folder after the claim
 *   <li>{@code local}: a volume belongs to one node, which is the selected one or else the last. {@code local-late} waits for a pod
 *   <li>{@code misspelt}: no driver, so the claim stays pending
 *   <li>anything else: resizes online
 * </ul>
 */
public final class SimulatedStorage {
    /** The namespaces in which the classes {@code held} and {@code erring} may finish. */
    public static final Set<String> RELEASED = ConcurrentHashMap.newKeySet();

    private static final BigDecimal GIB = BigDecimal.valueOf(1L << 30);

    private final Cluster cluster;
    private final SharedIndexInformer<io.fabric8.kubernetes.api.model.Pod> pods;
    private final Set<String> provisioned = new HashSet<>();
    private final Map<String, Instant> began = new HashMap<>();
    private final Map<String, String> mountedBy = new HashMap<>();

    SimulatedStorage(Cluster cluster, SharedIndexInformer<io.fabric8.kubernetes.api.model.Pod> pods) {
        this.cluster = cluster;
        this.pods = pods;
        for (String name : List.of(
                "online",
                "slow",
                "held",
                "erring",
                "rounding",
                "offline",
                "remount",
                "failing",
                "folders",
                "fixed",
                "local",
                "local-late")) defineClass(cluster, name, !name.equals("fixed"));
    }

    public static void defineClass(Cluster cluster, String name, boolean expands) {
        defineClass(cluster, name, expands, "simulated.steadyset.io");
    }

    public static void defineClass(Cluster cluster, String name, boolean expands, String driver) {
        cluster.api.send(
                "PATCH",
                Kind.STORAGE_CLASS.path("", name) + "?fieldManager=simulation&force=true",
                "application/apply-patch+yaml",
                Manifests.yaml("""
                apiVersion: storage.k8s.io/v1
                kind: StorageClass
                metadata: {name: %s, annotations: {storageclass.kubernetes.io/is-default-class: "%s"}}
                provisioner: %s
                allowVolumeExpansion: %s
                volumeBindingMode: %s
                """.formatted(
                                name,
                                name.equals("online"),
                                driver,
                                expands,
                                name.endsWith("-late") ? "WaitForFirstConsumer" : "Immediate")));
    }

    /** Returns whether there was nothing to do. */
    boolean sync(PersistentVolumeClaim model) {
        boolean bound = "Bound".equals(model.getStatus().getPhase());
        if (model.isMarkedForDeletion()
                || (bound
                        && model.getStatus().getConditions().isEmpty()
                        && model.getSpec()
                                        .getResources()
                                        .getRequests()
                                        .get("storage")
                                        .compareTo(
                                                model.getStatus().getCapacity().get("storage"))
                                <= 0)) return true;
        Claim claim = new Claim((ObjectNode) Json.tree(model));
        String driver = requireNonNullElse(claim.storageClass(), "");
        BigDecimal unit = driver.startsWith("rounding") ? GIB : BigDecimal.ONE;
        BigDecimal bytes =
                claim.request().amount().divide(unit, 0, RoundingMode.CEILING).multiply(unit);
        String size = bytes.compareTo(claim.request().amount()) == 0
                ? claim.request().text()
                : driver.startsWith("rounding") ? bytes.divide(GIB) + "Gi" : bytes.toPlainString();
        if (bound) resize(claim, driver, size);
        else if (!provisioned.contains(claim.uid())
                && !driver.isEmpty()
                && isOurTurn(claim)
                && !driver.startsWith("misspelt")) provision(claim, driver, size);
        return false;
    }

    /** Where volumes are moved, it waits as a real provisioner does: until the binder has found no volume for the claim. */
    private static boolean isOurTurn(Claim claim) {
        return !(SimulatedDisks.WATCHED.contains(claim.namespace())
                        || claim.storageClass().endsWith("-late"))
                || (claim.volumeName().isEmpty()
                        && !claim.annotation("volume.kubernetes.io/storage-provisioner")
                                .isEmpty());
    }

    /** There it also deletes a released volume, if its policy says so. */
    boolean reclaim(io.fabric8.kubernetes.api.model.PersistentVolume volume) {
        if ("Released".equals(volume.getStatus().getPhase())
                && "Delete".equals(volume.getSpec().getPersistentVolumeReclaimPolicy()))
            cluster.api.write(Write.deletionIfUnchanged(Kind.VOLUME, new Stored.Any((ObjectNode) Json.tree(volume))));
        return true;
    }

    private void provision(Claim claim, String driver, String size) {
        ObjectNode volume = Manifests.yaml("""
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: pvc-%1$s}
                spec:
                  capacity: {storage: "%2$s"}
                  storageClassName: %3$s
                  csi: {driver: simulated.steadyset.io, volumeHandle: "%1$s"}
                  claimRef: {namespace: "%4$s", name: "%5$s", uid: "%1$s"}
                """.formatted(claim.uid(), size, driver, claim.namespace(), claim.name()));
        for (String field : List.of("accessModes", "volumeMode", ClaimSpec.ATTRIBUTES_CLASS))
            Json.put(volume.withObject("/spec"), field, claim.spec().path(field));
        if (SimulatedDisks.WATCHED.contains(claim.namespace())) {
            volume.withObject("/spec").put("persistentVolumeReclaimPolicy", "Delete");
            volume.withObject("/metadata/annotations").put("pv.kubernetes.io/provisioned-by", "simulated.steadyset.io");
        }
        if (driver.matches("local|local.*-late"))
            volume.withObject("/spec")
                    .set(
                            "nodeAffinity",
                            Manifests.yaml(
                                    "required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}]}"
                                            .formatted(claim.metadata()
                                                    .path("annotations")
                                                    .path("volume.kubernetes.io/selected-node")
                                                    .asText("node-3"))));
        if (driver.equals("folders"))
            volume.withObject("/spec")
                    .<ObjectNode>without("csi")
                    .putObject("nfs")
                    .put("server", "nas")
                    .put("path", "/" + claim.namespace() + "/" + claim.name());
        cluster.api.send("POST", "api/v1/persistentvolumes", Api.JSON, volume);
        provisioned.add(claim.uid());
    }

    private void resize(Claim claim, String driver, String size) {
        String attempt = claim.uid() + size;
        String pod = pods.getIndexer().byIndex("namespace", claim.namespace()).stream()
                .filter(each -> each.getSpec().getVolumes().stream()
                        .anyMatch(volume -> volume.getPersistentVolumeClaim() != null
                                && volume.getPersistentVolumeClaim()
                                        .getClaimName()
                                        .equals(claim.name())))
                .map(each -> each.getMetadata().getUid())
                .findFirst()
                .orElse("");
        boolean first = began.putIfAbsent(attempt, Instant.now()) == null;
        mountedBy.putIfAbsent(attempt, pod);
        boolean volumeGrown = !claim.condition("FileSystemResizePending").isMissingNode();

        if (driver.startsWith("failing") && Size.of("5Gi").below(claim.request())) {
            report(claim, size, "ControllerResizeError", "ControllerResizeInfeasible");
        } else if (driver.equals("erring") && !RELEASED.contains(claim.namespace())) {
            report(claim, size, "ControllerResizeError", "ControllerResizeInProgress");
        } else if (first
                || (driver.equals("held") && !RELEASED.contains(claim.namespace()))
                || (driver.startsWith("slow")
                        && Instant.now().isBefore(began.get(attempt).plusSeconds(4)))
                || (driver.startsWith("offline") && !pod.isEmpty() && !volumeGrown)) {
            report(claim, size, "Resizing", "ControllerResizeInProgress");
        } else if (!volumeGrown
                || pod.isEmpty()
                || (driver.startsWith("remount") && pod.equals(mountedBy.get(attempt)))) {
            report(claim, size, "FileSystemResizePending", "NodeResizePending");
        } else {
            ObjectNode status = Json.copy(claim.status()).remove(List.of("conditions", "allocatedResourceStatuses"));
            status.putObject("capacity").put("storage", size);
            cluster.api.replaceStatus(Kind.CLAIM, claim, status);
        }
    }

    private void report(Claim claim, String size, String condition, String allocation) {
        if (!claim.condition(condition).isMissingNode()
                && Size.of(claim.status().at("/allocatedResources/storage")).same(Size.of(size))) return;
        ObjectNode status = Json.copy(claim.status());
        status.putObject("allocatedResources").put("storage", size);
        status.putObject("allocatedResourceStatuses").put("storage", allocation);
        // As with the real resizer, a condition stays until the resize is done or another size is asked for.
        boolean sameSize =
                Size.of(claim.status().at("/allocatedResources/storage")).same(Size.of(size));
        (sameSize ? status.withArrayProperty("conditions") : status.putArray("conditions"))
                .addObject()
                .put("type", condition)
                .put("status", "True")
                .put("message", condition.endsWith("Error") ? "the pool has no room" : "");
        cluster.api.replaceStatus(Kind.CLAIM, claim, status);
    }
}
