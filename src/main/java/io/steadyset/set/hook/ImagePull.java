package io.steadyset.set.hook;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.job.HelperJob;
import io.steadyset.job.HookPod;
import io.steadyset.job.JobWatch;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.PodSpecs;
import io.steadyset.model.Problem;
import io.steadyset.model.Resource;
import io.steadyset.model.Snapshot;
import io.steadyset.step.Step;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has a pod's node pull the images that the pod's successor will have and that no member on that node has. */
public record ImagePull(Resource asker, Snapshot snapshot, Pod pod, Step step) {
    private static final Duration DEADLINE = Duration.ofHours(1);

    /** A pod that neither pulls nor fails for this long is not coming. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** The kubelet gets to these only with the image on the node. */
    private static final Set<String> AFTER_THE_PULL =
            Set.of("CreateContainerConfigError", "CreateContainerError", "RunContainerError");

    /** @param problem null while the pull is under way */
    public record Unpulled(String image, @Nullable Problem problem) {}

    /** The template's containers whose images are new, one for each image. */
    public List<JsonNode> wanted() {
        if (pod.node().isEmpty() || pod.revision().equals(set().updateRevision())) return List.of();
        // A policy may rewrite a pod's images, so a pod on the newest revision counts whatever they are called.
        List<Pod> neighbours = snapshot.pods().stream()
                .filter(other -> other.node().equals(pod.node()) && other.running())
                .toList();
        if (neighbours.stream()
                .anyMatch(other -> other.ready() && other.revision().equals(set().updateRevision()))) return List.of();
        Set<String> present = Stream.of(
                        pod.spec(),
                        snapshot.revisions()
                                .getOrDefault(pod.revision(), Json.object())
                                .path("spec"))
                .flatMap(PodSpecs::containers)
                .map(container -> container.path("image").asText())
                .collect(Collectors.toCollection(HashSet::new));
        return PodSpecs.containers(template())
                .filter(container -> present.add(container.path("image").asText()))
                .toList();
    }

    /** Empty once the node has them all. */
    public Optional<Unpulled> await(List<JsonNode> containers) {
        HookJobs jobs = new HookJobs(asker, "pull", step);
        ObjectNode spec = new HookPod(pod).pulling(template(), containers);
        String name = jobs.name(pod, "pull", spec);
        String image = containers.get(0).path("image").asText();
        JobWatch job = jobs.keepOnly(Set.of(name)).get(name);
        if (job == null)
            return Optional.of(new Unpulled(
                    image,
                    jobs.create(name, spec, containers.get(0).path("resources"), false, DEADLINE)
                            .map(refusal -> problem(
                                    refusal.problem("template").reason() == Reason.QuotaExceeded
                                            ? Reason.QuotaExceeded
                                            : Reason.RequestRefused,
                                    "the Job that pulls " + image + " is refused: " + refusal.brief(),
                                    "Remove the cause."))
                            .orElse(null)));
        for (JsonNode container : containers) {
            Optional<Unpulled> left = left(job, container);
            if (left.isPresent()) return left;
        }
        return Optional.empty();
    }

    private Optional<Unpulled> left(JobWatch job, JsonNode container) {
        String image = container.path("image").asText();
        JsonNode status = JobWatch.of(
                        job.job(),
                        Stream.ofNullable(job.pod()).toList(),
                        container.path("name").asText())
                .container();
        String waiting = status.at("/state/waiting/reason").asText();
        if (Pod.IMAGE_ERRORS.contains(waiting))
            return Optional.of(new Unpulled(
                    image,
                    problem(
                            Reason.ImageError,
                            "node " + pod.node() + " cannot pull " + image,
                            "Correct the image or its pull secret, or roll back. See: kubectl describe pod -n "
                                    + pod.namespace() + " -l job-name="
                                    + job.job().name() + " .")));
        if (!status.path("imageID").asText().isEmpty() || AFTER_THE_PULL.contains(waiting)) return Optional.empty();
        // The next look creates another.
        if (job.job().isTrue("Failed") && step.now().isAfter(job.job().created().plusSeconds(10)))
            HelperJob.delete(step, List.of(job.job()));
        boolean refused = job.pod() != null && job.pod().finished();
        return Optional.of(new Unpulled(
                image,
                refused || step.now().isAfter(job.job().created().plus(PATIENCE))
                        ? problem(
                                Reason.ImageError,
                                "node " + pod.node()
                                        + job.rejection()
                                                .map(reason -> " rejects the Job that pulls " + image + " as " + reason)
                                                .orElse(" has not pulled " + image),
                                "See: kubectl describe pod -n " + pod.namespace() + " -l job-name="
                                        + job.job().name() + " .")
                        : null));
    }

    private Problem problem(Reason reason, String cause, String remedy) {
        return Problem.of(reason, "template", pod.name() + " is left running, since " + cause, remedy);
    }

    private LiveSet set() {
        return requireNonNull(snapshot.set());
    }

    private JsonNode template() {
        return set().setSpec().template().path("spec");
    }
}
