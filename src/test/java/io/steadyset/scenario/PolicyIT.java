package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.kube.Writer;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.testing.Helm;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.MovedVolumes;
import io.steadyset.testing.Tools;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a plain set gets from a policy. Nodes and the database are simulated; the controller and admission are real. */
class PolicyIT extends PolicyScenario {

    @ParameterizedTest
    @ValueSource(strings = {"OrderedReady", "Parallel"})
    void anUpgradeTakesTheLeaderLastAfterOneSwitchover(String management) {
        Consumer<ObjectNode> policy = with("/podManagementPolicy", management);
        install(Writer.HELM, chart(policy));
        members = database.start(db, 2);
        db.underPolicy("restarts: {" + members.hooks() + "}");
        new Helm(Tools.require("helm"), db)
                .upgrade(List.of(chart(policy, image("app:2"))), "--wait", Wait.TIMEOUT)
                .orThrow();
        assertThat(db.pods())
                .hasSize(3)
                .allMatch(pod -> pod.ready()
                        && pod.spec().at("/containers/0/image").asText().equals("app:2"));
        assertOneSwitchover();
        assertAsFresh(chart(policy, image("app:2")));
        assertStarts(2);
        assertThat(db.events(Kind.STATEFUL_SET)).noneMatch(event -> event.contains("secret-answer"));
    }

    @Test
    void asksByCommandsForARolloutRestart() {
        start(chart());
        db.underPolicy("restarts: {" + members.commands() + "}");
        db.kubectl("rollout", "restart", "sts/db");
        db.kubectl("rollout", "status", "sts/db", Wait.TIMEOUT);
        assertOneSwitchover();
    }

    @Test
    void waitsForAReplicaThatIsBehindThoughItsProbePasses() {
        var pods = start(chart());
        db.underPolicy("restarts: {" + members.hooks() + "}");
        members.behind.add(0);
        db.editSet(image("app:2")).awaitRollout("WaitingForApplication", "db-0 to pass restarts.check", "503");
        assertStays(pods);
        Wait.eventually(() -> assertThat(db.awaitPolicy("db", "Settled")
                        .status()
                        .at("/sets/0/message")
                        .asText())
                .contains("db-0 to pass"));
        members.behind.add(2);
        members.behind.remove(0);
        db.awaitRollout("WaitingForApplication", "db-2 to pass restarts.check", "before ending");
        members.behind.clear();
        assertOneSwitchover();
    }

    @Test
    void changesCpuAndLabelsInPlace() {
        assumeTrue(Kubernetes.resizesPods());
        var pods = start(chart());
        db.underPolicy("restarts: {policy: Manual, " + NEVER + "}");
        ObjectNode next = chart(cpu("200m"), with("/template/metadata/labels/version", "two"));
        assertThat(runPlugin(Json.text(next), "plan", "-f", "-").orThrow()).contains("InPlace", "No pod restarts");
        send(Writer.APPLY, next);
        awaitDone();
        assertKept(db, pods);
        assertThat(db.pods())
                .allMatch(pod -> pod.label("version").equals("two")
                        && pod.spec()
                                .at("/containers/0/resources/requests/cpu")
                                .asText()
                                .equals("200m"));
        assertThat(db.all(Kind.CHANGE))
                .singleElement()
                .matches(change -> change.status().path("restartsAvoided").asInt() == 3);
    }

    @Test
    void optsTheSetInSoThatAChartCanGrowItAndAddAVolume() {
        var pods = start(chart());
        db.underPolicy("restarts: {" + members.hooks() + "}");
        send(Writer.REPLACE, chart(size("2Gi"), serviceName("peers")));
        awaitDone();
        db.awaitCapacities("2Gi", "2Gi", "2Gi");
        assertKept(db, pods);
        send(Writer.APPLY, chart(size("2Gi"), serviceName("peers"), volume("queue")));
        // The controller creates no pod above one that lacks a volume.
        assertHistory("db-0", "db-1", "handed over", "db-2");
        send(Writer.APPLY, chart(size("3Gi"), serviceName("peers"), volume("queue"), image("app:2")));
        awaitDone();
        assertThat(members.history)
                .endsWith("db-2", "db-1", "handed over", "db-0")
                .hasSize(8);
        Wait.until("each new pod has the hold's label", db::podsAreUnderPolicy);
    }

    @Test
    void aVolumeIsNotAddedAheadOfTheWindowSoThatALostPodComesBack() {
        start(chart());
        members.lead(1);
        db.underPolicy("restarts: {" + NEVER + "}");
        send(Writer.APPLY, chart(volume("queue")));
        Wait.eventually(() -> assertThat(db.all(Kind.CHANGE))
                .anyMatch(change -> change.hasReason("Ready", Activity.WaitingForWindow)));
        db.deletePod("db-2");
        db.awaitSetSettled();
        assertThat(db.set().setSpec().claimNames()).containsExactly("data");
        assertThat(plugin("restart", "db", "--now")).contains("that was waiting now needs no window");
        assertThat(db.pods()).hasSize(3).allMatch(pod -> pod.mounts("queue-" + pod.name()));
        assertThat(members.history).hasSize(4);
    }

    @Test
    void healingStopsAtTheFirstPodOnWhichTheFixFailsToo() {
        send(Writer.APPLY, chart(image("zombie")));
        Wait.eventually(() -> assertThat(db.pods()).hasSize(3).allMatch(Pod::running));
        var pods = db.identities();
        db.underPolicy("");
        db.editSet(image("crashing")).awaitRollout("CrashLoop", "db-0");
        Wait.throughout(
                Duration.ofSeconds(3), () -> assertThat(db.replacedSince(pods)).containsExactly("db-0"));
        db.editSet(image("app:2"));
        awaitDone();
    }

    @Test
    void aHookThatDoesNotFitOneSetHoldsUpNoGrowth() {
        start(chart());
        Workload other = db.sibling("other");
        ObjectNode manifest = Manifests.asStatefulSet(steadySet("other", replicas(1)));
        manifest.withObject("/metadata/labels").put(OWN_OPERATOR, NAME);
        other.apply(manifest);
        other.awaitSetSettled();
        db.underPolicy("restarts: {" + members.hooks() + "}");
        size("2Gi").accept(manifest.withObject("/spec"));
        other.apply(manifest);
        db.awaitCapacities("1Gi", "1Gi", "1Gi", "2Gi");
        db.awaitCarriedOut();
    }

    @Test
    void aMemberThatBecomesTheLeaderDuringItsDrainHandsOverAgain() {
        start(chart());
        members.broken.put("removed", 503);
        db.underPolicy("restarts: {" + members.hooks() + "}, drain: {start: " + members.http("remove") + ", check: "
                + members.http("removed") + "}");
        db.kubectl("scale", "sts/db", "--replicas=2");
        db.awaitRollout("Draining", "check: it answers 503");
        members.lead(2);
        members.broken.clear();
        assertHistory("handed over", "removed 2", "handed over", "db-2");
    }

    @Test
    void whatWasAllowedForAMigrationEndsWithIt() {
        try (MovedVolumes ignored = new MovedVolumes(db)) {
            start(chart());
            db.underPolicy("restarts: {" + NEVER + "}");
            db.createMigration("move", "allowRestarts: true, to: {storageClassName: fixed}")
                    .awaitMigrationAt("move", "WaitingForWindow", "");
            plugin("restart", "db", "--force", "db-0", "--wait=false");
            assertThat(db.pods()).anyMatch(pod -> pod.forced(db.set()));
            db.kubectl("delete", "volmig", "move");
            assertThat(db.pods()).noneMatch(pod -> pod.forced(db.set()));
        }
    }

    @Test
    void anApprovalIsForOneTemplate() {
        var pods = start(chart());
        db.underPolicy("restarts: {policy: Manual, " + members.hooks() + "}");
        members.behind.add(0);
        db.editSet(image("app:2")).awaitRollout("AwaitingApproval", "restarts.policy is Manual");
        assertThat(runPlugin("", "wait", "db").exit()).isEqualTo(2);
        assertThat(plugin("approve", "db")).contains("app:1 to app:2", "3 pods restart");
        db.awaitRollout("WaitingForApplication");
        db.editSet(image("app:3")).awaitRollout("AwaitingApproval");
        members.behind.clear();
        assertStays(pods);
        plugin("approve", "db");
        assertOneSwitchover();
    }

    @Test
    void nowIsForOneTemplateAndAnApprovalThatIsNoLongerNeededIsNotAskedFor() {
        var pods = start(chart());
        db.underPolicy("restarts: {policy: Manual, " + NEVER + "}");
        db.editSet(image("app:2")).awaitRollout("AwaitingApproval");
        assertThat(runPlugin("", "restart", "db", "--now").exit()).isEqualTo(2);
        assertThat(runPlugin("", "cancel", "db").output()).contains("kubectl rollout undo");
        db.editSet(image("app:3"));
        db.underPolicy("restarts: {" + NEVER + "}");
        db.awaitRollout("WaitingForWindow");
        assertStays(pods);
        assertThat(plugin("status", "db")).doesNotContain("approve");
        assertThat(runPlugin(Json.text(chart(image("app:3"))), "plan", "-f", "-")
                        .output())
                .doesNotContain("updateStrategy");
    }

    @Test
    void aJobAsksForTheLeastThatALimitRangeAllows() {
        db.apply(
                yaml(
                        "{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, min: {cpu: 50m, memory: 128Mi}, max: {cpu: 900m, memory: 200Mi}}]}}"));
        start(chart());
        db.underPolicy("restarts: {" + members.commands() + "}");
        Set<JsonNode> requests = ConcurrentHashMap.newKeySet();
        try (var watch = db.watchPods(pod -> {
            if (pod.getMetadata().getLabels().containsKey(Keys.HOOK))
                requests.add(Json.tree(pod).at("/spec/containers/0/resources/requests"));
        })) {
            db.editSet(image("app:2"));
            assertOneSwitchover();
        }
        assertThat(requests).containsExactly(yaml("{cpu: 50m, memory: 128Mi}"));
    }

    @Test
    void asksOnceForATemplateThatCameWithAnImmutableField() {
        start(chart());
        db.underPolicy("restarts: {policy: Manual, " + members.hooks() + "}");
        send(Writer.APPLY, chart(serviceName("peers"), image("app:2")));
        awaitApprovalRequest();
        plugin("approve", "db");
        assertOneSwitchover();
    }

    @Test
    void aMisspeltImageStopsNoPod() {
        var pods = start(chart());
        db.underPolicy("");
        db.editSet(image("missing")).awaitRollout("ImageError", "is left running", "cannot pull missing");
        assertStays(pods);
        db.editSet(image("app:1"));
        awaitDone();
        assertKept(db, pods);
        assertAsFresh(chart());
    }

    @Test
    void aCrashingRevisionReachesOnePodAndIsHealedOutsideTheWindow() {
        var pods = start(chart());
        db.underPolicy("restarts: {" + members.hooks() + "}");
        db.editSet(image("crashing")).awaitRollout("CrashLoop", "db-1");
        assertThat(db.replacedSince(pods)).containsExactly("db-1");
        db.underPolicy("restarts: {policy: Manual, " + NEVER + ", " + members.hooks() + "}");
        db.editSet(image("app:1"));
        assertHistory("db-1", "db-1");
    }

    @Test
    void aPodThatIsUnreadyForAMomentWaitsForTheWindow() {
        start(chart());
        db.underPolicy("restarts: {" + NEVER + "}");
        db.editSet(image("app:2")).awaitRollout("WaitingForWindow", "-02-29 00:00 UTC");
        Wait.until(
                "it has run for a while",
                () -> Instant.now().isAfter(db.pods().get(0).created().plusSeconds(8)));
        db.modify(Kind.POD, "db-0", with("/metadata/annotations", "{dead: 'yes'}"));
        db.awaitRollout("WaitingForWindow", "before replacing db-0");
        assertStays(db.identities());
        assertThat(members.history).isEmpty();
    }

    @Test
    void restartShowsTheOrderAndNowSkipsTheWindowOnce() {
        var pods = start(chart());
        db.underPolicy("restarts: {" + NEVER + ", " + members.hooks() + "}");
        assertThat(runPlugin(Json.text(chart(image("app:2"))), "plan", "-f", "-")
                        .output())
                .contains(
                        "under StatefulSetPolicy db",
                        "Order: db-1, db-0, db-2.",
                        "The leader is db-2",
                        "The window next opens at");
        assertThat(plugin("restart", "db")).contains("Order: db-1, db-0, db-2.", "goes on when the window opens");
        assertStays(pods);
        assertThat(plugin("restart", "db", "--now")).contains("db is as it was asked to be");
        assertOneSwitchover();
        db.kubectl("rollout", "restart", "sts/db");
        db.awaitRollout("WaitingForWindow");
    }

    @Test
    void restartsAZombie() {
        start(chart());
        db.underPolicy("health: {onFailure: Restart, failureLogLines: [fatal]}, restarts: {" + NEVER + "}");
        db.modify(Kind.POD, "db-0", with("/metadata/annotations", "{dead: 'yes', log: fatal}"));
        Wait.until("it is replaced", () -> !members.history.isEmpty());
        assertHistory("db-0");
    }

    @Test
    void aScaleDownHandsOverAndDrainsEachPod() {
        start(chart());
        db.underPolicy("restarts: {policy: Manual, " + NEVER + ", " + members.commands()
                + "}, drain: {start: {command: [remove]}, check: {command: [removed]}}");
        db.kubectl("scale", "sts/db", "--replicas=1");
        assertHistory("handed over", "removed 2", "db-2", "removed 1", "db-1");
    }

    @Test
    void aScaleDownWithNoHookWaitsForNoBudgetAndNoWindow() {
        start(chart(retention("Retain", "Delete"), with("/podManagementPolicy", "OrderedReady")));
        members.lead(0);
        db.kubectl("create", "pdb", "db", "--selector=app=db", "--max-unavailable=0");
        db.underPolicy("restarts: {" + NEVER + "}");
        db.kubectl("scale", "sts/db", "--replicas=1");
        assertHistory("db-2", "db-1");
        assertClaims("data-db-0");
    }

    @Test
    void anUndrainedPodIsNotStoppedWhereKubernetesWouldDeleteItsClaims() {
        var pods = start(chart(retention("Retain", "Delete")));
        members.broken.put("remove", 500);
        db.underPolicy("drain: {start: " + members.http("remove") + ", check: " + members.http("removed")
                + ", timeout: 1s, onTimeout: KeepVolumes}");
        db.kubectl("annotate", "sts/db", Keys.SKIP_DRAIN + "=db-2");
        db.kubectl("scale", "sts/db", "--replicas=2");
        db.awaitRollout("DrainTimedOut", "set whenScaled: Retain");
        assertStays(pods);
        db.editSet(retention("Retain", "Retain"));
        awaitDone();
        assertClaims("data-db-0", "data-db-1", "data-db-2");
        assertThat(db.set().annotation(Keys.SKIP_DRAIN)).isEmpty();
    }

    @Test
    void replacesThePodsOfAnOnDeleteSetOnlyIfAsked() {
        var pods = start(chart(with("/updateStrategy", "{type: OnDelete}")));
        db.underPolicy("restarts: {" + members.hooks() + "}");
        db.editSet(image("app:2"));
        assertStays(pods);
        db.underPolicy("restarts: {underOnDelete: true, " + members.hooks() + "}");
        assertOneSwitchover();
    }

    @Test
    void keepsToThePartitionAndTheBudget() {
        Consumer<ObjectNode> canary = with("/updateStrategy", "{rollingUpdate: {partition: 2}}");
        var pods = start(chart(canary));
        db.kubectl("create", "pdb", "db", "--selector=app=db", "--max-unavailable=0");
        db.underPolicy("restarts: {" + members.hooks() + "}");
        db.editSet(image("app:2")).awaitRollout("DisruptionBudget");
        assertStays(pods);
        assertThat(members.history).isEmpty();
        db.kubectl("delete", "pdb", "db");
        Wait.until("the canary is replaced", () -> members.history.size() == 2);
        db.awaitCarriedOut();
        assertThat(members.history).containsExactly("handed over", "db-2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMigrationHasOneSwitchover(boolean commands) {
        try (MovedVolumes volumes = new MovedVolumes(db)) {
            start(chart());
            db.underPolicy("restarts: {" + (commands ? members.commands() : members.hooks()) + "}");
            db.createMigration("move", "allowRestarts: true, to: {storageClassName: fixed}")
                    .awaitMigrated("move");
            assertOneSwitchover();
            volumes.assertNoWriteLost();
        }
    }

    @Test
    void theOlderPolicyHasTheSetAndOneForTheNamespaceYields() {
        start(chart());
        db.apply(db.policy("all", ""));
        db.awaitPolicy("all", "Settled");
        for (String name : List.of("first", "second")) db.apply(db.policy(name, "selector: {matchLabels: {app: db}}"));
        assertThat(db.awaitPolicy("second", "Overlap")
                        .condition("Stalled")
                        .path("message")
                        .asText())
                .contains("first has StatefulSet db");
        Wait.eventually(() -> assertThat(db.all(Kind.POLICY))
                .map(policy -> policy.status().path("setCount").asInt())
                .containsExactly(0, 1, 0));
        db.awaitPolicy("all", "Settled");
        db.kubectl("delete", "stspolicy", "first");
        db.awaitPolicy("second", "Settled");
        Wait.eventually(() -> assertThat(db.set().annotation(Keys.POLICY)).isEqualTo("second"));
        assertThat(plugin("status", "second")).contains("db", "Settled");
    }

    @Test
    void aSettledPolicyWritesNothing() {
        start(chart());
        db.underPolicy("restarts: {" + members.hooks() + "}");
        Wait.eventually(() -> {
            List<String> before = PLANE.audit.writes(db);
            db.kubectl("annotate", "--overwrite", "stspolicy/db", "pod/db-0", "poke=" + UUID.randomUUID());
            Wait.throughout(Duration.ofSeconds(3), () -> {});
            assertThat(PLANE.audit.writes(db)).isEqualTo(before);
        });
    }
}
