package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.CopyStage;
import io.steadyset.api.CopyTask;
import io.steadyset.api.Keys;
import io.steadyset.api.Move;
import io.steadyset.api.Peer;
import io.steadyset.job.HelperJob;
import io.steadyset.job.JobPod;
import io.steadyset.job.JobResources;
import io.steadyset.migration.copy.Copier;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Node;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.set.disruption.Scheduling;
import io.steadyset.step.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The pod of one side of a {@link CopyJob}. */
record CopyPod(CopyJob job, CopyTask.Side side) {
    static final String PORT_NAME = "copy";
    private static final JsonNode RESOURCES = Json.parse("""
            {"requests": {"cpu": "50m", "memory": "128Mi"}, "limits": {"cpu": "4", "memory": "1Gi"}}""");

    private Migration migration() {
        return job.migration();
    }

    /** Throws what would keep the pod from being created. */
    HelperJob tried() {
        Move move = migration().state().move;
        JobPod workload =
                workload(migration(), job.ordinal(), job.mounts().get(0).template());
        ObjectNode spec = spec(workload);
        ObjectNode fixed = move != null && move.resources != null
                ? move.resources
                : migration().request().job().resources();
        List<ApiError> refusals = new ArrayList<>();
        for (ObjectNode resources : fixed != null
                ? List.of(fixed)
                : JobResources.candidates(
                        migration().cluster(),
                        migration().namespace(),
                        RESOURCES,
                        workload.workloadsResources(),
                        podsAtOnce())) {
            HelperJob helper = with(spec, resources);
            try {
                helper.tryPod(migration().cluster());
                if (move != null) move.resources = resources;
                return helper;
            } catch (ApiError e) {
                if (!e.refusedOnItsMerits()) throw e;
                if (move != null && e.says("exceeded quota")) {
                    // The quota may still count the stopped pod. The Job controller tries again.
                    if (move.phase == Move.Phase.Syncing) return helper;
                    // The last copy is to have what the estimate was measured with.
                    if (!migration().overdue(CopyJob.QUOTA_LAG)) throw e;
                }
                refusals.add(e);
            }
        }
        // A LimitRange or a quota may have changed since the first Job.
        if (move != null && move.resources != null) {
            move.resources = null;
            return tried();
        }
        throw refusals.get(0);
    }

    /** A quota counts the placeholder of a member that is scaled away, although it never runs. */
    private int podsAtOnce() {
        return job.sides().size()
                + (job.onlyReads()
                                || migration().set() == null
                                || migration().presentSet().setSpec().hasOrdinal(job.ordinal())
                        ? 0
                        : 1);
    }

    private HelperJob with(ObjectNode spec, ObjectNode resources) {
        spec.withObject("/containers/0").set("resources", resources);
        HelperJob helper = HelperJob.of(
                migration().namespace(),
                job.name(side),
                Map.of(Keys.MIGRATION, migration().uid()),
                migration().request().reference(),
                spec);
        helper.json().withObject("/spec").put("backoffLimit", 0);
        migration().request().decorate(helper.json().withObject("/metadata"));
        migration().request().decorate(helper.json().withObject("/spec/template/metadata"));
        return helper;
    }

    private ObjectNode spec(JobPod workload) {
        Move move = migration().state().move;
        boolean placed = move != null
                && move.nodes != null
                && side != CopyTask.Side.sender
                && (side == CopyTask.Side.receiver
                        || !migration().copies()
                        || job.node().isEmpty());
        List<String> nodes = placed
                ? requireNonNull(requireNonNull(move).nodes)
                : job.node().isEmpty() ? List.of() : List.of(job.node());
        boolean withoutRules = side == CopyTask.Side.sender || (!placed && isShutOut(workload.workload()));
        ObjectNode spec = workload.spec(
                nodes,
                // With the pod down, any node will do that takes the next pod, since just that was checked.
                job.stage() != CopyStage.sync || withoutRules,
                migration().image().get(),
                new CopyTask(
                                job.stage(),
                                side,
                                migration().request().bandwidth(),
                                job.mounts().stream().map(CopyJob.Mount::order).toList())
                        .arguments());
        // These Jobs place no volume. The members' anti-affinity would keep them from the node of the one that there
        // is.
        if ((job.onlyReads() || job.stage() == CopyStage.sync) && spec.get("affinity") instanceof ObjectNode affinity)
            affinity.retain("nodeAffinity");
        if (withoutRules) spec.remove(nodes.isEmpty() ? List.of("nodeSelector", "affinity") : List.of("nodeSelector"));
        if (!placed) tolerateOwnNode(spec);
        // With the pod down, a cordon that has come since the last check must not keep the receiver from its volume.
        else if (job.stage() == CopyStage.sync) tolerate(spec, Node.CORDON);
        // A Service that selects a label of spec.job sends it no traffic.
        if (!migration().request().job().labels().isEmpty())
            spec.putArray("readinessGates").addObject().put("conditionType", Keys.MIGRATION);
        for (int index = 0; index < job.mounts().size(); index++)
            mount(spec, index, job.mounts().get(index));
        if (side != CopyTask.Side.both) mountPeer(spec);
        return spec;
    }

    /** Whether the workload's node rules, or a node's labels, have changed so that they would keep a Job from the old volumes. */
    private boolean isShutOut(JsonNode workload) {
        Cluster cluster = migration().cluster();
        if (!job.node().isEmpty())
            return Scheduling.node(cluster, job.node())
                    .filter(node -> !node.suits(workload))
                    .isPresent();
        if (job.stage() == CopyStage.provision) return false;
        List<Stored> volumes = Scheduling.volumesOf(
                cluster, migration().namespace(), job.mounts().stream().map(CopyJob.Mount::from));
        JsonNode rules = Json.copy(workload).without("nodeName");
        return Scheduling.allNodes(cluster)
                .filter(all ->
                        !all.isEmpty() && all.stream().noneMatch(node -> node.reaches(volumes) && node.suits(rules)))
                .isPresent();
    }

    /** The old volumes are where the pod is or was, even if that node takes no more pods. */
    private void tolerateOwnNode(ObjectNode spec) {
        Set<String> keys = new TreeSet<>(
                side == CopyTask.Side.sender
                                || job.stage() == CopyStage.sync
                                || (job.onlyReads()
                                        && job.node().isEmpty()
                                        && migration().request().hasTarget())
                        ? Set.of(Node.CORDON)
                        : Set.of());
        Scheduling.node(migration().cluster(), job.node()).stream()
                .flatMap(node -> node.taints().stream())
                .filter(taint -> taint.path("effect").asText().equals("NoSchedule"))
                .forEach(taint -> keys.add(taint.path("key").asText()));
        keys.forEach(key -> tolerate(spec, key));
    }

    private static void tolerate(ObjectNode spec, String taint) {
        spec.withArray("/tolerations")
                .addObject()
                .put("key", taint)
                .put("operator", "Exists")
                .put("effect", "NoSchedule");
    }

    private void mount(ObjectNode spec, int index, CopyJob.Mount mount) {
        // The kubelet applies fsGroup to every file of a volume that is not read-only.
        if (job.stage() != CopyStage.provision && side != CopyTask.Side.receiver) {
            JobPod.mount(spec, "from-" + index, "from/" + index, mount.from(), true);
            if (wouldLeaveReadOnly(mount.from()))
                spec.withObject("/volumes/" + (spec.path("volumes").size() - 1) + "/persistentVolumeClaim")
                        .put("readOnly", false);
        }
        if (job.onlyReads() || side == CopyTask.Side.sender) return;
        JobPod.mount(spec, "to-" + index, "to/" + index, mount.to(), false);
        // The kubelet makes these directories as root, as it did on the old volume. The Job could not.
        if (job.stage() == CopyStage.sync
                || spec.at("/securityContext/runAsUser").asInt(-1) == 0) return;
        for (String subPath : mount.order().subPaths())
            spec.withArray("/containers/0/volumeMounts")
                    .addObject()
                    .put("name", "to-" + index)
                    .put("subPath", subPath)
                    .put(
                            "mountPath",
                            Keys.MOUNTS + "/sub/"
                                    + spec.at("/containers/0/volumeMounts").size());
    }

    private void mountPeer(ObjectNode spec) {
        spec.withArrayProperty("volumes")
                .addObject()
                .put("name", Copier.PEER)
                .withArray("/downwardAPI/items")
                .addObject()
                .put("path", Copier.PEER)
                .putObject("fieldRef")
                .put("fieldPath", "metadata.annotations['" + Keys.PEER + "']");
        spec.withArray("/containers/0/volumeMounts")
                .addObject()
                .put("name", Copier.PEER)
                .put("mountPath", Keys.MOUNTS + "/" + Copier.PEER);
        if (side == CopyTask.Side.receiver)
            spec.withArray("/containers/0/ports")
                    .addObject()
                    .put("name", PORT_NAME)
                    .put("containerPort", Peer.PORT);
    }

    /**
     * Without CSI, a node mounts a disk as its first pod asks, and a pod that comes before that has been undone gets the same.
     * So a Job that may be the first is read-only in its container alone.
     */
    private boolean wouldLeaveReadOnly(String name) {
        return job.stage() != CopyStage.peek
                && migration()
                        .claim(name)
                        .filter(claim -> job.stage() == CopyStage.sync
                                || migration().set() == null
                                || migration()
                                        .snapshot()
                                        .podMounting(claim)
                                        .filter(pod -> !pod.node().isEmpty())
                                        .isEmpty())
                        .flatMap(claim -> migration().volume(claim.volumeName()))
                        .filter(volume -> !volume.spec().has("csi"))
                        .isPresent();
    }

    /** Admission may have added to a pod what its template lacks, such as OpenShift's UID. */
    static JobPod workload(Migration migration, int ordinal, String template) {
        LiveSet set = migration.set();
        Optional<Pod> pod = migration
                .cluster()
                .get(Kind.POD, migration.namespace(), migration.request().set().pod(ordinal))
                .map(Pod::new)
                .filter(found -> !Placeholder.is(found))
                .or(() -> set == null
                        ? Optional.empty()
                        : migration.observer().pods(set).pods().stream().findFirst());
        JsonNode written = set == null ? Json.object() : set.spec().at("/template/spec");
        return new JobPod(
                pod.map(Pod::lastingSpec).orElse(written),
                pod.map(Pod::status).orElseGet(Json::object),
                template,
                migration.request().readSpec().runAsRoot());
    }

    static List<String> subPaths(Migration migration, Move.Part part) {
        ObjectNode absent = Json.object();
        absent.putObject("metadata").put("name", migration.podName()).put("namespace", migration.namespace());
        return workload(migration, migration.move().ordinal, part.template)
                .subPaths(part.template, migration.pod().orElse(new Pod(absent)));
    }
}
