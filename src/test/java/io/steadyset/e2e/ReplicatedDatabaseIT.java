package io.steadyset.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.model.Kind;
import io.steadyset.model.Node;
import io.steadyset.model.Pod;
import io.steadyset.testing.RealDatabase;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Real Patroni and etcd under the recipes in examples/policies, with a client writing and the operator killed along the way. */
@EnabledIfEnvironmentVariable(named = "STEADYSET_E2E_DATABASES", matches = ".+")
@org.junit.jupiter.api.Order(8)
@Execution(ExecutionMode.SAME_THREAD)
class ReplicatedDatabaseIT extends KustomizeInstall {
    private static final List<String> HELMS =
            List.of(System.getenv().getOrDefault("STEADYSET_E2E_HELM", "helm").split(":"));

    private RealDatabase database;

    @AfterEach
    void removeTheDatabase() {
        removeNamespace(database.db.namespace());
    }

    @Test
    void patroniHasOneSwitchoverInAnUpgradeAndInAMigration() {
        RealDatabase.Patroni patroni = new RealDatabase.Patroni(CLUSTER);
        database = patroni.install(HELMS.get(0));
        database.applyRecipe();
        upgradeWithEachHelm();
        moveUnderLoad(patroni);

        // A replica whose replay stands still passes its probe.
        assertOneChange(database.effectOf(() -> {
            String replay = patroni.sql("pg-0", "select pid from pg_stat_activity where backend_type = 'startup'");
            patroni.exec("pg-0", "kill", "-STOP", replay);
            patroni.sql("pg-2", "create table filler as select generate_series(1, 200000)");
            Wait.until("Patroni knows of the lag", () -> !patroni.follows("pg-0"));
            var pods = database.db.identities();
            database.db.kubectl("rollout", "restart", "sts/pg");
            database.db.awaitRollout("WaitingForApplication", "pg-0 to pass restarts.check");
            Wait.throughout(
                    Duration.ofSeconds(3),
                    () -> assertThat(database.db.identities()).isEqualTo(pods));
            patroni.exec("pg-0", "kill", "-CONT", replay);
            database.db.kubectl("rollout", "status", "sts/pg", Wait.TIMEOUT);
        }));

        var pods = database.db.identities();
        database.db.kubectl("set", "image", "sts/pg", "pg=localhost/db:misspelt");
        database.db.awaitRollout("ImageError", "localhost/db:misspelt");
        assertThat(database.db.identities()).isEqualTo(pods);
    }

    @Test
    void etcdHasOneTransferInAnUpgradeAndLosesAMemberCleanly() {
        database = new RealDatabase.Etcd(CLUSTER).install(HELMS.get(0));
        database.applyRecipe();
        upgradeWithEachHelm();
        assertOneChange(database.effectOf(() -> {
            database.db.kubectl("scale", "sts/etcd", "--replicas=2");
            database.db.awaitSetSettled();
        }));
        assertThat(database.exec("etcd-0", "etcdctl", "member", "list").lines())
                .hasSize(2)
                .noneMatch(line -> line.contains("etcd-2"));

        // A scale-down to zero only parks the cluster.
        database.db.kubectl("scale", "sts/etcd", "--replicas=0");
        Wait.until("all have stopped", () -> database.db.pods().isEmpty());
        database.db.kubectl("scale", "sts/etcd", "--replicas=2");
        database.db.awaitSetSettled();
        assertThat(database.exec("etcd-0", "etcdctl", "member", "list").lines()).hasSize(2);
    }

    /** To smaller volumes, and to another node if there is one that has no member. */
    private void moveUnderLoad(RealDatabase.Patroni patroni) {
        Workload pg = database.db;
        Optional<String> other = CLUSTER.api.list(Kind.NODE, "", "").stream()
                .map(node -> new Node(node))
                .filter(node -> node.taints().isEmpty()
                        && pg.pods().stream().noneMatch(pod -> pod.node().equals(node.name())))
                .map(Node::name)
                .findFirst();
        patroni.startLoad(3);
        assertOneChange(database.effectOf(() -> pg.createMigration(
                        "move",
                        "allowRestarts: true, to: {size: 900Mi}"
                                + other.map(node -> ", placement: {node: " + node + "}")
                                        .orElse(""))
                .awaitMigrated("move")));
        pg.kubectl("delete", "pod/bench");
        System.out.println("Patroni has moved to " + other.orElse("smaller volumes only"));
        for (Pod pod : pg.pods()) {
            assertThat(pod.node()).isEqualTo(other.orElse(pod.node()));
            assertThat(pg.claim("data-" + pod.name()).capacity().text()).isEqualTo("900Mi");
            // Each transaction adds the same amount to an account and to the history, and each page that is read has a
            // checksum.
            assertThat(
                            patroni.sql(
                                    pod.name(),
                                    "select (select sum(abalance) from pgbench_accounts) = (select sum(delta) from pgbench_history)"))
                    .isEqualTo("t");
        }
    }

    /** The operator dies just as it has asked the leader to hand over, or has stopped the first pod. */
    private void upgradeWithEachHelm() {
        for (int at = 0; at < HELMS.size(); at++) {
            int release = at + 1;
            String moment = at == 0 ? "HandingOver" : "ReplacingPod";
            assertOneChange(database.effectOf(() -> {
                var pods = database.db.identities();
                long before = count(moment);
                CompletableFuture<Void> killed = CompletableFuture.runAsync(() -> {
                    Wait.until("the moment has come", () -> count(moment) > before);
                    OPERATOR.kubectl("delete", "pod", leader(), "--grace-period=0", "--force");
                });
                database.upgrade(HELMS.get(release - 1), release, "--wait");
                assertThat(database.db.replacedSince(pods)).hasSize(3);
                assertThat(database.db.pods()).allMatch(Pod::ready);
                killed.join();
            }));
            database.db.awaitCarriedOut();
        }
    }

    private long count(String reason) {
        return database.db.events(Kind.CHANGE).stream()
                .filter(event -> event.startsWith("Normal " + reason))
                .count();
    }

    private static void assertOneChange(RealDatabase.Effect effect) {
        System.out.println(effect);
        assertThat(effect.changesOfLeader()).isOne();
        assertThat(effect.lostWrites()).isZero();
    }
}
