package io.steadyset.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.step.Cluster;
import io.steadyset.step.Step;
import java.util.List;
import java.util.Map;

/** A Job of the operator's. Every such Job is built, tried and deleted here, and watched by a {@link JobWatch}. */
public record HelperJob(ObjectNode json) implements Stored {
    /** The container of a Job that measures a claim for an autoscaler. */
    public static final String MEASURE = "measure";

    /**
     * @param labels for the Job and for its pod
     * @param podSpec from a {@link JobPod}
     */
    public static HelperJob of(
            String namespace, String name, Map<String, String> labels, ObjectNode owner, ObjectNode podSpec) {
        ObjectNode job = Json.object().put("apiVersion", "batch/v1").put("kind", "Job");
        job.putObject("metadata")
                .put("name", name)
                .put("namespace", namespace)
                .putArray("ownerReferences")
                .add(owner);
        job.withObject("/metadata/labels").put(Keys.NO_BACKUP, "true");
        job.withObject("/spec/template")
                .<ObjectNode>set("metadata", JobPod.metadata())
                .set("spec", podSpec);
        labels.forEach(job.withObject("/metadata/labels")::put);
        labels.forEach(job.withObject("/spec/template/metadata/labels")::put);
        return new HelperJob(job);
    }

    public Write creation() {
        return Write.created(Kind.JOB, json);
    }

    /** Throws what would keep the Job's pod from being created. A Job says only in an Event that Pod Security or a quota refuses its pod. */
    public void tryPod(Cluster cluster) {
        ObjectNode pod =
                Json.copy(spec().path("template")).put("apiVersion", "v1").put("kind", "Pod");
        pod.withObject("/metadata").put("name", name()).put("namespace", namespace());
        cluster.dryRun(Write.created(Kind.POD, pod));
    }

    /** The Jobs with these labels that are not being deleted. */
    public static List<Stored> standing(Cluster cluster, String namespace, String labelSelector) {
        return cluster.findAll(Kind.JOB, namespace, labelSelector).stream()
                .filter(job -> !job.terminating())
                .toList();
    }

    public static void delete(Step step, List<Stored> jobs) {
        jobs.forEach(job -> step.write(Write.deletion(Kind.JOB, job)));
    }

    public static void deleteAll(Step step, String namespace, String labelSelector) {
        delete(step, standing(step.cluster(), namespace, labelSelector));
    }

    /** The label selector for the Jobs of one migration. */
    public static String ofMigration(String uid) {
        return Keys.MIGRATION + "=" + uid;
    }

    /** The label selector for the Jobs of one autoscaler. */
    public static String ofAutoscaler(String name) {
        return Keys.AUTOSCALER + "=" + Json.digest(name);
    }

    /** The label selector for the Jobs that measure these claims for any autoscaler. */
    public static String measuring(List<String> claimUids) {
        return Keys.USAGE_PROBE + " in (" + String.join(",", claimUids) + ")";
    }
}
