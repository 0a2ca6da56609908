package io.steadyset.autoscaling;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.autoscaling.rule.Judged;
import io.steadyset.autoscaling.rule.Judgement;
import io.steadyset.job.HelperJob;
import io.steadyset.job.JobPod;
import io.steadyset.job.JobWatch;
import io.steadyset.job.LimitRanges;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Node;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Reading;
import io.steadyset.model.Refusal;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeAutoscaler;
import io.steadyset.step.Step;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A Job that mounts a claim read-only on its pod's node, for a claim whose usage is not to be had otherwise. A kubelet leaves a pod with no
 * running container out of its statistics, which is how a full disk often ends, and reports the volume through the Job. A kubelet that cannot
 * be verified is not asked at all, and the Job's log has what df says. So it has for a kubelet that measures too seldom for the room that is left.
 *
 * <p>The Job belongs to the workload's pod, so it cannot keep the volume from a successor on another node. It ends and goes by itself.
 */
record UsageProbe(VolumeAutoscaler autoscaler, Judged judged, Supplier<String> image, Step step) {
    private static final Duration AT_A_TIME = Duration.ofMinutes(30);
    private static final Duration FOR_A_KUBELET = Duration.ofHours(12);

    /** Deletes the Jobs for claims that the autoscaler no longer has. */
    static void stopUnneeded(VolumeAutoscaler autoscaler, List<Judged> claims, Step step) {
        Set<String> needed =
                claims.stream().map(claim -> claim.member().claim().uid()).collect(Collectors.toSet());
        try {
            HelperJob.delete(
                    step,
                    HelperJob.standing(
                                    step.cluster(), autoscaler.namespace(), HelperJob.ofAutoscaler(autoscaler.name()))
                            .stream()
                            .filter(job -> !needed.contains(job.label(Keys.USAGE_PROBE)))
                            .toList());
        } catch (ApiError e) {
            if (!e.refused() && !e.outdated()) throw e;
        }
    }

    /** Starts the Job unless it exists, and reports what keeps it from measuring. */
    void ensure() {
        Claim claim = judged.member().claim();
        if (!claim.shareable()) {
            unknown(
                    "no Job can mount it, since it is ReadWriteOncePod",
                    "Grow it with kubectl steadyset resize if it is full.");
            return;
        }
        Pod pod = requireNonNull(judged.member().pod());
        String labels = HelperJob.measuring(List.of(claim.uid()));
        try {
            step.cluster().findAll(Kind.JOB, claim.namespace(), labels).stream()
                    .filter(job -> job.ownedBy(pod.uid()))
                    .findFirst()
                    .ifPresentOrElse(job -> await(job, labels), () -> start(claim, pod));
        } catch (Refusal noImage) {
            unknown(noImage.problem().cause(), noImage.problem().remedy());
        } catch (ApiError e) {
            if (e.alreadyExists()) return;
            if (!e.refused() && !step.failing()) throw e;
            unknown(
                    "a Job to measure it is refused: " + e.brief(),
                    "Remove that cause, or grow it with kubectl steadyset resize if it is full.");
        }
    }

    private void await(Stored job, String labels) {
        if (!needed() || step.now().isBefore(job.created().plus(Reading.FRESH))) return;
        JobWatch watch = JobWatch.of(
                job,
                step.cluster().list(Kind.POD, job.namespace(), labels).stream()
                        .map(Pod::new)
                        .toList(),
                HelperJob.MEASURE);
        unknown(
                "Job " + job.name() + " has not measured it"
                        + (watch.running() || watch.over() ? "" : ": " + watch.whyNotStarted()),
                "See kubectl describe job.");
    }

    private void start(Claim claim, Pod pod) {
        Duration life = judged.usage().unverified() == null ? AT_A_TIME : FOR_A_KUBELET;
        ObjectNode spec = new JobPod(pod.spec(), pod.status(), judged.member().template(), false)
                .spec(List.of(pod.node()), true, image.get(), List.of("measure", life.toSeconds() + "s"));
        spec.withObject("/containers/0/resources/requests").put("cpu", "5m").put("memory", "32Mi");
        spec.withObject("/containers/0/resources/limits").put("cpu", "250m").put("memory", "256Mi");
        spec.withObject("/containers/0")
                .set(
                        "resources",
                        LimitRanges.in(step.cluster(), claim.namespace()).fit(spec.at("/containers/0/resources")));
        spec.withObject("/containers/0")
                .put("name", HelperJob.MEASURE)
                .withObject("/securityContext")
                .putObject("capabilities")
                .putArray("drop")
                .add("ALL");
        // The Job goes with the workload's pod, so it keeps no node from being drained.
        spec.withArray("/tolerations").addObject().put("key", Node.CORDON).put("operator", "Exists");
        JobPod.mount(spec, "measured", "measured", claim.name(), true);
        // A pod that fails is tried again within the Job, so that no Job follows another at once.
        spec.put("restartPolicy", "OnFailure");
        HelperJob job = HelperJob.of(
                claim.namespace(),
                "steadyset-usage-" + Json.digest(claim.uid() + pod.uid()),
                Map.of(Keys.USAGE_PROBE, claim.uid()),
                Json.object()
                        .put("apiVersion", "v1")
                        .put("kind", "Pod")
                        .put("name", pod.name())
                        .put("uid", pod.uid()),
                spec);
        job.json().withObject("/metadata/labels").put(Keys.AUTOSCALER, Json.digest(autoscaler.name()));
        job.json()
                .withObject("/spec")
                .put("activeDeadlineSeconds", life.plusMinutes(5).toSeconds())
                .put("ttlSecondsAfterFinished", 0);
        job.json()
                .withObject("/spec/template/metadata/annotations")
                .put("cluster-autoscaler.kubernetes.io/safe-to-evict", "true")
                .remove(JobPod.NOT_DISRUPTED);
        job.tryPod(step.cluster());
        step.write(job.creation());
        String news = (judged.usage().unverified() != null
                        ? "The kubelet of " + pod.node() + " cannot be verified"
                        : needed()
                                ? pod.name() + " keeps crashing"
                                : "The kubelet of " + pod.node() + " measures too seldom for the room that is left")
                + ", so Job " + job.name() + " mounts " + claim.name() + " for its usage";
        step.announceNow(EventReason.Measuring, news);
    }

    /** False if the kubelet does report the claim, and the Job would only be quicker. */
    private boolean needed() {
        return judged.judgement() == Judgement.Waits.Probe;
    }

    private void unknown(String cause, String remedy) {
        if (!needed()) return;
        Problem unverified = judged.usage().unverified();
        step.report(
                unverified == null
                        ? Problem.of(
                                Reason.UsageUnknown,
                                "volumes",
                                "the kubelet reports nothing of " + judged.name() + " while its pod crashes, and "
                                        + cause,
                                remedy)
                        : Problem.of(
                                Reason.UsageUnknown,
                                "volumes",
                                unverified.cause() + ", and for " + judged.name() + " " + cause,
                                remedy + " " + unverified.remedy()));
    }
}
