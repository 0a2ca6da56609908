package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.cluster.Kind;
import io.steadyset.plan.Json;
import io.steadyset.plan.Stored;
import io.steadyset.testing.FakeQueue;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.SimulatedStorage;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import io.steadyset.testing.WriteGate.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/**
 * Kills the operator at chosen points of an operation. One workload for each point gets the same
 * edit and has the operator's writes cut off there. Then the operator is killed, and a new one has to
 * bring them all to the same end.
 */
@Order(2)
class CrashIT extends Scenario {
    private final Consumer<ObjectNode> growAndRename = size("2Gi").andThen(serviceName("peers"));

    @Test
    void growsAndRecreatesWhicheverWriteItIsKilledAfter() {
        ObjectNode manifest = steadySet("db");
        try (OperatorProcess operator = operatorFor(manifest)) {
            db.create(manifest).awaitReady();
            AtomicInteger writes = new AtomicInteger();
            GATE.control(db, write -> writes.incrementAndGet() > 0);
            db.edit(growAndRename).awaitReady();

            List<Predicate<Write>> points = new ArrayList<>();
            for (int count = 0; count < writes.get(); count++) {
                AtomicInteger left = new AtomicInteger(count);
                points.add(write -> left.getAndDecrement() <= 0);
            }
            // How many writes a run needs depends on how often it has to wait, so the last points may not be reached.
            assertThat(crash(operator, manifest, growAndRename, points, CrashIT::assertGrownAndRenamed))
                    .isGreaterThan(points.size() / 2);
        }
    }

    @Test
    void growsAndRecreatesInWhicheverPhaseItIsKilled() {
        crashInEachPhase(
                storageClass("held"),
                growAndRename,
                CrashIT::assertGrownAndRenamed,
                "expansion Validating",
                "expansion Patching",
                "expansion Resizing",
                "recreation Preparing",
                "recreation Orphaning",
                "recreation Creating",
                "recreation Adopting");
    }

    private static void assertGrownAndRenamed(Workload workload, Map<String, Workload.Identity> pods) {
        assertKept(workload, pods);
        assertThat(workload.capacities()).containsOnly("2Gi");
        assertThat(workload.set().setSpec().serviceName()).isEqualTo("peers");
        assertThat(workload.set().setSpec().claimTemplates().get(0).request().text())
                .isEqualTo("2Gi");
        assertThat(workload.status().restartsAvoided).isEqualTo(2);
    }

    @Test
    void changesLabelsCpuAndSelectorInWhicheverPhaseItIsKilled() {
        crashInEachPhase(
                replicas(1).andThen(cpu("100m")),
                cpu("200m").andThen(app("b")),
                (workload, pods) -> {
                    assertKept(workload, pods);
                    assertThat(workload.pods()).allSatisfy(pod -> {
                        assertThat(pod.labels()).containsEntry("app", "b").doesNotContainKey(Keys.BRIDGE);
                        assertThat(pod.spec()
                                        .at("/containers/0/resources/requests/cpu")
                                        .asText())
                                .isEqualTo("200m");
                    });
                    assertThat(Json.strings(workload.find(Kind.SERVICE, "db")
                                    .orElseThrow()
                                    .spec()
                                    .path("selector")))
                            .isEqualTo(Map.of("app", "b"));
                    assertThat(workload.status().restartsAvoided).isEqualTo(1);
                },
                "bridge Labelling",
                "bridge Bridged",
                "recreation Creating",
                "bridge Leaving",
                "rollout Holding",
                "rollout Patching",
                "rollout Restoring");
    }

    @Test
    void addsAVolumeInWhicheverPhaseItIsKilled() {
        crashInEachPhase(
                spec -> {},
                volume("queue"),
                (workload, pods) -> {
                    assertThat(workload.pods()).hasSize(2).allMatch(pod -> pod.mounts("queue-" + pod.name()));
                    assertThat(PLANE.audit.writes(workload))
                            .filteredOn(write -> write.matches(".*/eviction.* 201"))
                            .hasSize(2);
                },
                "recreation Adopting",
                "rollout Replacing");
    }

    @Test
    void drainsAndDeletesOnlyTheRightClaimInWhicheverPhaseItIsKilled() {
        try (FakeQueue queue = new FakeQueue()) {
            crashInEachPhase(
                    queue.drain().andThen(retention("Delete", "Delete")),
                    replicas(1),
                    (workload, pods) -> {
                        assertKept(workload, Map.of("db-0", pods.get("db-0")));
                        Wait.eventually(
                                () -> assertThat(workload.names(Kind.CLAIM)).containsExactly("data-db-0"));
                    },
                    "drain Starting",
                    "drain Draining");
        }
    }

    @Test
    void keepsAClaimThatIsWantedAgainBeforeTheOperatorIsBack() {
        AtomicReference<String> uid = new AtomicReference<>();
        ObjectNode manifest = steadySet("db", retention("Delete", "Delete"));
        try (OperatorProcess operator = operatorFor(manifest)) {
            db.create(manifest).awaitReady();
            GATE.control(db, write -> {
                if (write.is("DELETE", "persistentvolumeclaims"))
                    uid.set(db.claim("data-db-1").uid());
                return uid.get() == null;
            });
            db.edit(replicas(1));
            Wait.until("the claim is about to be deleted", () -> uid.get() != null);
            operator.close();
            db.edit(replicas(2));
            GATE.open(db);
            operator.start();
            db.awaitReady();
            assertClaims("data-db-0", "data-db-1");
            assertThat(db.claim("data-db-1").uid()).isEqualTo(uid.get());
        }
    }

    /** Labels the manifest for an operator of this test's own, and starts that. */
    private OperatorProcess operatorFor(ObjectNode manifest) {
        manifest.withObject("/metadata/labels").put(OWN_OPERATOR, db.namespace());
        return new OperatorProcess(
                CLUSTER.operatorKubeconfig(), Map.of("STEADYSET_SELECTOR", OWN_OPERATOR + "=" + db.namespace()));
    }

    /** Twice in each phase: before its first step, and after its last but before that is recorded. */
    private void crashInEachPhase(
            Consumer<ObjectNode> start,
            Consumer<ObjectNode> edit,
            BiConsumer<Workload, Map<String, Workload.Identity>> outcome,
            String... phases) {
        List<Predicate<Write>> points = new ArrayList<>();
        for (String phase : phases) {
            Predicate<Write> records = write -> write.object()
                    .at("/status/" + phase.split(" ", 2)[0] + "/phase")
                    .asText()
                    .equals(phase.split(" ", 2)[1]);
            AtomicBoolean entered = new AtomicBoolean();
            points.add(write -> entered.getAndSet(records.test(write)));
            AtomicBoolean inside = new AtomicBoolean();
            points.add(write ->
                    write.kind().endsWith("/status") && inside.getAndSet(records.test(write)) && !records.test(write));
        }
        ObjectNode manifest = steadySet("db", start);
        try (OperatorProcess operator = operatorFor(manifest)) {
            assertThat(crash(operator, manifest, edit, points, outcome)).isEqualTo(points.size());
        }
    }

    /** Each point says which write is the first to fail. Returns how many were reached. */
    private int crash(
            OperatorProcess operator,
            ObjectNode manifest,
            Consumer<ObjectNode> edit,
            List<Predicate<Write>> points,
            BiConsumer<Workload, Map<String, Workload.Identity>> outcome) {
        List<Workload> workloads = IntStream.range(0, points.size())
                .mapToObj(index -> workload("crash-at-" + index).create(manifest))
                .toList();
        workloads.forEach(Workload::awaitReady);
        var pods = workloads.stream().map(Workload::identities).toList();
        Set<Workload> cutOff = ConcurrentHashMap.newKeySet();
        for (int index = 0; index < workloads.size(); index++) {
            Workload workload = workloads.get(index);
            Predicate<Write> point = points.get(index);
            GATE.control(workload, write -> {
                if (!cutOff.contains(workload) && point.test(write)) cutOff.add(workload);
                if (write.object().at("/status/expansion/phase").asText().equals("Resizing"))
                    SimulatedStorage.RELEASED.add(workload.namespace());
                return !cutOff.contains(workload);
            });
            workload.edit(edit);
        }
        workloads.forEach(workload ->
                Wait.until(workload.namespace() + " is cut off", () -> cutOff.contains(workload) || isDone(workload)));
        operator.close();

        workloads.forEach(GATE::open);
        workloads.forEach(workload -> SimulatedStorage.RELEASED.add(workload.namespace()));
        operator.start();
        for (int index = 0; index < workloads.size(); index++) {
            Workload workload = workloads.get(index);
            assertThat(workload.awaitReady().recreation).isNull();
            assertThat(workload.set().setSpec().onDelete()).isFalse();
            assertThat(workload.set().finalizers()).isEmpty();
            assertThat(workload.set().annotation(Keys.REPLACES)).isEmpty();
            outcome.accept(workload, pods.get(index));
        }
        return cutOff.size();
    }

    private static boolean isDone(Workload workload) {
        Stored resource = workload.resource();
        return resource.status().path("observedGeneration").asLong() == resource.generation()
                && !resource.condition("Ready").isMissingNode();
    }
}
