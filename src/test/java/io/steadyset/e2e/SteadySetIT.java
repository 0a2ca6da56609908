package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Scrape;
import io.steadyset.testing.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

@org.junit.jupiter.api.Order(8)
class SteadySetIT extends KustomizeInstall {
    private static final String LEADER = "leader";

    @Test
    @ResourceLock(value = LEADER, mode = ResourceAccessMode.READ)
    void takesOverGrowsAndHandsBack() {
        db.apply(asStatefulSet(busybox()));
        db.kubectl("rollout", "restart", "statefulset/db");
        db.awaitSetSettled();
        var pods = db.identities();
        db.apply(busybox());
        db.awaitReady();
        assertGrowsInPlace(db);
        Wait.eventually(() -> assertThat(scrape().sum("steadyset_pod_restarts_avoided_total", db.namespace()))
                .isEqualTo(2));

        db.deleteAndWait("Background");
        assertThat(db.set().owners()).isEmpty();
        assertThat(db.identities()).isEqualTo(pods);
    }

    @Test
    @ResourceLock(value = LEADER, mode = ResourceAccessMode.READ)
    void rollsReportsAndDeletes() {
        db.create(busybox(with("/services", "[{metadata: {name: client}, spec: {ports: [{port: 80}]}}]")))
                .awaitReady();
        var pods = db.identities();
        exec(db, "db-0", "echo kept > /data/mark");
        assertThatThrownBy(() -> db.edit(with("/template/spec/containers/0/comand", "[x]")))
                .hasMessageContaining("comand");
        String id = db.edit(size("50Gi"))
                .awaitPhase(Status.Phase.AwaitingApproval)
                .plan
                .id();
        assertThat(id).isNotEmpty();

        SteadySetStatus status = db.edit(size("1Gi"), with("/template/spec/containers/0/env", "[{name: A, value: b}]"))
                .awaitReady();
        assertThat(db.replacedSince(pods)).hasSize(2).hasSize(status.plan.restarts());
        assertThat(exec(db, "db-0", "cat /data/mark")).isEqualTo("kept");
        db.deleteAndWait("Background");
        assertThat(db.pods()).isEmpty();
        assertThat(db.claims()).hasSize(2);
    }

    @Test
    @ResourceLock(LEADER)
    void theStandbyFinishesARecreateWhoseLeaderWasKilled() {
        db.create(busybox()).awaitReady();
        var pods = db.identities();
        // The finalizer holds the recreate still, with the old set deleted and no new one yet.
        db.modify(Kind.STATEFUL_SET, "db", Manifests.awaitedFinalizer());
        db.edit(serviceName("peers"))
                .await("held", status -> status.recreation != null && status.recreation.saved() != null);
        String killed = leader();
        OPERATOR.kubectl("delete", "pod", killed, "--grace-period=0", "--force");
        Wait.until("the Lease has a new holder", () -> !leader().equals(killed));
        db.modify(Kind.STATEFUL_SET, "db", with("/metadata/finalizers", "null"));

        assertThat(db.awaitReady().restartsAvoided).isEqualTo(2);
        assertThat(db.set().setSpec().serviceName()).isEqualTo("peers");
        assertThat(db.identities()).isEqualTo(pods);
        db.modify(Kind.STATEFUL_SET, "db", with("/metadata/finalizers", "null"));
    }

    @Test
    @ResourceLock(value = LEADER, mode = ResourceAccessMode.READ)
    void changesLabelsResourcesAndSelectorOfRunningContainersAndThenAddsAVolume() {
        String resources = "/template/spec/containers/0/resources";
        db.create(busybox(
                        with(resources, "{requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 100m, memory: 32Mi}}"),
                        with("/restarts", "{inPlaceAnnotations: [note]}")))
                .awaitReady();
        var pods = db.identities();
        exec(db, "db-1", "echo kept > /data/mark");
        assertThat(pods.values()).allMatch(pod -> pod.containers().size() == 1);

        db.edit(
                        with(resources, "{requests: {cpu: 20m, memory: 24Mi}, limits: {cpu: 300m, memory: 64Mi}}"),
                        app("b"),
                        with("/template/metadata/labels/version", "two"),
                        with("/template/metadata/annotations", "{note: x}"))
                .awaitReady();
        db.awaitSetSettled();
        assertThat(db.identities()).isEqualTo(pods);
        for (Pod pod : db.pods()) {
            assertThat(List.of(pod.label("app"), pod.label("version"), pod.annotation("note")))
                    .containsExactly("b", "two", "x");
            assertThat(exec(
                            db,
                            pod.name(),
                            "cd /sys/fs/cgroup; cat memory.max 2>/dev/null || cat memory/memory.limit_in_bytes"))
                    .isEqualTo("" + (64 << 20));
            assertThat(exec(db, pod.name(), "cd /sys/fs/cgroup; cat cpu.max 2>/dev/null || cat cpu*/cpu.cfs_quota_us"))
                    .startsWith("30000");
        }

        assertThat(db.edit(volume("queue")).awaitReady().plan.restarts()).isEqualTo(2);
        assertThat(exec(db, "db-1", "touch /queue/mark && cat /data/mark")).isEqualTo("kept");

        // No node has this much, so the resize fails there and the restart is left to the user.
        pods = db.identities();
        db.edit(with("/restarts/policy", "Manual"), with(resources + "/limits/cpu", "'900'"), cpu("'900'"));
        assertThat(db.awaitPhase(Status.Phase.AwaitingApproval).plan.changes())
                .anyMatch(change -> String.valueOf(change.detail()).contains("no room"));
        assertThat(db.identities()).isEqualTo(pods);
    }

    @Test
    @ResourceLock(value = LEADER, mode = ResourceAccessMode.READ)
    void keepsAPodAndItsClaimUntilItsQueueIsEmpty() {
        db.create(busybox(
                        with("/volumeClaimTemplates", "null"),
                        with("/template/spec/containers/0/volumeMounts", "null"),
                        with("/dataVolume", "{mountPath: /data}"),
                        with("/template/spec/securityContext", "{runAsUser: 4242}"),
                        retention("Retain", "Delete"),
                        with("/template/spec/containers/0/command", "[httpd, -f, -p, '8080', -h, /data]"),
                        with("/template/spec/containers/0/ports", "[{containerPort: 8080}]"),
                        with("/drain", "{check: {port: 8080, path: /stats, jsonPointer: /length, equals: '0'}}")))
                .awaitReady();
        var pods = db.identities();
        exec(db, "db-1", "echo '{\"length\": 3}' > /data/stats");
        db.edit(replicas(1))
                .await(
                        "draining",
                        status -> status.drain != null && status.drain.message().contains("not yet"));
        Wait.throughout(Duration.ofSeconds(5), () -> assertThat(db.identities()).isEqualTo(pods));
        assertThat(db.claims()).hasSize(2).noneMatch(Claim::terminating);

        exec(db, "db-1", "echo '{\"length\": 0}' > /data/stats");
        db.awaitReady();
        assertThat(db.replacedSince(pods)).containsExactly("db-1");
        Wait.eventually(() -> assertThat(db.names(Kind.CLAIM)).containsExactly("data-db-0"));
    }

    @Test
    @ResourceLock(LEADER)
    void namesAWrapperWhoseServerHasDiedAndHealsItOnARevert() {
        String container = "/template/spec/containers/0";
        db.create(busybox(
                        replicas(3),
                        with("/podManagementPolicy", "OrderedReady"),
                        with("/health", "{failureLogLines: [Invalid setting]}"),
                        with(
                                container + "/command",
                                "[sh, -c, 'if test $SETTING = good; then httpd -p 8080; else echo Invalid setting $SETTING; fi; sleep 86400']"),
                        with(container + "/env", "[{name: SETTING, value: good}]"),
                        with(container + "/readinessProbe", "{tcpSocket: {port: 8080}, periodSeconds: 1}")))
                .awaitReady();
        var pods = db.identities();

        assertThat(db.edit(with(container + "/env/0/value", "bad")).awaitStalled(Reason.ZombiePods))
                .contains("db-2", "Invalid setting", "kubectl logs");
        // Both times are the cluster's own.
        Instant logged =
                Instant.parse(db.kubectl("logs", "db-2", "--timestamps").split(" ", 2)[0]);
        Duration untilNamed =
                Duration.between(logged, Instant.parse(db.condition("Stalled").lastTransitionTime()));
        System.out.println("The zombie was named " + untilNamed.toMillis()
                + " ms after its log line, the condition's time being cut to the second");
        assertThat(untilNamed).isLessThan(Duration.ofSeconds(14));
        assertThat(db.replacedSince(pods)).containsExactly("db-2");

        db.edit(with(container + "/env/0/value", "good")).awaitReady();
        assertThat(db.replacedSince(pods)).containsExactly("db-2");
    }

    private static Scrape scrape() {
        return new Scrape(OPERATOR.kubectl(
                "get", "--raw", "/" + Kind.POD.path(OPERATOR.namespace()) + "/" + leader() + ":8080/proxy/q/metrics"));
    }
}
