package io.steadyset.set.plan;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Reason;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.SteadySet;
import io.steadyset.testing.Manifests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlannerTest {

    private static Plan plan(ObjectNode live, ObjectNode wanted) {
        return plan(
                Snapshot.of("db", new LiveSet(asStatefulSet(live)), List.of(), List.of(), List.of(), List.of()),
                wanted,
                new SteadySetStatus());
    }

    private static Plan planBeside(List<String> namesakes, List<Pod> orphans, SteadySetStatus status) {
        return plan(Snapshot.of("db", null, orphans, namesakes, List.of(), List.of()), steadySet("db"), status);
    }

    private static Plan plan(Snapshot snapshot, ObjectNode wanted, SteadySetStatus status) {
        with("/metadata/uid", "u").accept(wanted);
        return Planner.plan(
                snapshot,
                Manifests.wanted(wanted, new SetSpec(wanted.path("spec")), status),
                new Circumstances(Instant.EPOCH, Duration.ZERO, Map.of(), List.of()),
                true);
    }

    @Test
    void carriesFieldsOfANewerKubernetesIntoTheTarget() {
        var future = with("/fromTheFuture", "{a: 1}")
                .andThen(with("/template/spec/fromTheFuture", "[x]"))
                .andThen(with("/volumeClaimTemplates/0/spec/fromTheFuture", "true"));
        ObjectNode wanted = steadySet("db", future, size("2Gi"), image("app:2"));
        assertThat(plan(steadySet("db", future), wanted).target().spec()).isEqualTo(wanted.path("spec"));
    }

    @Test
    void createsNoFirstSetWhereOtherPodsHoldItsNames() {
        Plan plan = planBeside(List.of("db-1", "db-7"), List.of(), new SteadySetStatus());
        assertThat(plan.target()).isNull();
        assertThat(plan.problems()).singleElement().satisfies(problem -> {
            assertThat(problem.reason()).isEqualTo(Reason.NameConflict);
            assertThat(problem.message()).contains("db-1").doesNotContain("db-7");
        });
        assertThat(planBeside(List.of("db-7"), List.of(), new SteadySetStatus()).target())
                .isNotNull();
    }

    @Test
    void bringsASetBackThoughOtherPodsHoldAllItsNames() {
        SteadySetStatus status = new SteadySetStatus();
        status.origin = SteadySetStatus.Origin.Created;
        assertThat(planBeside(List.of("db-0", "db-1"), List.of(), status).target())
                .isNotNull();
    }

    @Test
    void createsAFirstSetForTheOrphansThatItsSelectorMatches() {
        ObjectNode pod = Json.copy(steadySet("db").at("/spec/template"));
        with("/metadata/name", "db-0").accept(pod);
        with("/spec/volumes/-", "{persistentVolumeClaim: {claimName: data-db-0}}")
                .accept(pod);
        assertThat(planBeside(List.of("db-1"), List.of(new Pod(pod)), new SteadySetStatus())
                        .target())
                .isNotNull();
    }

    @Test
    void seesNoChangeInTheOrderOfClaimTemplates() {
        ObjectNode reordered = steadySet("db", volume("logs"));
        ArrayNode templates = reordered.withArray("/spec/volumeClaimTemplates");
        templates.add(templates.remove(0));
        assertThat(plan(steadySet("db", volume("logs")), reordered).changes())
                .extracting(Change::method)
                .containsExactly(Change.Method.TakeOver);
    }

    @Test
    void recordsThePlanOfALargeSetInLittleRoom() {
        List<String> pods = IntStream.range(0, 1000)
                .mapToObj(ordinal -> "a-rather-long-name-for-a-set-" + ordinal)
                .toList();
        List<Change> changes = IntStream.range(0, 80)
                .mapToObj(index -> Change.of("field" + index, Change.Method.RollingUpdate, Cause.Template)
                        .restarting(pods)
                        .awaiting("why"))
                .toList();
        SteadySet resource = new SteadySet(steadySet("db"));
        PlanStatus recorded = PlanRecord.next(null, changes, resource);
        assertThat(Json.text(recorded)).hasSizeLessThan(100_000);
        assertThat(recorded.restarts()).isEqualTo(1000);
        assertThat(PlanRecord.next(recorded, changes.subList(40, 80), resource)).isEqualTo(recorded);
    }

    @Test
    void expectsAnUnknownStrategyToRestartEveryPodAndDoesNotSteerIt() {
        var strategy = with("/updateStrategy", "{type: Recreate}")
                .andThen(with("/restarts", "{lastPods: {matchLabels: {a: b}}}"));
        ObjectNode wanted = steadySet("db", strategy, image("app:2"));
        LiveSet live = new LiveSet(asStatefulSet(steadySet("db", strategy)));
        List<Pod> pods = IntStream.range(0, 2)
                .mapToObj(ordinal -> new Pod(yaml("""
   {metadata: {name: db-%1$d, labels: {app: db, controller-revision-hash: r%1$d}}, spec: {volumes: [{persistentVolumeClaim: {claimName: data-db-%1$d}}]}}""".formatted(ordinal))))
                .toList();
        Plan plan = plan(
                new Snapshot(
                        "db",
                        live,
                        pods,
                        List.of(),
                        List.of(),
                        List.of(),
                        Map.of(),
                        List.of(),
                        List.of(),
                        Map.of("r0", live.setSpec().template(), "r1", wanted.at("/spec/template")),
                        false),
                wanted,
                new SteadySetStatus());
        assertThat(plan.changes()).flatExtracting(Change::pods).containsOnly("db-0", "db-1");
        assertThat(plan.target().spec().path("updateStrategy")).isEqualTo(yaml("type: Recreate"));
    }
}
