package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.FakeDatabase;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A policy traps nobody. */
class PolicyEscapeIT extends PolicyScenario {

    /** All run at once, since each takes a minute to stall. */
    @Test
    void aHookThatFailsHangsOrTalksNonsenseStallsWithItsNameAndTheWayOut() {
        record Case(String hook, int code, String restarts, String says, int stopped) {}
        String json = "leader: {port: admin, path: /%s/leader, jsonPointer: /leads, equals: 'true'}";
        List<Case> cases = List.of(
                new Case("check", 500, "http", "it answers 500", 0),
                new Case("check", 0, "http", "no answer in 10s", 0),
                new Case("handOver", 200, "http", "db-2 to hand over its role", 2),
                new Case("handOver", 0, "commands", "db-2 to hand over its role", 2),
                new Case("leader", 404, "commands", "it exits with 127", 0),
                new Case("leader", 503, "commands", "a member to be the leader", 0),
                new Case("leader", 200, json, "the answer is not JSON", 0));
        Parallel.forEach(cases, cases.size(), broken -> {
            Workload set = workload("broken-hook");
            set.create(chart()).awaitSetSettled();
            FakeDatabase.Members own = database.start(set, 2);
            own.broken.put(broken.hook(), broken.code());
            set.underPolicy("restarts: {"
                    + (broken.restarts().equals("http")
                            ? own.hooks()
                            : broken.restarts().equals("commands")
                                    ? own.commands()
                                    : broken.restarts().formatted(set.namespace()))
                    + "}");
            String message = set.editSet(image("app:2"))
                    .awaitRollout(
                            "HookFailed",
                            "restarts." + broken.hook(),
                            broken.says(),
                            "kubectl steadyset restart",
                            "--force db-");
            assertThat(message).doesNotContain("secret-answer");
            assertThat(own.history).hasSize(broken.stopped()).doesNotContain("FAILOVER");
            Wait.eventually(() -> assertThat(set.events(Kind.STATEFUL_SET))
                    .anyMatch(event -> event.startsWith("Warning HookFailed")));
            set.awaitPolicy("db", "Settled");
            if (broken.hook().equals("handOver"))
                set.plugin(CLUSTER.kubeconfig, "", "restart", "db", "--force", "db-2")
                        .orThrow();
            else set.kubectl("delete", "stspolicy", "db");
            set.awaitSetSettled();
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
    restarts: {window: {schedule: '0 25 * * *', duration: 1h}} | restarts.window.schedule
    restarts: {window: {schedule: '0 0 30 2 *', duration: 1h}} | no day matches it
    restarts: {window: {schedule: nightly, duration: 1h}} | schedule
    restarts: {window: {schedule: '0 1 * * *', duration: 1h, timeZone: Europe/Berlim}} | restarts.window.timeZone
    restarts: {window: {schedule: '0 1 * * *', duration: 0s}} | restarts.window.duration
    restarts: {handOver: {port: admin}} | handOver needs lastPods or leader
    restarts: {check: {path: /}} | give either port
    restarts: {check: {command: [a], path: /}} | a command takes only container
    restarts: {check: {port: 1}} | no container declares the TCP port 1
    restarts: {check: {command: [a], container: other}} | no container other
    health: {onFailure: Rollback} | Unsupported value
    restarts: {windw: {}} | unknown field
    """)
    void anInvalidPolicyIsRefusedAtApplyTime(String spec, String cause) {
        db.create(chart(replicas(0)));
        Programs.Result result = db.tryKubectl(Json.text(db.policy("db", spec)), "apply", "-f", "-");
        assertThat(result.output()).contains(cause);
        assertThat(db.all(Kind.POLICY)).isEmpty();
    }

    @Test
    void deletingThePolicyLeavesThePlainSet() {
        start(chart());
        db.underPolicy("restarts: {" + NEVER + "}");
        db.editSet(image("app:2")).awaitRollout("WaitingForWindow");
        db.kubectl("delete", "stspolicy", "db");
        awaitDone();
        Wait.eventually(() -> {
            assertThat(Json.keys(
                            db.set().metadata().path("labels"),
                            db.set().metadata().path("annotations")))
                    .noneMatch(key -> key.startsWith(Keys.GROUP));
            assertAsFresh(chart(image("app:2")));
            assertThat(db.pods()).allMatch(pod -> pod.label(Keys.HELD_BY_POLICY).isEmpty());
        });
    }

    @Test
    void aKilledOperatorReleasesNoPodButAPersonAndThePolicysDeletionDo() {
        ObjectNode manifest = chart(with("/updateStrategy", "null"));
        manifest.withObject("/metadata/labels").put(OWN_OPERATOR, db.namespace());
        var pods = runningPlain(manifest);
        try (OperatorProcess ignored = ownOperator()) {
            db.underPolicy("");
        }
        db.editSet(image("app:2"));
        Wait.eventually(() -> assertThat(db.events(Kind.STATEFUL_SET))
                .anyMatch(event -> event.contains("FailedDelete") && event.contains("kubectl steadyset status")));
        assertStays(pods);
        db.deletePod("db-0");
        Wait.eventually(() -> assertThat(db.pods()).hasSize(3).allMatch(Pod::ready));
        assertThat(db.replacedSince(pods)).containsExactly("db-0");
        db.kubectl("delete", "stspolicy", "db");
        Wait.eventually(() -> {
            db.kubectl("annotate", "--overwrite", "sts/db", "example.com/woken=" + UUID.randomUUID());
            assertThat(db.replacedSince(pods)).hasSize(3);
        });
        db.awaitSetSettled();
    }

    @Test
    void deletingTheSetTakesItsPods() {
        start(chart());
        db.underPolicy("restarts: {" + NEVER + "}");
        db.editSet(image("app:2")).awaitRollout("WaitingForWindow");
        db.kubectl("delete", "sts", "db");
        Wait.eventually(() -> {
            assertThat(db.pods()).isEmpty();
            assertThat(db.all(Kind.CHANGE)).isEmpty();
            assertThat(db.awaitPolicy("db", "Settled").status().path("sets")).isEmpty();
        });
    }

    /** On a control plane of its own, since the hold is the whole cluster's. */
    @Test
    void theHoldOutlastsARestartOfTheApiServerAndEndsWithTheOperatorsRole() {
        try (ControlPlane plane = new ControlPlane();
                OperatorProcess operator =
                        new OperatorProcess(plane.cluster.operatorKubeconfig(), Map.of()).awaitHealthy()) {
            Workload set = Workload.inNewNamespace(plane.cluster, "removed", "db");
            set.create(chart()).awaitSetSettled();
            set.underPolicy("restarts: {" + NEVER + "}");
            var pods = set.identities();
            set.editSet(image("app:2")).awaitRollout("WaitingForWindow");
            // A server that starts may ignore this policy, and be ready for the next one of the same request.
            set.kubectl("delete", "validatingadmissionpolicybinding", "steadyset-hold-policy");
            Wait.throughout(
                    Duration.ofSeconds(3),
                    () -> assertThatThrownBy(() -> plane.cluster.api.dryRun(
                                    new Write.Absent(Kind.POD, set.pods().get(0), "Foreground", false)))
                            .hasMessageContaining("stops this pod itself"));
            plane.restartServer(() -> {});
            // Each edit has the controller try again, past the half minute in which the server may not know our kinds.
            Wait.throughout(Duration.ofSeconds(35), () -> {
                set.tryKubectl("", "annotate", "--overwrite", "sts/db", "example.com/woken=" + UUID.randomUUID());
                assertThat(set.identities()).isEqualTo(pods);
            });
            set.kubectl("delete", "clusterrole", "steadyset-hold");
            Wait.eventually(() -> assertThat(plane.cluster.api.list(Kind.ADMISSION_POLICY, "", ""))
                    .isEmpty());
            // The server enforces a deleted policy for a moment longer, and a controller that is denied then backs off
            // for minutes.
            Wait.eventually(() -> set.pods().stream()
                    .limit(1)
                    .forEach(pod -> plane.cluster.api.dryRun(new Write.Absent(Kind.POD, pod, "Foreground", false))));
            set.editSet(image("app:3")).awaitSetSettled();
            set.sibling("other")
                    .create(Manifests.asStatefulSet(steadySet("other")))
                    .awaitSetSettled();
            assertThat(set.awaitPolicy("db", "HoldUnavailable")
                            .condition("Stalled")
                            .path("message")
                            .asText())
                    .contains("other", "1.30");
            assertThat(operator.output()).doesNotContain("ERROR removed/");
        }
    }
}
