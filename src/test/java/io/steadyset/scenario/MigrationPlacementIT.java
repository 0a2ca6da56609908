package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.CopyStage;
import io.steadyset.model.Kind;
import io.steadyset.model.Node;
import io.steadyset.testing.NodePool;
import io.steadyset.testing.SimulatedDisks;
import io.steadyset.testing.SimulatedStorage;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Moves between nodes, with volumes that belong to one node, and the real scheduler. */
class MigrationPlacementIT extends MigrationScenario {
    private NodePool pool;

    @SafeVarargs
    private Map<String, Workload.Identity> onNodes(int nodes, Consumer<ObjectNode>... edits) {
        pool = new NodePool(db, nodes);
        return runningPlain(steadySet("db", Stream.of(edits).reduce(pool.hosts(), Consumer::andThen)));
    }

    private String nodeOf(int ordinal) {
        return db.pods().get(ordinal).node();
    }

    private static Consumer<ObjectNode> oneOnEachNode() {
        return with(
                "/template/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution",
                "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]");
    }

    @Test
    void takesOnlyItsMemberOffACordonedNodeWithBothVolumesAndGoesBack() {
        var pods = onNodes(
                3,
                oneOnEachNode(),
                volume("logs"),
                with("/volumeClaimTemplates/1/spec/storageClassName", "local-late"));
        String left = nodeOf(0);
        pool.cordon(left, true);
        assertThat(runPlugin("", "migrate", "db", "--off-node", left, "--yes").orThrow())
                .contains("off node " + left, "Moved 2 claims.");
        assertWhole();
        assertThat(nodeOf(0)).isNotIn(left, nodeOf(1));
        assertThat(db.replacedSince(pods)).containsExactly("db-0");

        assertThat(runPlugin("", "migrate", "db", "--from", "previous", "--ordinal", "0", "--dry-run")
                        .output())
                .contains(left + " is cordoned");
        pool.cordon(left, false);
        runPlugin("", "migrate", "db", "--from", "previous", "--ordinal", "0", "--yes")
                .orThrow();
        assertThat(nodeOf(0)).isEqualTo(left);
    }

    @ParameterizedTest
    @CsvSource({"node, true", "zone, false"})
    void movesAllMembersAndTheClaimOfOneThatIsScaledAway(String field, boolean live) {
        onNodes(2, replicas(3));
        String target = pool.otherThan(nodeOf(2));
        db.kubectl("scale", "sts/db", "--replicas=2");
        db.awaitSetSettled();
        db.createMigration(
                        "move",
                        ALLOWED
                                + ", to: {size: 500Mi}, placement: {%s: %s}, copyWhileRunning: %s"
                                        .formatted(field, target, live))
                .awaitMigrated("move");
        db.kubectl("scale", "sts/db", "--replicas=3");
        assertWhole();
        assertThat(db.pods()).allMatch(pod -> pod.node().equals(target));
        assertThat(volumes.previous()).hasSize(3);
    }

    @Test
    void saysWhyNoNodeWillDoAndStopsNoPod() {
        var pods = onNodes(2, oneOnEachNode());
        assertThat(db.createMigration("typo", ALLOWED + ", placement: {node: nowhere}")
                        .awaitMigration("typo", "Failed", "InvalidSpec"))
                .contains("no node to move to node nowhere");
        assertThat(runPlugin("", "migrate", "db", "--off-node", "nowhere", "--dry-run")
                        .output())
                .contains("error:", "no node nowhere");

        db.createMigration("there", ALLOWED + ", placement: {offNode: node-0}")
                .awaitMigration("there", "Failed", "NothingToMove");
        assertThat(runPlugin("", "migrate", "db", "--to-node", nodeOf(1), "--dry-run")
                        .output())
                .contains("error:", "anti-affinity");
        assertThat(runPlugin("", "migrate", "db", "--to-node", "node-0", "--dry-run")
                        .output())
                .contains("error:", "node selector");
        db.createMigration("move", ALLOWED + ", placement: {node: " + nodeOf(1) + "}")
                .awaitMigrationAt("move", "Unschedulable", "anti-affinity");
        assertThat(db.all(Kind.JOB)).isEmpty();
        assertKept(db, pods);
    }

    @Test
    void theDryRunCountsTheMembersThatMoveEarlier() {
        onNodes(3, oneOnEachNode());
        String free = Stream.of(0, 1, 2)
                .map(pool::node)
                .filter(node -> !List.of(nodeOf(0), nodeOf(1)).contains(node))
                .findFirst()
                .orElseThrow();
        runPlugin("", "migrate", "db", "--to-node", free, "--ordinal", "1", "--dry-run")
                .orThrow();
        assertThat(runPlugin("", "migrate", "db", "--to-node", free, "--dry-run")
                        .output())
                .contains("error:", "db-0 is not stopped", "anti-affinity");
    }

    @Test
    void goesToTheNodeThatHasTheDriver() {
        onNodes(4, replicas(1));
        String target = pool.node(nodeOf(0).equals(pool.node(3)) ? 2 : 3);
        SimulatedStorage.defineClass(
                CLUSTER, "local-" + db.namespace() + "-late", true, db.namespace() + ".example.com");
        pool.patch(
                target,
                "metadata: {annotations: {%s: '{\"%s.example.com\": \"id\"}'}}"
                        .formatted(Node.DRIVERS, db.namespace()));
        db.createMigration(
                        "move",
                        ALLOWED
                                + ", to: {storageClassName: local-%s-late}, placement: {offNode: %s}"
                                        .formatted(db.namespace(), nodeOf(0)))
                .awaitMigrated("move");
        assertThat(nodeOf(0)).isEqualTo(target);
    }

    @ParameterizedTest
    @CsvSource({"true, 'to: {size: 500Mi}'", "false, 'to: {storageClassName: fixed}'"})
    void movesAMemberWhoseNodeNoLongerMatchesItsSelector(boolean pending, String to) {
        onNodes(2, replicas(1));
        String target = pool.otherThan(nodeOf(0));
        pool.patch(nodeOf(0), "metadata: {labels: {pool: null}}");
        if (pending) leavePending();
        db.createMigration("move", ALLOWED + ", " + to).awaitMigrated("move");
        assertWhole();
        assertThat(nodeOf(0)).isEqualTo(target);
    }

    private void leavePending() {
        db.deletePod("db-0");
        Wait.until(
                "it is pending",
                () -> db.pods().get(0).name().equals("db-0")
                        && db.pods().get(0).anyCondition("PodScheduled").has("message"));
    }

    @Test
    void aMemberWhoseNodeIsLostGetsAnEmptyVolumeElsewhere() {
        onNodes(3, oneOnEachNode());
        String lost = nodeOf(0);
        pool.cordon(lost, true);
        leavePending();
        db.kubectl("delete", "node", lost);
        runPlugin("", "migrate", "db", "--from", "empty", "--ordinal", "0", "--off-node", lost, "--yes")
                .orThrow();
        db.awaitSetSettled();
        assertThat(nodeOf(0)).isNotIn(lost, nodeOf(1));
    }

    @Test
    void isNotCompleteIfThePodComesBackWhereItWas() {
        onNodes(2, replicas(1));
        String node = nodeOf(0);
        var cordoned = during(CopyStage.sync, () -> {
            Wait.until(
                    "the receiver is placed",
                    () -> db.all(Kind.POD).stream()
                            .anyMatch(pod -> pod.name().matches(".*-sync-.*-to-.*")
                                    && pod.spec().has("nodeName")));
            pool.cordon(pool.otherThan(node), true);
        });
        assertThat(db.createMigration(
                                "move", ALLOWED + ", to: {storageClassName: fixed}, placement: {offNode: " + node + "}")
                        .awaitMigration("move", "Failed", "PlacementNotMet"))
                .contains("run on " + node);
        cordoned.join();
        assertMoved("data-db-0");
    }

    @Test
    void aCordonIsSaidAtOnceAndAlsoStopsNoPodAfterTheCopy() {
        var pods = onNodes(2, replicas(1));
        String node = nodeOf(0);
        pool.cordon(node, true);
        assertThat(runPlugin("", "migrate", "db", "--size", "500Mi", "--dry-run")
                        .output())
                .contains("error:", node + " is cordoned");
        db.createMigration("move", ALLOWED + ", to: {size: 500Mi}")
                .awaitMigrationAt("move", "Unschedulable", node + " is cordoned");
        assertThat(db.all(Kind.JOB)).isEmpty();

        var cordoned = during(CopyStage.bulk, () -> pool.cordon(node, true));
        pool.cordon(node, false);
        cordoned.join();
        db.awaitMigrationAt("move", "Unschedulable", "(NodeSchedulable)");
        assertKept(db, pods);
        pool.cordon(node, false);
        db.awaitMigrated("move");
        assertWhole();
    }

    @Test
    void aMemberReturnsToItsCordonedNodeAndIsNotRestartedThereAgain() {
        onNodes(2, replicas(1));
        String node = nodeOf(0);
        pool.cordon(node, true);
        var givenUp = during(CopyStage.sync, () -> db.kubectl("delete", "volmig", "move"));
        db.createMigration("move", ALLOWED + ", placement: {offNode: " + node + "}");
        givenUp.join();
        assertWhole();
        assertThat(nodeOf(0)).isEqualTo(node);
        db.createMigration("again", ALLOWED + ", to: {size: 500Mi}")
                .awaitMigrationAt("again", "Unschedulable", "is cordoned");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCordonThatComesAfterTheStopKeepsNoMemberDown(boolean away) {
        onNodes(2, replicas(1));
        String node = away ? pool.otherThan(nodeOf(0)) : nodeOf(0);
        var cordoned = during(CopyStage.sync, () -> pool.cordon(node, true));
        db.createMigration("move", ALLOWED + ", to: {size: 500Mi}, placement: {node: " + node + "}")
                .awaitMigrated("move");
        cordoned.join();
        assertWhole();
    }

    @Test
    void stopsNoPodWhoseNewerTemplateItsNodeHasNoRoomFor() {
        var pods = onNodes(1, replicas(1), with("/updateStrategy", "{type: OnDelete}"));
        db.editSet(cpu("2000"));
        Wait.until("the controller has seen it", () -> db.set().observed());
        db.createMigration("move", ALLOWED + ", to: {size: 500Mi}")
                .awaitMigrationAt("move", "Unschedulable", "too little cpu");
        assertThat(db.identities()).isEqualTo(pods);
    }

    @Test
    void aVolumeThatBindsAtOnceLandsWhereThePodRuns() {
        onNodes(2, replicas(1));
        String node = nodeOf(0);
        db.createMigration("move", ALLOWED + ", to: {storageClassName: local}").awaitMigrated("move");
        assertWhole();
        assertThat(nodeOf(0)).isEqualTo(node);
    }

    @Test
    void theVolumeOfAPendingPodLandsWhereItsSpreadRuleAllows() {
        onNodes(
                2,
                with("/podManagementPolicy", "OrderedReady"),
                with("/updateStrategy", "{type: OnDelete}"),
                with(
                        "/template/spec/topologySpreadConstraints",
                        "[{maxSkew: 1, topologyKey: " + Node.ZONE
                                + ", whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: db}}}]"));
        // Two more pods that the rule counts fill the zone of db-1.
        for (String name : List.of("a", "b"))
            db.apply(yaml(
                    "{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: db}}, spec: {nodeName: %s, containers: [{name: a, image: a}]}}"
                            .formatted(name, nodeOf(1))));
        db.deletePod("db-1");
        Wait.until(
                "it is pending",
                () -> db.pods()
                        .get(1)
                        .anyCondition("PodScheduled")
                        .path("message")
                        .asText()
                        .contains("spread"));
        db.createMigration("move", ALLOWED + ", ordinals: [1], to: {storageClassName: local}")
                .awaitMigrated("move");
        db.kubectl("delete", "pod/a", "pod/b");
        assertWhole();
        assertThat(nodeOf(1)).isEqualTo(nodeOf(0));
    }

    @Test
    void namesANetworkPolicyBeforeTheCopyAndBeforeTheStop() {
        var pods = onNodes(2, replicas(1));
        String target = pool.otherThan(nodeOf(0));
        db.kubectl("create", "quota", "few", "--hard=pods=2");
        Wait.eventually(() -> assertThat(runPlugin("", "migrate", "db", "--to-node", target, "--dry-run")
                        .output())
                .contains("ResourceQuota few has no room for 2 more of pods"));
        db.kubectl("delete", "quota", "few");
        db.apply(policy("deny", "policyTypes: [Ingress]"));
        assertThat(runPlugin("", "migrate", "db", "--to-node", target, "--dry-run")
                        .output())
                .contains("NetworkPolicy deny allows no ingress");
        db.createMigration("move", ALLOWED + ", placement: {node: " + target + "}")
                .awaitMigrationAt("move", "NetworkBlocked", "NetworkPolicy deny");

        var closed = during(
                CopyStage.bulk,
                () -> db.apply(policy("closed", "policyTypes: [Egress], egress: [{ports: [{port: 53}]}]")));
        db.apply(policy("range", "ingress: [{from: [{podSelector: {}}], ports: [{port: 7000, endPort: 8000}]}]"));
        closed.join();
        db.awaitMigrationAt("move", "NetworkBlocked", "NetworkPolicy closed allows no egress");
        assertKept(db, pods);
        db.kubectl("apply", "-f", "examples/migration-network-policy.yaml");
        db.awaitMigrated("move");
        assertWhole();
    }

    private static ObjectNode policy(String name, String spec) {
        return yaml(
                "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: %s}, spec: {podSelector: {}, %s}}"
                        .formatted(name, spec));
    }

    @Test
    void aReceiverThatCannotBeReachedStopsNoPodThoughNothingIsCopiedAhead() {
        var pods = onNodes(2, replicas(1));
        SimulatedDisks.CUT_OFF.add(db.namespace());
        db.createMigration("move", ALLOWED + ", copyWhileRunning: false, placement: {offNode: " + nodeOf(0) + "}")
                .awaitMigration("move", "Failed", "NetworkBlocked");
        assertKept(db, pods);
        volumes.assertNothingLeft();
    }

    @ParameterizedTest
    @CsvSource({"bulk, to", "sync, from"})
    void goesOnWithOtherKeysWhenOneOfTheTwoPodsIsLost(CopyStage stage, String side) {
        onNodes(2, replicas(1));
        String target = pool.otherThan(nodeOf(0));
        var lost = during(
                stage,
                () -> Wait.eventually(() -> db.delete(
                        Kind.POD,
                        db.names(Kind.POD).stream()
                                .filter(name -> name.matches(".*-" + stage + "-.*-" + side + "-.*"))
                                .findFirst()
                                .orElseThrow(),
                        "Background")));
        db.createMigration("move", ALLOWED + ", placement: {node: " + target + "}")
                .awaitMigrated("move");
        lost.join();
        assertWhole();
        assertThat(nodeOf(0)).isEqualTo(target);
        assertThat(volumes.starts("db-0")).isEqualTo(2);
    }
}
