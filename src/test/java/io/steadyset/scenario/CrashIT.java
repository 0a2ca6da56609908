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
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Kills the operator after every write of an operation. The writes are counted in a first run. Then
 * as many workloads get the same edit, each is cut off after one more write than the last, the
 * operator is killed, and a new one has to bring them all to the same end.
 */
class CrashIT extends Scenario {

    @Test
    void growsAndRecreatesWhereverItIsKilled() {
        Set<String> phases =
                crashAtEveryWrite(spec -> {}, size("2Gi").andThen(serviceName("peers")), (workload, pods) -> {
                    assertKept(workload, pods);
                    assertThat(workload.capacities()).containsOnly("2Gi");
                    assertThat(workload.set().setSpec().serviceName()).isEqualTo("peers");
                    assertThat(workload.set()
                                    .setSpec()
                                    .claimTemplates()
                                    .get(0)
                                    .request()
                                    .text())
                            .isEqualTo("2Gi");
                    assertThat(workload.status().restartsAvoided).isEqualTo(2);
                });
        assertThat(phases)
                .contains("Validating", "Patching", "Resizing", "Preparing", "Orphaning", "Creating", "Adopting");
    }

    @Test
    void changesLabelsCpuAndSelectorWhereverItIsKilled() {
        Set<String> phases =
                crashAtEveryWrite(replicas(1).andThen(cpu("100m")), cpu("200m").andThen(app("b")), (workload, pods) -> {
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
                });
        assertThat(phases).contains("Labelling", "Bridged", "Leaving", "Holding", "Patching", "Restoring");
    }

    @Test
    void addsAVolumeWhereverItIsKilled() {
        Set<String> phases = crashAtEveryWrite(spec -> {}, volume("queue"), (workload, pods) -> {
            assertThat(workload.pods()).hasSize(2).allMatch(pod -> pod.mounts("queue-" + pod.name()));
            assertThat(PLANE.audit.writes(workload))
                    .filteredOn(write -> write.matches(".*/eviction.* 201"))
                    .hasSize(2);
        });
        assertThat(phases).contains("Creating", "Replacing");
    }

    @Test
    void drainsAndDeletesOnlyTheRightClaimWhereverItIsKilled() {
        try (FakeQueue queue = new FakeQueue()) {
            Set<String> phases = crashAtEveryWrite(
                    queue.drain().andThen(retention("Delete", "Delete")), replicas(1), (workload, pods) -> {
                        assertKept(workload, Map.of("db-0", pods.get("db-0")));
                        Wait.eventually(
                                () -> assertThat(workload.names(Kind.CLAIM)).containsExactly("data-db-0"));
                    });
            assertThat(phases).contains("Starting", "Draining");
        }
    }

    @Test
    void keepsAClaimThatIsWantedAgainBeforeTheOperatorIsBack() {
        ObjectNode manifest = steadySet("db", retention("Delete", "Delete"));
        try (OperatorProcess operator = operatorFor(manifest)) {
            db.create(manifest).awaitReady();
            String uid = db.claim("data-db-1").uid();
            AtomicBoolean reached = new AtomicBoolean();
            GATE.control(db, write -> {
                if (write.is("DELETE", "persistentvolumeclaims")) reached.set(true);
                return !reached.get();
            });
            db.edit(replicas(1));
            Wait.until("the claim is about to be deleted", reached::get);
            operator.close();
            db.edit(replicas(2));
            GATE.open(db);
            operator.start();
            db.awaitReady();
            assertClaims("data-db-0", "data-db-1");
            assertThat(db.claim("data-db-1").uid()).isEqualTo(uid);
        }
    }

    /** Labels the manifest for an operator of this test's own, and starts that. */
    private OperatorProcess operatorFor(ObjectNode manifest) {
        manifest.withObject("/metadata/labels").put(OWN_OPERATOR, db.namespace());
        return new OperatorProcess(
                CLUSTER.operatorKubeconfig(), Map.of("STEADYSET_SELECTOR", OWN_OPERATOR + "=" + db.namespace()));
    }

    /** Returns the phases in which the operator died. */
    private Set<String> crashAtEveryWrite(
            Consumer<ObjectNode> start,
            Consumer<ObjectNode> edit,
            BiConsumer<Workload, Map<String, Workload.Identity>> outcome) {
        ObjectNode manifest = steadySet("db", start);
        try (OperatorProcess operator = operatorFor(manifest)) {
            db.create(manifest).awaitReady();
            AtomicInteger writes = new AtomicInteger();
            GATE.control(db, write -> writes.incrementAndGet() > 0);
            db.edit(edit).awaitReady();

            List<Workload> workloads = IntStream.range(0, writes.get())
                    .mapToObj(index -> workload("crash-after-" + index).create(manifest))
                    .toList();
            workloads.forEach(Workload::awaitReady);
            var pods = workloads.stream().map(Workload::identities).toList();
            Set<Workload> cutOff = ConcurrentHashMap.newKeySet();
            Set<String> phases = new TreeSet<>();
            for (int index = 0; index < workloads.size(); index++) {
                Workload workload = workloads.get(index);
                AtomicInteger left = new AtomicInteger(index);
                GATE.control(workload, write -> {
                    if (left.getAndDecrement() <= 0) cutOff.add(workload);
                    return !cutOff.contains(workload);
                });
                workload.edit(edit);
            }
            // A run may need fewer writes than the first did.
            workloads.forEach(workload -> Wait.until(
                    workload.namespace() + " is cut off", () -> cutOff.contains(workload) || isDone(workload)));
            operator.close();

            workloads.forEach(
                    workload -> phases.addAll(workload.resource().status().findValuesAsText("phase")));
            workloads.forEach(GATE::open);
            operator.start();
            for (int index = 0; index < workloads.size(); index++) {
                Workload workload = workloads.get(index);
                assertThat(workload.awaitReady().recreation).isNull();
                assertThat(workload.set().setSpec().onDelete()).isFalse();
                assertThat(workload.set().finalizers()).isEmpty();
                assertThat(workload.set().annotation(Keys.REPLACES)).isEmpty();
                outcome.accept(workload, pods.get(index));
            }
            return phases;
        }
    }

    private static boolean isDone(Workload workload) {
        Stored resource = workload.resource();
        return resource.status().path("observedGeneration").asLong() == resource.generation()
                && !resource.condition("Ready").isMissingNode();
    }
}
