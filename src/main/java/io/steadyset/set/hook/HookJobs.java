package io.steadyset.set.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.job.HelperJob;
import io.steadyset.job.HookPod;
import io.steadyset.job.JobWatch;
import io.steadyset.job.LimitRanges;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Resource;
import io.steadyset.model.Stored;
import io.steadyset.step.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One resource's Jobs for one purpose. The Job controller ends them, and the garbage collector deletes them, if the operator does not.
 *
 * @param purpose a label's value
 */
record HookJobs(Resource asker, String purpose, Step step) {
    /** Small, so that a full node and a nearly full quota still take the pod. */
    private static final JsonNode RESOURCES = Json.parse("""
    {"requests": {"cpu": "1m", "memory": "16Mi"}, "limits": {"cpu": "1", "memory": "256Mi"}}""");

    private String selector() {
        return Keys.HOOK + "=" + asker.uid() + "," + Keys.PURPOSE + "=" + purpose;
    }

    /** By name. Any Job that is not wanted is deleted. */
    Map<String, JobWatch> keepOnly(Set<String> wanted) {
        Map<Boolean, List<Stored>> jobs = HelperJob.standing(step.cluster(), asker.namespace(), selector()).stream()
                .collect(Collectors.partitioningBy(job -> wanted.contains(job.name())));
        HelperJob.delete(step, jobs.getOrDefault(false, List.of()));
        List<Stored> kept = jobs.getOrDefault(true, List.of());
        List<Pod> pods = kept.isEmpty()
                ? List.of()
                : step.cluster().list(Kind.POD, asker.namespace(), selector()).stream()
                        .map(Pod::new)
                        .toList();
        return kept.stream().collect(Collectors.toMap(Stored::name, job -> JobWatch.of(job, pods, HookPod.CONTAINER)));
    }

    /** It does not end in a number, which would make it the name of a member. */
    String name(Pod pod, String what, Object identity) {
        return pod.name().substring(0, Math.min(pod.name().length(), 36)).replaceFirst("[-.]+$", "") + "-"
                + what.toLowerCase(Locale.ROOT) + "-x"
                + Json.digest(List.of(asker.uid(), identity)).substring(0, 8);
    }

    /**
     * Returns what keeps the Job or its pod from being created, if anything. Where admission refuses our small resources,
     * the workload's own are tried, and then the namespace's defaults.
     */
    Optional<ApiError> create(
            String name, ObjectNode podSpec, JsonNode workloadsResources, boolean runsCommand, Duration deadline) {
        List<ApiError> refusals = new ArrayList<>();
        LimitRanges ranges = LimitRanges.in(step.cluster(), asker.namespace());
        // A command may be a tool that takes the server's own settings for its memory.
        JsonNode first = runsCommand
                ? Json.copy(RESOURCES)
                        .set(
                                "limits",
                                Json.copy(workloadsResources.path("limits")).retain("cpu", "memory"))
                : RESOURCES;
        for (JsonNode resources : Stream.of(
                        ranges.fit(first),
                        ranges.fit(RESOURCES),
                        Json.copy(workloadsResources).<ObjectNode>without("claims"),
                        Json.object())
                .distinct()
                .toList()) {
            podSpec.path("containers").forEach(container -> ((ObjectNode) container).set("resources", resources));
            HelperJob job = HelperJob.of(
                    asker.namespace(),
                    name,
                    Map.of(Keys.HOOK, asker.uid(), Keys.PURPOSE, purpose),
                    asker.reference(),
                    podSpec);
            job.json().withObject("/spec").put("backoffLimit", 0).put("activeDeadlineSeconds", deadline.toSeconds());
            // The Job of a pull is the only record of it.
            if (runsCommand) job.json().withObject("/spec").put("ttlSecondsAfterFinished", 300);
            try {
                job.tryPod(step.cluster());
                step.write(job.creation());
                return Optional.empty();
            } catch (ApiError e) {
                if (!e.refusedOnItsMerits()) throw e;
                refusals.add(e);
            }
        }
        return Optional.of(refusals.get(0));
    }
}
