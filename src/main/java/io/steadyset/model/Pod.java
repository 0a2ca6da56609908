package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Stream;

/** A pod of the set. */
public record Pod(ObjectNode json) implements Stored {
    public static final String REVISION = "controller-revision-hash";

    /** The reasons for which a container waits whose image cannot be had. */
    public static final Set<String> IMAGE_ERRORS =
            Set.of("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull");

    public int ordinal() {
        return Ordinals.of(name());
    }

    public String revision() {
        return label(REVISION);
    }

    public String subdomain() {
        return spec().path("subdomain").asText();
    }

    /** Empty until it is scheduled. */
    public String node() {
        return spec().path("nodeName").asText();
    }

    /** Empty until it has one. */
    public String address() {
        return status().path("podIP").asText();
    }

    /** Whether it has been unready ever since it started. */
    public boolean neverReady() {
        JsonNode since = anyCondition("Ready").path("lastTransitionTime");
        return !ready()
                && (!since.isTextual()
                        || !Instant.parse(since.asText())
                                .isAfter(
                                        Instant.parse(status().path("startTime").asText(since.asText()))
                                                .plusSeconds(2)));
    }

    /** Whether someone has asked that its stop waits for no window and no turn. */
    public boolean hurried(LiveSet set) {
        return annotation(Keys.NOW).equals(set.setSpec().templateDigest());
    }

    /** Whether someone has asked that its hooks are skipped. */
    public boolean forced(LiveSet set) {
        return annotation(Keys.FORCE).equals(set.setSpec().templateDigest());
    }

    public boolean running() {
        return !terminating() && status().path("phase").asText().equals("Running");
    }

    public boolean finished() {
        return Set.of("Succeeded", "Failed").contains(status().path("phase").asText());
    }

    /** Whether a migration keeps its name taken, so that no successor starts. */
    public boolean keepsName() {
        return finalizers().contains(Keys.MIGRATION);
    }

    public boolean ready() {
        return running() && isTrue("Ready");
    }

    public Stream<JsonNode> containerStatuses() {
        return Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(list -> status().path(list).valueStream());
    }

    /** Whether it is between two runs of a container that has failed. The kubelet then reports nothing of its volumes. */
    public boolean crashing() {
        return !terminating()
                && restartCount() > 0
                && containerStatuses()
                        .noneMatch(container -> container.path("state").has("running"));
    }

    public int restartCount() {
        return containerStatuses()
                .mapToInt(container -> container.path("restartCount").asInt())
                .sum();
    }

    /** Changes when the pod is replaced or a container of it restarts. */
    public String instance() {
        return uid() + "/" + restartCount();
    }

    /** The names of those that it mounts. */
    public Stream<String> claims() {
        return spec().path("volumes")
                .valueStream()
                .flatMap(volume -> Stream.ofNullable(
                        volume.at("/persistentVolumeClaim/claimName").textValue()));
    }

    public boolean mounts(String claim) {
        return claims().anyMatch(claim::equals);
    }

    public boolean availableAt(Instant now, Duration minReady) {
        // Both times are cut to the second, so a whole one is added to be sure.
        return ready()
                && (minReady.isZero()
                        || Instant.parse(condition("Ready")
                                        .path("lastTransitionTime")
                                        .asText())
                                .plus(minReady)
                                .isBefore(now));
    }

    /** Whether the kubelet has yet to act on a resize. */
    public boolean resizing() {
        return running()
                && (isTrue("PodResizePending")
                        || isTrue("PodResizeInProgress")
                        || status().path("observedGeneration").asLong(Long.MAX_VALUE) < generation());
    }

    /** Whether the pod lacks the claim of one of these templates. No volume can be added to a running pod. */
    public boolean lacksClaimOf(SetSpec spec) {
        return spec.claimNames().stream().anyMatch(template -> !mounts(template + "-" + name()));
    }

    /** Its spec, without a toleration that its successor will lack. */
    public JsonNode lastingSpec() {
        if (annotation(Keys.PAST_CORDON).isEmpty()) return spec();
        return Json.copy(spec())
                .set(
                        "tolerations",
                        Json.array(spec().path("tolerations")
                                .valueStream()
                                .filter(toleration ->
                                        !toleration.path("key").asText().equals(Node.CORDON))));
    }
}
