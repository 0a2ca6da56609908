package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asSteadySet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.kube.Writer;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.testing.Helm;
import io.steadyset.testing.Programs;
import io.steadyset.testing.SimulatedNodes;
import io.steadyset.testing.Tools;
import io.steadyset.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A labelled set's held pod template, with nobody there to approve or to help. */
class UnattendedIT extends LabelledScenario {
    private static final Consumer<ObjectNode> ORDERED = with("/podManagementPolicy", "OrderedReady");

    private List<String> images() {
        return db.pods().stream()
                .map(pod -> pod.spec().at("/containers/0/image").asText())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"selector", "serviceName", "claim", "all"})
    void rollsEachPodOnceAndOnlyThenIsComplete(String beside) {
        install(Writer.APPLY, labelled());
        Map<String, Consumer<ObjectNode>> edits =
                Map.of("selector", app("b"), "serviceName", serviceName("peers"), "claim", volume("queue"));
        ObjectNode next = labelled(
                image("app:2"),
                edits.getOrDefault(beside, spec -> edits.values().forEach(edit -> edit.accept(spec))));
        String answer = send(Writer.APPLY, next);
        assertThat(answer)
                .contains("helm --wait and --atomic do not cover the rollout")
                .doesNotContain("approval");

        Wait.until(
                "the change exists",
                () -> !db.kubectl("get", "stschange", "-l", Keys.STATEFUL_SET + "=db", "-o", "name")
                        .isEmpty());
        db.kubectl(answer.replaceAll("(?s).*To wait: kubectl ([^\n]*)--timeout.*", "$1" + Wait.TIMEOUT)
                .split(" ", -1));
        assertAsFresh(next);
        assertThat(images()).containsExactly("app:2", "app:2");
        assertThat(db.pods())
                .allMatch(pod -> pod.ready()
                        && pod.subdomain().equals(next.at("/spec/serviceName").asText()));
        assertStarts(2);
    }

    @Test
    void underManualTheSelectorChangesAndTheTemplateWaitsThroughFurtherApplies() {
        var pods = install(Writer.APPLY, manual(labelled()));
        ObjectNode next = manual(labelled(app("b"), image("app:2")));
        assertThat(send(Writer.APPLY, next)).contains("waits for approval");
        Wait.until(
                "the selector has changed",
                () -> db.set().setSpec().selector().query().equals("app=b")
                        && !db.set().midRecreate());
        send(Writer.APPLY, next);
        Stored change = awaitApprovalRequest();
        assertThat(change.condition("Complete")).isEmpty();
        assertKept(db, pods);

        runPlugin("", "approve", "db").orThrow();
        db.awaitCarriedOut();
        assertAsFresh(next);
        assertStarts(2);
    }

    @Test
    void aChangeMadeByHandIsNotCompleteWithoutItsTemplateEither() {
        runningPlain(steadySet("db"));
        db.createChange(
                "one",
                Json.object()
                        .set(
                                "patch",
                                steadySet("db", app("b"), image("app:2"))
                                        .withObject("/spec")
                                        .retain("selector", "template")));
        Wait.until(
                "the selector has changed",
                () -> db.set().setSpec().selector().query().equals("app=b")
                        && !db.set().midRecreate());
        Wait.throughout(
                Duration.ofSeconds(3),
                () -> assertThat(db.change("one").condition("Complete")).isEmpty());
        db.kubectl(
                "annotate",
                "stschange/one",
                Keys.APPROVE + "="
                        + awaitApprovalRequest().status().at("/plan/id").asText());
        db.awaitChange("one", "Complete");
        assertThat(images()).containsExactly("app:2", "app:2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{type: OnDelete}", "{rollingUpdate: {partition: 1}}"})
    void sparesWhatTheUsersOwnStrategySpares(String strategy) {
        var own = with("/updateStrategy", strategy);
        var pods = install(Writer.APPLY, labelled(own));
        ObjectNode next = labelled(own, app("b"), image("app:2"));
        send(Writer.APPLY, next);
        db.awaitCarriedOut();
        assertAsFresh(next);
        assertThat(db.replacedSince(pods)).isEqualTo(strategy.contains("OnDelete") ? List.of() : List.of("db-1"));

        if (strategy.contains("partition")) {
            db.delete(Kind.POD, "db-0", "Background");
            Wait.eventually(() -> assertThat(PLANE.podsStarted(db)).hasSize(4));
            Wait.eventually(() -> assertThat(db.pods()).hasSize(2).allMatch(Pod::ready));
            assertThat(images()).containsExactly("app:1", "app:2");
        }
        pods = db.identities();
        assertThat(send(Writer.APPLY, labelled(own, app("b"), image("app:2"), volume("queue"))))
                .contains("updateStrategy would leave pods running");
        awaitApprovalRequest();
        assertThat(db.identities()).isEqualTo(pods);
    }

    @Test
    void anyOtherTemplateIsStoredAtOnceAndItsRolloutEndsBeforeTheRecreate() {
        install(Writer.APPLY, labelled(with("/minReadySeconds", "4")));
        List<String> atTheDelete = new CopyOnWriteArrayList<>();
        justBefore(write -> write.is("DELETE", "statefulsets"), () -> atTheDelete.addAll(images()));
        send(Writer.APPLY, labelled(with("/minReadySeconds", "4"), size("2Gi"), image("app:2")));
        assertThat(db.set().spec().toString()).contains("app:2");
        db.awaitCarriedOut();
        assertThat(atTheDelete).containsExactly("app:2", "app:2");
        assertStarts(2);
    }

    @Test
    void parallelCuresPodsThatWaitForEachOther() {
        send(Writer.APPLY, labelled(ORDERED, image("zombie")));
        Wait.until("the first pod runs", () -> db.pods().get(0).running());
        var pods = db.identities();
        Set<String> reasons = ConcurrentHashMap.newKeySet();
        send(Writer.APPLY, labelled(image("zombie")));
        Wait.until("it is complete", () -> {
            db.all(Kind.CHANGE)
                    .forEach(change -> reasons.add(
                            change.anyCondition("Ready").path("reason").asText()));
            return reasons.contains("Settled") && db.pods().size() == 2;
        });
        assertThat(reasons).doesNotContain("WaitingForRollout");
        assertThat(db.identities()).containsAllEntriesOf(pods);
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "{type: RollingUpdate}"})
    void aRollbackReplacesThePodThatIsStuckAndNoOther(String strategy) {
        var own = with("/updateStrategy", strategy).andThen(ORDERED);
        var pods = install(Writer.HELM, labelled(own));
        send(Writer.HELM, labelled(own, image("missing")));
        Wait.eventually(() -> assertThat(images()).containsExactly("app:1", "missing"));
        new Helm(Tools.require("helm"), db)
                .run("rollback", "r", "--wait", Wait.TIMEOUT)
                .orThrow();
        db.awaitSetSettled();
        assertThat(images()).containsExactly("app:1", "app:1");
        assertThat(db.replacedSince(pods)).containsExactly("db-1");
    }

    @Test
    void aRollbackEndsAHeldUpgradeWhosePodsFail() {
        var pods = install(Writer.HELM, labelled(ORDERED));
        send(Writer.HELM, labelled(ORDERED, app("b"), image("crashing")));
        Wait.eventually(() -> assertThat(images()).containsExactly("app:1", "crashing"));
        assertThat(db.all(Kind.CHANGE))
                .allMatch(change -> change.condition("Complete").isMissingNode());
        new Helm(Tools.require("helm"), db).run("rollback", "r").orThrow();
        db.awaitCarriedOut();
        db.awaitSetSettled();
        assertAsFresh(labelled(ORDERED));
        assertThat(db.replacedSince(pods)).containsExactly("db-1");
    }

    @Test
    void refusesAStrategyThatWouldRollPodsToTheTemplateBeforeTheHeldOne() {
        var onDelete = with("/updateStrategy", "{type: OnDelete}");
        install(Writer.APPLY, labelled(onDelete));
        send(Writer.APPLY, labelled(onDelete, image("app:2")));
        Wait.until("the pods are behind", () -> db.set().observed());
        assertThat(Writer.APPLY
                        .send(db, labelled(image("app:3"), serviceName("peers")))
                        .output())
                .contains("denied", "updateStrategy");
        assertThat(images()).containsExactly("app:1", "app:1");
    }

    @Test
    void aFurtherChangeLetsAVolumeBeAddedToTheEnd() {
        install(Writer.APPLY, labelled());
        justBefore(
                write -> write.is("CREATE", "pods/eviction"),
                () -> send(Writer.APPLY, labelled(volume("queue"), size("500Gi"))));
        send(Writer.APPLY, labelled(volume("queue")));
        awaitApprovalRequest();
        runPlugin("", "cancel", "db").orThrow();
        db.awaitCarriedOut();
        assertStarts(2);
        assertThat(db.pods()).allMatch(pod -> pod.mounts("queue-" + pod.name()));
    }

    @Test
    void aTemplateThatLosesDataIsHeldForApprovalEvenAlone() {
        var pods = install(Writer.HELM, labelled());
        ObjectNode next = labelled(
                with("/template/spec/volumes", "[{name: scratch, emptyDir: {}}]"),
                with("/template/spec/containers/0/volumeMounts/0/name", "scratch"));
        assertThat(send(Writer.HELM, next)).contains("container app loses its data at /data");
        awaitApprovalRequest();
        assertKept(db, pods);
        assertThat(runPlugin("", "approve", "db").orThrow()).contains("loses its data");
        db.awaitCarriedOut();
        assertAsFresh(next);
        assertStarts(2);
    }

    @Test
    void helmCannotSwapTheKindOfASetThatItWouldDelete() {
        ObjectNode set = labelled(retention("Delete", "Delete"));
        var pods = install(Writer.HELM, set);
        Programs.Result swap = Writer.HELM.send(db, asSteadySet(set));
        assertThat(swap.exit()).isNotZero();
        assertThat(swap.output()).contains("kubectl steadyset adopt");
        assertKept(db, pods);
    }

    @Test
    void aChangeIsNotCompleteWhileTheRolloutThatCameWithItFails() {
        install(Writer.APPLY, labelled(replicas(1)));
        send(Writer.APPLY, labelled(replicas(1), size("2Gi"), image("missing")));
        Wait.until(
                "only the rollout is left",
                () -> db.all(Kind.CHANGE).get(0).status().has("applied"));
        assertThat(runPlugin("", "wait", "db", "--timeout=2s").output()).contains("timed out");
        assertThat(db.all(Kind.CHANGE).get(0).condition("Complete")).isEmpty();
        send(Writer.APPLY, labelled(replicas(1), size("2Gi"), image("app:2")));
        db.awaitCarriedOut();
        assertThat(images()).containsExactly("app:2");
    }

    @Test
    void thePluginsWaitFollowsLaterEditsAndEndsAtAnApproval() {
        install(Writer.APPLY, labelled());
        runPlugin("", "wait", "db").orThrow();
        justBefore(
                write -> write.is("UPDATE", "statefulsetchanges/status"),
                () -> db.kubectl("set", "image", "statefulset/db", "app=app:3"));
        send(Writer.APPLY, labelled(serviceName("peers"), image("app:2")));
        runPlugin("", "wait", "db", Wait.TIMEOUT).orThrow();
        assertAsFresh(labelled(serviceName("peers"), image("app:3")));
        assertThat(images()).containsExactly("app:3", "app:3");

        send(Writer.APPLY, manual(labelled(image("app:4"))));
        Programs.Result gated = runPlugin("", "wait", "db", Wait.TIMEOUT);
        assertThat(gated.exit()).isEqualTo(2);
        assertThat(gated.output()).contains("is Manual");
    }

    @Test
    void aCanaryCanBeFinishedWhileTheNextTemplateIsHeld() {
        var canary = with("/updateStrategy", "{rollingUpdate: {partition: 1}}");
        install(Writer.APPLY, labelled(canary));
        send(Writer.APPLY, labelled(canary, image("app:2")));
        Wait.eventually(() -> assertThat(images()).containsExactly("app:1", "app:2"));
        send(Writer.APPLY, labelled(canary, image("app:3"), app("b")));
        send(
                Writer.APPLY,
                labelled(with("/updateStrategy", "{rollingUpdate: {partition: 0}}"), image("app:3"), app("b")));
        db.awaitCarriedOut();
        assertThat(images()).containsExactly("app:3", "app:3");
    }

    @Test
    void aFixReachesAStuckPodThatKubernetesWouldBringBackAsItWas() {
        var own = with("/updateStrategy", "{type: RollingUpdate}")
                .andThen(ORDERED)
                .andThen(replicas(3));
        install(Writer.HELM, labelled(own));
        db.kubectl("annotate", "pod/db-0", SimulatedNodes.DEAD + "=yes");
        Wait.until("it is unready", () -> db.set().count("readyReplicas") == 2);
        send(Writer.HELM, labelled(own, image("app:2")));
        Wait.eventually(() -> assertThat(images()).containsExactly("app:2", "app:2", "app:2"));
        Wait.eventually(() -> assertAsFresh(labelled(own, image("app:2"))));
        assertThat(db.set().annotation(Keys.PARTITION_ADDED)).isEmpty();
        assertStarts(2);
    }

    @ParameterizedTest
    @EnumSource(
            value = Writer.class,
            names = {"APPLY", "HELM"})
    void theMarksGoAndLeaveTheOperatorNoField(Writer writer) {
        install(writer, labelled());
        send(writer, labelled(size("2Gi")));
        db.awaitCarriedOut();
        assertThat(db.set().metadata().findValuesAsText("manager")).doesNotContain(Keys.FIELD_MANAGER);
    }
}
