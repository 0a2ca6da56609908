package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.kube.LiveCluster;
import io.steadyset.kube.Writer;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.set.disruption.ControllerHold;
import io.steadyset.testing.FakeDatabase;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.MovedVolumes;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Programs;
import io.steadyset.testing.SimulatedDisks;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stops of a SteadySet with hooks, and what holds for any set. */
class GuardedStopsIT extends PolicyScenario {

    @SafeVarargs
    private Map<String, Workload.Identity> steady(Consumer<ObjectNode>... edits) {
        ObjectNode manifest = Manifests.asSteadySet(chart(edits));
        db.create(manifest).awaitReady();
        members = database.start(db, 2);
        return db.identities();
    }

    private void guard(String restarts) {
        db.edit(with("/restarts", "{" + restarts + "}")).awaitReady();
    }

    /** A change of the hold reaches the API server's admission a moment after the status. */
    private void awaitHeld() {
        Wait.until(
                "the controller is held",
                () -> ControllerHold.isHeld(
                        new LiveCluster(CLUSTER.api, (kind, namespace, prefix) -> List.of()),
                        db.pods().get(0)));
    }

    @Test
    void aSteadySetAsksTheApplicationToo() {
        var pods = steady();
        guard(members.commands());
        db.edit(image("missing")).awaitStalled(Reason.ImageError);
        assertStays(pods);
        db.edit(image("app:2")).awaitReady();
        assertOneSwitchover();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRestartOfASteadySetTakesThePrimaryLast(boolean byPlugin) {
        steady();
        guard(FakeDatabase.LEADER_LABEL);
        awaitHeld();
        if (byPlugin) assertThat(plugin("restart", "db")).contains("Order: db-1, db-0, db-2.", "as it was asked to be");
        else db.kubectl("rollout", "restart", "sts/db");
        assertHistory("db-1", "db-0", "FAILOVER");
    }

    @Test
    void aSteadySetKeepsItsHooksUnderAPartition() {
        steady(with("/updateStrategy", "{rollingUpdate: {partition: 1}}"));
        guard(members.hooks());
        awaitHeld();
        db.edit(image("app:2")).awaitReady();
        assertThat(members.history).containsExactly("db-1", "handed over", "db-2");
    }

    @Test
    void aSteadySetReplacesPodsUnderOnDeleteIfAsked() {
        steady(with("/updateStrategy", "{type: OnDelete}"));
        guard("underOnDelete: true, " + members.hooks());
        db.edit(image("app:2")).awaitReady();
        assertOneSwitchover();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSteadySetsLeaderHandsOverBeforeAScaleDown(boolean drains) {
        steady();
        guard(members.hooks());
        awaitHeld();
        if (drains) db.edit(with("/drain", "{start: {command: [remove]}, check: {command: [removed]}}"));
        db.edit(replicas(2)).awaitReady();
        assertHistory((drains ? List.of("handed over", "removed 2", "db-2") : List.of("handed over", "db-2"))
                .toArray(String[]::new));
    }

    @Test
    void skipDrainIsUsedUp() {
        steady(with("/drain", "{check: {command: [removed]}}"));
        members.lead(0);
        db.kubectl("annotate", "steadyset/db", Keys.SKIP_DRAIN + "=true");
        db.edit(replicas(1)).awaitReady();
        assertHistory("db-2", "db-1");
        assertThat(db.resource().annotation(Keys.SKIP_DRAIN)).isEmpty();
    }

    /** The simulated pods stand for those that have read a bad ConfigMap: they fail, whatever their revision. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void podsThatFailedBeforeTheLatestEditAreReplaced(int failing) {
        steady(
                with("/health", "{onFailure: Rollback, failureLogLines: [fatal]}"),
                with("/podManagementPolicy", "OrderedReady"));
        members.lead(0);
        Wait.until("the template is known to be good", () -> db.status().health.good != null);
        db.edit(image("crashing")).awaitStalled(Reason.RolledBack);
        Wait.eventually(() -> assertThat(members.history).containsExactly("db-2", "db-2"));
        db.awaitSetSettled();
        Programs.Result waited = runPlugin("", "wait", "db", Wait.TIMEOUT);
        assertThat(waited.exit()).isEqualTo(2);
        assertThat(waited.output()).contains("back on the last template").doesNotContain("timed out");
        List<String> dead = List.of("db-2", "db-1").subList(0, failing);
        dead.forEach(pod -> db.modify(Kind.POD, pod, with("/metadata/annotations", "{dead: 'yes', log: fatal}")));
        db.await("diagnosed", status -> status.health.logMatches.size() == failing);
        var pods = db.identities();
        assertStays(pods);
        db.edit(image("app:1")).awaitReady();
        assertThat(db.replacedSince(pods)).containsExactlyInAnyOrderElementsOf(dead);
    }

    @Test
    void aLabelledSetIsDiagnosed() {
        install(Writer.APPLY, labelled(replicas(1)));
        send(Writer.APPLY, labelled(replicas(1), image("crashing")));
        Wait.eventually(() -> assertThat(db.events(Kind.STATEFUL_SET))
                .filteredOn(event -> event.startsWith("Warning CrashLoop"))
                .singleElement()
                .asString()
                .contains("kubectl logs"));
        Wait.eventually(() ->
                assertThat(ofTheSet("steadyset_phase", "phase=\"Stalled\"")).isOne());
        send(Writer.APPLY, labelled(replicas(1), image("zombie")));
        Wait.eventually(() -> {
            Pod pod = db.pods().get(0);
            assertThat(pod.spec().at("/containers/0/image").asText()).isEqualTo("zombie");
            assertThat(pod.running()).isTrue();
            String status = Json.text(pod.status())
                    .replace(
                            pod.status().path("startTime").asText(),
                            Instant.now().minusSeconds(3600).toString());
            CLUSTER.api.replaceStatus(Kind.POD, pod, Json.parse(status));
        });
        Wait.eventually(() ->
                assertThat(ofTheSet("steadyset_zombie_pods", "name=\"db\"")).isOne());
        Wait.eventually(() ->
                assertThat(db.events(Kind.STATEFUL_SET)).anyMatch(event -> event.startsWith("Warning ZombiePods")));
        send(Writer.APPLY, labelled(replicas(1)));
        Wait.eventually(
                () -> assertThat(ofTheSet("steadyset_phase", "phase=\"Ready\"")).isOne());
    }

    private long ofTheSet(String metric, String label) {
        return HOLDER.scrape()
                .sum(metric, "kind=\"StatefulSet\"", "resource_namespace=\"" + db.namespace() + "\"", label);
    }

    @Test
    void aNewTemplateOnAParallelSetWaitsForTheMemberThatAMoveHasDown() {
        try (MovedVolumes volumes = new MovedVolumes(db)) {
            var pods = start(chart(with("/updateStrategy", "null")));
            CompletableFuture<Void> goOn = MovedVolumes.keepAMemberDown(db);
            Wait.until(
                    "the controller is held",
                    () -> ControllerHold.MIGRATION.holds(
                            new LiveCluster(CLUSTER.api, (kind, namespace, prefix) -> List.of()),
                            db.pods().get(2)));
            db.editSet(image("app:2"));
            Wait.eventually(() ->
                    assertThat(db.events(Kind.STATEFUL_SET)).anyMatch(event -> event.contains("another member down")));
            assertThat(db.replacedSince(pods)).containsExactly("db-0");
            goOn.complete(null);
            db.awaitMigrated("move");
            db.awaitSetSettled();
            assertStarts(2);
            volumes.assertNoWriteLost();
        }
    }

    @Test
    void migrationsTakeTurnsAndOneThatWaitsForAWindowHasNone() {
        try (MovedVolumes volumes = new MovedVolumes(db);
                OperatorProcess ignored =
                        ownOperator(CLUSTER.operatorKubeconfig(), Map.of("STEADYSET_CONCURRENT_SETS", "2"))) {
            List<Workload> sets = IntStream.range(0, 6)
                    .mapToObj(index -> db.sibling("set" + index))
                    .toList();
            sets.forEach(set -> createOwn(
                    set,
                    steadySet(
                            set.name(),
                            replicas(1),
                            with("/restarts", sets.indexOf(set) < 2 ? "{" + NEVER + "}" : "null"))));
            sets.forEach(Workload::awaitReady);
            sets.subList(0, 2)
                    .forEach(set ->
                            set.createMigration(set.name(), "allowRestarts: true, to: {storageClassName: fixed}"));
            sets.subList(0, 2).forEach(set -> set.awaitMigrationAt(set.name(), "WaitingForWindow", "opens at"));
            CompletableFuture<Void> goOn = new CompletableFuture<>();
            SimulatedDisks.BEFORE_JOB.put(db.namespace(), stage -> goOn.join());
            sets.subList(2, 6)
                    .forEach(set ->
                            set.createMigration(set.name(), "allowRestarts: true, to: {storageClassName: fixed}"));
            Wait.eventually(() -> assertThat(db.all(Kind.JOB)).hasSize(2));
            Wait.eventually(() -> assertThat(db.all(Kind.MIGRATION))
                    .filteredOn(each ->
                            each.anyCondition("Ready").path("message").asText().contains("a turn"))
                    .hasSize(2));
            Wait.throughout(
                    Duration.ofSeconds(2), () -> assertThat(db.all(Kind.JOB)).hasSize(2));
            goOn.complete(null);
            Wait.until("all have moved", () -> {
                assertThat(db.all(Kind.POD))
                        .filteredOn(pod -> new Pod(pod.json()).keepsName())
                        .hasSizeLessThanOrEqualTo(2);
                return db.all(Kind.MIGRATION).stream()
                                .filter(each -> each.isTrue("Complete"))
                                .count()
                        == 4;
            });
            sets.subList(0, 2).forEach(set -> db.delete(Kind.MIGRATION, set.name(), "Background"));
            Wait.eventually(() -> assertThat(db.all(Kind.MIGRATION)).hasSize(4));
        }
    }
}
