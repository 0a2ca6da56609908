package io.steadyset.plan;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Change;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlannerTest {

    private static Plan plan(ObjectNode live, ObjectNode wanted) {
        return plan(
                Snapshot.of("db", new LiveSet(asStatefulSet(live)), List.of(), List.of(), List.of(), List.of()),
                wanted,
                new Status());
    }

    private static Plan planBeside(List<String> namesakes, List<Pod> orphans, Status status) {
        return plan(Snapshot.of("db", null, orphans, namesakes, List.of(), List.of()), steadySet("db"), status);
    }

    private static Plan plan(Snapshot snapshot, ObjectNode wanted, Status status) {
        with("/metadata/uid", "u").accept(wanted);
        return Planner.plan(
                snapshot,
                new Desired(new Stored.Any(wanted), new SetSpec(wanted.path("spec")), status, null),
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
        Plan plan = planBeside(List.of("db-1", "db-7"), List.of(), new Status());
        assertThat(plan.target()).isNull();
        assertThat(plan.problems()).singleElement().satisfies(problem -> {
            assertThat(problem.reason()).isEqualTo(Reason.NameConflict);
            assertThat(problem.message()).contains("db-1").doesNotContain("db-7");
        });
        assertThat(planBeside(List.of("db-7"), List.of(), new Status()).target())
                .isNotNull();
    }

    @Test
    void bringsASetBackThoughOtherPodsHoldAllItsNames() {
        Status status = new Status();
        status.origin = Status.Origin.Created;
        assertThat(planBeside(List.of("db-0", "db-1"), List.of(), status).target())
                .isNotNull();
    }

    @Test
    void createsAFirstSetForTheOrphansThatItsSelectorMatches() {
        ObjectNode pod = Json.copy(steadySet("db").at("/spec/template"));
        with("/metadata/name", "db-0").accept(pod);
        with("/spec/volumes/-", "{persistentVolumeClaim: {claimName: data-db-0}}")
                .accept(pod);
        assertThat(planBeside(List.of("db-1"), List.of(new Pod(pod)), new Status())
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
}
