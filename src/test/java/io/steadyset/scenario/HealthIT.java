package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.SimulatedNodes;
import io.steadyset.testing.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HealthIT extends Scenario {

    private static Consumer<ObjectNode> health(String yaml) {
        return with("/health", yaml);
    }

    private List<String> images() {
        return db.pods().stream()
                .map(pod -> pod.spec().at("/containers/0/image").asText())
                .toList();
    }

    private void kill(String pod, String log) {
        db.modify(
                Kind.POD,
                pod,
                with(
                        "/metadata/annotations",
                        "{" + SimulatedNodes.DEAD + ": x, " + SimulatedNodes.LOG + ": " + log + "}"));
    }

    @ParameterizedTest
    @CsvSource({
        "OrderedReady, missing, ImageError, app:1",
        "OrderedReady, zombie, ZombiePods, app:2",
        "Parallel, crashing, CrashLoop, app:1",
        "Parallel, missing, ImageError, app:2"
    })
    void containsABadRevisionAndHealsOnARevertOrAFix(String policy, String bad, Reason reason, String next) {
        var pods = running(replicas(3), with("/podManagementPolicy", policy), health("{unreadyTimeout: 6s}"));
        JsonNode strategy = db.set().spec().path("updateStrategy");
        assertThat(db.edit(image(bad)).awaitStalled(reason)).contains("db-2", "container app", "kubectl");
        assertThat(db.replacedSince(pods)).containsExactly("db-2");
        Wait.until(
                "the rollout is contained",
                () -> db.set().observed() && db.set().setSpec().partition() == 2);
        assertNoWrites(db);

        pods = db.identities();
        PlanStatus plan = db.edit(image(next)).awaitReady().plan;
        assertThat(images()).containsExactly(next, next, next);
        assertThat(db.replacedSince(pods)).hasSize(next.equals("app:1") ? 1 : 3).hasSize(plan.restarts());
        assertThat(db.set().spec().path("updateStrategy")).isEqualTo(strategy);
        assertRestarts(0, 1 + plan.restarts(), 0);
    }

    @Test
    void keepsABadRevisionFromEvictedAndNewPodsAndStillGrowsVolumes() {
        running(replicas(3));
        db.edit(image("crashing")).awaitStalled(Reason.CrashLoop);
        Wait.until(
                "the rollout is contained",
                () -> db.set().observed() && db.set().setSpec().partition() == 2);
        var pods = db.identities();
        CLUSTER.api.write(new Write.Evicted(db.pods().get(0)));
        db.edit(replicas(4), size("2Gi"));

        Wait.eventually(() -> assertThat(db.pods().stream().filter(Pod::ready)).hasSize(3));
        assertThat(db.replacedSince(pods)).containsExactly("db-0");
        assertThat(images()).containsExactly("app:1", "app:1", "crashing", "app:1");
        Wait.eventually(() -> assertThat(db.capacities()).hasSize(4).containsOnly("2Gi"));
        db.edit(image("app:1")).awaitReady();
        assertThat(db.set().setSpec().claimTemplates().get(0).request().text()).isEqualTo("2Gi");
    }

    @Test
    void healsAFirstDeploymentOnePodAtATime() {
        db.create(steadySet("db", replicas(3), image("missing"), health("{onFailure: Rollback}")))
                .awaitStalled(Reason.ImageError);
        Wait.eventually(() ->
                assertThat(db.pods()).hasSize(3).allMatch(pod -> pod.status().has("startTime")));
        List<Long> readyAtEachEviction = new CopyOnWriteArrayList<>();
        GATE.control(
                db,
                write -> !write.is("CREATE", "pods/eviction")
                        || readyAtEachEviction.add(
                                db.pods().stream().filter(Pod::ready).count()));
        db.edit(image("app:1")).awaitReady();
        assertThat(readyAtEachEviction).containsExactly(0L, 1L, 2L);
    }

    @Test
    void saysWhenTheSetCannotCreateAPodAndAppliesTheFix() {
        var pods = running();
        assertThat(db.edit(with("/template/spec/serviceAccountName", "nobody"))
                        .awaitStalled(Reason.PodsCannotBeCreated))
                .contains("db-1", "nobody");
        db.edit(with("/template/spec/serviceAccountName", "null")).awaitReady();
        assertKept(db, pods);

        Runnable allow = deny(
                "CREATE",
                "pods",
                "object.metadata.name == 'db-2'",
                () -> db.kubectl("run", "db-2", "--image=app:1", "--dry-run=server"));
        assertThat(db.edit(replicas(3)).awaitStalled(Reason.PodsCannotBeCreated))
                .contains("db-2", "not here");
        allow.run();
        db.awaitReady();
    }

    @Test
    void givesAnAutoscalerTimeBeforeItRollsBackForWantOfANode() {
        running(replicas(1), health("{onFailure: Rollback}"));
        db.edit(with("/template/spec/nodeSelector", "{disk: none}")).awaitStalled(Reason.Unschedulable);
        Wait.throughout(
                Duration.ofSeconds(4),
                () -> assertThat(db.status().health.failed).isNull());
        db.edit(with("/health/unreadyTimeout", "20s")).awaitStalled(Reason.RolledBack);
    }

    @Test
    void containsABadRevisionThoughAVolumeGrewBeforeItWasDiagnosed() {
        running(replicas(3));
        db.edit(image("zombie"));
        Wait.until("the rollout has begun", () -> images().contains("zombie"));
        db.edit(size("2Gi"));
        Wait.eventually(() -> assertThat(db.capacities()).containsOnly("2Gi"));
        db.edit(health("{unreadyTimeout: 3s}")).awaitStalled(Reason.ZombiePods);
        Wait.until(
                "the rollout is contained",
                () -> db.set().observed() && db.set().setSpec().partition() == 2);
        CLUSTER.api.write(new Write.Evicted(db.pods().get(0)));
        Wait.eventually(() -> assertThat(PLANE.podsStarted(db)).hasSize(5));
        assertThat(images()).containsExactly("app:1", "app:1", "zombie");
    }

    @Test
    void saysWhenNoNodeCanTakeAPod() {
        running(health("{unreadyTimeout: 6s}"));
        db.edit(with("/template/spec/nodeSelector", "{disk: none}")).awaitStalled(Reason.Unschedulable);
        db.edit(with("/template/spec/nodeSelector", "null")).awaitReady();
    }

    @Test
    void namesAZombieByItsLogAtOnceAndOnlyReports() {
        var pods = running(health("{failureLogLines: [never, Exception during startup]}"));
        kill("db-0", "SECRET Exception during startup SECRET");
        assertThat(db.awaitStalled(Reason.ZombiePods))
                .contains(
                        "pod db-0",
                        "container app",
                        "\"Exception during startup\"",
                        "kubectl logs -n " + db.namespace() + " db-0 -c app");
        assertMetric(1, "steadyset_zombie_pods");
        assertEvent("Warning ZombiePods");
        assertThat(db.resource().status() + " " + db.events()).doesNotContain("SECRET");

        kill("db-0", "scrolled away");
        assertNoWrites(db);
        db.edit(size("2Gi"));
        Wait.eventually(() -> assertThat(db.capacities()).containsOnly("2Gi"));
        db.awaitStalled(Reason.ZombiePods);
        assertThat(db.identities()).isEqualTo(pods);

        db.delete(Kind.POD, "db-0", "Background");
        db.awaitReady();
        assertMetric(0, "steadyset_zombie_pods");
    }

    @Test
    void readsNoLogUnlessAskedAndWaitsForTheTimeout() {
        running(health("{unreadyTimeout: 1h}"));
        kill("db-0", "Exception");
        db.await("unready", status -> status.readyReplicas == 1);
        Wait.throughout(
                Duration.ofSeconds(4), () -> assertThat(db.status().phase).isEqualTo(Status.Phase.Progressing));
        // The timer is the pod's own, so it has been running all along.
        assertThat(db.edit(health("{unreadyTimeout: 3s}")).await("judged", status -> true).phase)
                .isEqualTo(Status.Phase.Stalled);
        assertThat(SimulatedNodes.LOGS_READ).doesNotContain(db.namespace());
    }

    @Test
    void findsTheNewestLineOfALogWithLongLines() {
        running(health("{failureLogLines: [fatal]}"));
        kill("db-0", "fatal" + "x".repeat(1000));
        assertThat(db.awaitStalled(Reason.ZombiePods)).contains("\"fatal\"");
    }

    @Test
    void restartsAZombieAndNoOtherPod() {
        var pods = running(
                health("{failureLogLines: [fatal], onFailure: Restart}"), with("/podManagementPolicy", "OrderedReady"));
        kill("db-1", "fatal");
        assertMetric(1, "steadyset_pod_restarts_total", "reason=\"Zombie\"");
        db.awaitReady();
        assertThat(db.replacedSince(pods)).containsExactly("db-1");
        assertRestarts(0, 1, 0);
    }

    @Test
    void restartsEachZombieWithAPauseBeforeTheNextTry() {
        db.create(steadySet(
                "db",
                image("zombie"),
                with("/template/metadata/annotations", "{log: fatal}"),
                health("{failureLogLines: [fatal], onFailure: Restart}")));
        Set<String> seen = ConcurrentHashMap.newKeySet();
        try (var watch = db.watchPods(pod -> seen.add(pod.getMetadata().getUid()))) {
            var first = db.await("restarted", status -> status.health.restarts.containsKey("db-0"))
                    .health
                    .restarts
                    .get("db-0");
            SteadySetStatus later = db.await(
                    "restarted twice",
                    status -> status.health.restarts.size() == 2
                            && status.health.restarts.values().stream().allMatch(each -> each.count() >= 2)
                            && status.health.restarts.get("db-0").count() > first.count());
            assertThat(Instant.parse(later.health.restarts.get("db-0").at())).isAfter(Instant.parse(first.at()));
            Wait.eventually(() -> assertThat(seen).hasSizeGreaterThanOrEqualTo(6));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rollsBackAndLeavesTheSpecAlone(boolean policyCameFirst) {
        var rollback = health("{onFailure: Rollback}");
        var pods = running(
                with("/template/spec/containers/0/env", "[{name: OLD, value: x}]"),
                policyCameFirst ? rollback : spec -> {});
        db.edit(image("crashing"), with("/template/spec/containers/0/env", "null"));
        if (!policyCameFirst) db.awaitStalled(Reason.CrashLoop);
        JsonNode spec = db.edit(rollback).resource().spec();
        assertThat(db.awaitStalled(Reason.RolledBack)).contains("db-1", "keeps exiting");
        db.await("whole again", status -> status.readyReplicas == 2 && status.rollout == null && status.plan.done());
        db.awaitSetSettled();

        assertThat(images()).containsOnly("app:1");
        assertThat(db.replacedSince(pods)).containsExactly("db-1");
        assertThat(db.resource().spec()).isEqualTo(spec);
        db.edit(replicas(3)).await("scaled", status -> status.readyReplicas == 3);
        assertThat(images()).containsOnly("app:1");
        db.awaitStalled(Reason.RolledBack);

        db.edit(image("app:2")).awaitReady();
        assertThat(images()).containsOnly("app:2");
        assertThat(db.set().setSpec().template().toString()).doesNotContain("OLD");
    }

    @Test
    void healsABadImageThatCameWithANewVolume() {
        running();
        db.edit(volume("queue"), image("crashing")).awaitStalled(Reason.CrashLoop);
        assertThat(images()).containsExactly("crashing", "app:1");
        db.edit(image("app:2")).awaitReady();
        assertThat(images()).containsOnly("app:2");
    }

    @Test
    void takesAFixThatAddsAVolumeAndStaysContainedWhenTheFailingPodIsScaledAway() {
        var pods = running(replicas(3));
        db.edit(image("crashing")).awaitStalled(Reason.CrashLoop);
        db.edit(replicas(2)).await("scaled", status -> status.replicas == 2);
        assertThat(db.awaitStalled(Reason.CrashLoop)).contains("kept from further pods");
        assertNoWrites(db);
        assertThat(db.replacedSince(pods)).containsExactly("db-2");
        db.edit(volume("queue"), image("app:2")).awaitReady();
        assertThat(images()).containsOnly("app:2");
    }

    @Test
    void sparesThePrimaryABadRevisionThroughAnInPlaceEdit() {
        var pods = running(with("/restarts", "{lastPods: {matchLabels: {role: primary}}}"));
        db.kubectl("label", "pod/db-1", "role=primary");
        db.edit(image("crashing")).awaitStalled(Reason.CrashLoop);
        db.edit(with("/template/metadata/labels/version", "two"));
        Wait.until(
                "the label is there",
                () -> db.pods().get(0).label("version").equals("two")
                        && db.set().setSpec().partition() == 2);
        assertNoWrites(db);
        assertThat(db.replacedSince(pods)).containsExactly("db-0");
    }

    @Test
    void replacesAZombieWhoseFixCouldBeMadeInPlace() {
        var pods = running(cpu("100m"), health("{failureLogLines: [fatal]}"));
        kill("db-1", "fatal");
        db.awaitStalled(Reason.ZombiePods);
        db.edit(Kubernetes.resizesPods() ? cpu("200m") : with("/template/metadata/labels/version", "two"))
                .awaitReady();
        assertThat(db.replacedSince(pods)).containsExactly("db-1");
        assertRestarts(1, 1, 0);
    }

    @Test
    void healsAfterARevertThoughThePeerIsUnreadyToo() {
        running();
        db.edit(image("crashing")).awaitStalled(Reason.CrashLoop);
        kill("db-0", "quorum");
        db.edit(image("app:1"));
        Wait.eventually(() -> assertThat(images()).containsExactly("app:1", "app:1"));
    }

    @Test
    void underManualKeepsAskingToRollBackAfterTheLabelsHaveGoneBack() {
        running(health("{onFailure: Rollback}"), with("/restarts", "{policy: Manual}"));
        db.approve(db.edit(image("crashing"), with("/template/metadata/labels/version", "two"))
                .awaitPhase(Status.Phase.AwaitingApproval)
                .plan
                .id());
        db.awaitStalled(Reason.RolledBack);
        Wait.eventually(() -> {
            db.approve(db.status().plan.id());
            assertThat(images()).containsExactly("app:1", "app:1");
        });
    }
}
