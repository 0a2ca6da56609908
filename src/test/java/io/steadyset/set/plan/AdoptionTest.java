package io.steadyset.set.plan;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.api.SteadySetSpec;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ownership;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.SteadySet;
import io.steadyset.testing.Manifests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A set with the selector app=other runs db-0. An earlier one has left db-1, with app=db, which the edit selects. */
class AdoptionTest {
    private static final Consumer<ObjectNode> SAME = replicas(2);
    private static final Consumer<ObjectNode> ON_DELETE = with("/updateStrategy/type", "OnDelete");

    private static Pod pod(ObjectNode manifest, String name, String revision) {
        ObjectNode pod = Json.copy(manifest.at("/spec/template"));
        pod.withObject("/metadata")
                .put("name", name)
                .put("creationTimestamp", Instant.EPOCH.toString())
                .withObject("/labels")
                .put(Pod.REVISION, revision);
        new SetSpec(manifest.path("spec"))
                .claimNames()
                .forEach(claim -> with(
                                "/spec/volumes/-",
                                "{name: " + claim + ", persistentVolumeClaim: {claimName: " + claim + "-" + name + "}}")
                        .accept(pod));
        return new Pod(pod);
    }

    /** With db-0 on the set's revision, and behind it. */
    private static List<Plan> plans(Consumer<ObjectNode> running, Consumer<ObjectNode> edited, boolean approved) {
        return List.of(plan(running, edited, approved, "own"), plan(running, edited, approved, "older"));
    }

    private static Plan plan(
            Consumer<ObjectNode> running, Consumer<ObjectNode> edited, boolean approved, String revision) {
        ObjectNode earlier = steadySet("db", cpu("100m"));
        ObjectNode wanted = steadySet("db", cpu("100m"), edited);
        with("/metadata/uid", "u").accept(wanted);
        ObjectNode live = asStatefulSet(steadySet("db", cpu("100m"), app("other"), running));
        with("/status", "{currentRevision: own, updateRevision: own}").accept(live);
        Ownership.mark(live, new SteadySet(wanted), SteadySetStatus.Origin.TakenOver, null);
        Applied.ofLastManifest(new LiveSet(live)).writeTo(live);
        Snapshot snapshot = new Snapshot(
                "db",
                new LiveSet(live),
                List.of(pod(live, "db-0", revision), pod(earlier, "db-1", "left")),
                List.of(),
                List.of(),
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                Map.of("left", earlier.at("/spec/template"), "own", live.at("/spec/template")),
                false);
        SetSpec spec = new SetSpec(Json.copy(wanted.path("spec")).remove(SteadySetSpec.FIELDS));
        return Planner.plan(
                snapshot,
                Manifests.wanted(wanted, spec, new SteadySetStatus()),
                new Circumstances(Instant.EPOCH, Duration.ZERO, Map.of(), List.of()),
                approved);
    }

    private static Consumer<ObjectNode> partitioned(int partition) {
        return image("app:2").andThen(with("/updateStrategy/rollingUpdate/partition", "" + partition));
    }

    static Stream<Arguments> misfits() {
        var unmounted = with(
                "/volumeClaimTemplates/-", "{metadata: {name: logs}, spec: {resources: {requests: {storage: 1Gi}}}}");
        var claimless = ON_DELETE
                .andThen(with("/volumeClaimTemplates", "[]"))
                .andThen(with("/template/spec/containers/0/volumeMounts", "[]"));
        var moved = ON_DELETE.andThen(with("/template/spec/containers/0/volumeMounts/0/mountPath", "/srv"));
        return Stream.of(
                argumentSet("the count rises only with the edit", replicas(1), SAME),
                argumentSet("the count falls", SAME, replicas(1)),
                argumentSet("the count falls after a drain", SAME, replicas(1).andThen(with("/drain", "{}"))),
                argumentSet("its CPU comes only with the edit", cpu("200m"), SAME),
                argumentSet("its image waits for approval", image("app:2"), with("/restarts/policy", "Manual")),
                argumentSet("another image", SAME, image("app:2")),
                argumentSet(
                        "OnDelete comes only with the edit",
                        image("app:2"),
                        image("app:2").andThen(ON_DELETE)),
                argumentSet("OnDelete goes with the edit", image("app:2").andThen(ON_DELETE), image("app:2")),
                argumentSet("a partition that does not cover it", partitioned(1), partitioned(1)),
                argumentSet("OnDelete, and a claim that the set lacks", claimless, claimless),
                argumentSet("OnDelete, and its claim at another path", moved, moved),
                argumentSet(
                        "OnDelete stays only for want of approval",
                        image("app:2").andThen(ON_DELETE),
                        image("app:2").andThen(with("/restarts/policy", "Manual"))),
                argumentSet(
                        "the ordinals move with the partition",
                        partitioned(2),
                        partitioned(1).andThen(with("/ordinals/start", "1")).andThen(replicas(1))),
                argumentSet(
                        "the ordinals move it out from under the partition",
                        partitioned(1).andThen(with("/ordinals/start", "1")),
                        partitioned(1)),
                argumentSet("a claim template that it lacks", unmounted, unmounted));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void keepsTheSelectorAndPlansNothingForAPodThatDoesNotFit(
            Consumer<ObjectNode> running, Consumer<ObjectNode> edited) {
        for (boolean approved : List.of(true, false)) {
            for (Plan plan : plans(running, edited, approved)) {
                assertThat(plan.target().setSpec().selector().query()).isEqualTo("app=other");
                assertThat(plan.problems()).extracting(Problem::reason).contains(Reason.SelectorConflict);
                assertThat(plan.changes()).noneMatch(change -> change.pods().contains("db-1"));
            }
        }
    }

    static Stream<Arguments> fits() {
        return Stream.of(
                argumentSet("the same template", SAME),
                argumentSet("another one under OnDelete", image("app:2").andThen(ON_DELETE)),
                argumentSet("another one below a partition", partitioned(2)));
    }

    @ParameterizedTest
    @MethodSource("fits")
    void adoptsAPodThatFits(Consumer<ObjectNode> beforeAndAfter) {
        for (Plan plan : plans(beforeAndAfter, beforeAndAfter, false)) {
            assertThat(plan.target().setSpec().selector().query()).isEqualTo("app=db");
            assertThat(plan.problems()).isEmpty();
            assertThat(plan.changes()).allMatch(change -> change.restarts() == 0);
        }
    }
}
