package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.kube.Writer;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Write;
import io.steadyset.testing.Helm;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Tools;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import io.steadyset.testing.WriteGate;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Others write the StatefulSet, or the objects around it, while the operator is at work. */
class SecondWriterIT extends LabelledScenario {

    @Test
    void refusesToScaleOrRollBackTheSetBeneathASteadySet() {
        running(retention("Retain", "Delete"));
        db.edit(image("app:2")).awaitReady();
        var pods = db.identities();
        for (String command : List.of(
                "scale sts/db --replicas=3",
                "rollout undo sts/db",
                "set image sts/db app=app:3",
                "patch sts/db -p {\"spec\":{\"replicas\":1}}")) {
            Programs.Result result = db.tryKubectl("", command.split(" "));
            assertThat(result.exit()).as(command).isNotZero();
            assertThat(result.output()).contains("SteadySet db sets it, and would undo this");
        }
        assertKept(db, pods);
        assertThat(db.set().generation()).isEqualTo(2);
    }

    @Test
    void refusesAScaleUpThatItWouldDrainAway() {
        running(
                with("/template/spec/containers/0/ports", "[{containerPort: 9600}]"),
                with("/drain", "{check: {port: 9600, path: /}}"));
        assertThat(db.tryKubectl("", "patch", "sts/db", "-p", "{\"spec\":{\"replicas\":5}}")
                        .output())
                .contains("would undo this");
    }

    @Test
    void letsThroughWhatItWouldLeaveAlone() {
        running(with("/replicas", "null"));
        db.kubectl("scale", "sts/db", "--replicas=1");
        db.kubectl("rollout", "restart", "sts/db");
        db.kubectl("set", "env", "sts/db", "ADDED=1");
        db.edit(replicas(1), with("/paused", "true"));
        db.kubectl("scale", "sts/db", "--replicas=2");
        db.kubectl("set", "image", "sts/db", "app=app:3");
        db.awaitSetSettled();
        assertThat(db.pods())
                .hasSize(2)
                .allMatch(pod -> pod.spec().toString().contains("app:3")
                        && pod.spec().toString().contains("ADDED"));
    }

    @Test
    void refusesAReplaceOrADeleteInTheMiddleOfARecreate() {
        var pods = runningPlain(steadySet("db"));
        List<Programs.Result> answers = new CopyOnWriteArrayList<>();
        justBefore(SecondWriterIT::liftsTheGuard, () -> {
            answers.add(Writer.REPLACE.send(db, asStatefulSet(steadySet("db"))));
            answers.add(db.tryKubectl("", "delete", "sts/db", "--wait=false"));
        });
        rename();
        db.awaitChange("rename", "Complete");
        assertThat(answers)
                .hasSize(2)
                .allMatch(answer -> answer.exit() != 0 && answer.output().contains("is being recreated"));
        assertKept(db, pods);
    }

    @Test
    void finishesTheRecreateAfterAReplaceThatNoWebhookSaw() {
        var pods = runningPlain(steadySet("db"));
        withoutWebhook(() -> {
            justBefore(SecondWriterIT::liftsTheGuard, () -> send(Writer.REPLACE, asStatefulSet(steadySet("db"))));
            rename();
            db.awaitChange("rename", "Complete");
        });
        assertThat(db.set().setSpec().serviceName()).isEqualTo("peers");
        assertKept(db, pods);
    }

    @ParameterizedTest
    @ValueSource(strings = {"before the guard", "before its own delete", "after the create"})
    void honoursADeleteThatNoWebhookSaw(String moment) {
        runningPlain(steadySet("db"));
        if (moment.equals("before its own delete"))
            Wait.until(
                    "the garbage collector surely knows the set",
                    () -> Instant.now().isAfter(db.set().created().plusSeconds(17)));
        withoutWebhook(() -> {
            justBefore(
                    write -> switch (moment) {
                        case "before the guard" ->
                            write.object().at("/metadata/finalizers").toString().contains(Keys.GUARD);
                        case "before its own delete" -> write.is("DELETE", "statefulsets");
                        default ->
                            write.is("UPDATE", "statefulsets")
                                    && write.object()
                                            .at("/metadata/annotations")
                                            .has(Keys.REPLACES);
                    },
                    () -> db.delete(Kind.STATEFUL_SET, "db", "Background"));
            rename();
            assertThat(db.awaitChange("rename", "Failed")
                            .condition("Failed")
                            .path("reason")
                            .asText())
                    .isEqualTo("Superseded");
        });
        Wait.eventually(() -> assertThat(db.pods()).isEmpty());
        assertThat(db.names(Kind.STATEFUL_SET)).isEmpty();
    }

    @Test
    void givesBackTheirOwnerToAllThatTheSetOwned() {
        runningPlain(steadySet("db", replicas(3), retention("Delete", "Retain")));
        Wait.until(
                "the claims have their owner",
                () -> db.claims().stream().noneMatch(claim -> claim.owners().isEmpty()));
        db.kubectl("scale", "sts/db", "--replicas=2");
        db.awaitSetSettled();
        String metadata =
                "metadata: {name: owned, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: "
                        + db.set().uid() + "}]}";
        db.apply(yaml("{apiVersion: v1, kind: ConfigMap, " + metadata + "}"));
        db.apply(yaml("{apiVersion: v1, kind: Service, spec: {clusterIP: None}, " + metadata + "}"));
        rename();
        db.awaitChange("rename", "Complete");

        db.delete(Kind.STATEFUL_SET, "db", "Background");
        Wait.eventually(() -> assertThat(
                        Stream.of(Kind.CONFIG_MAP, Kind.SERVICE, Kind.CLAIM).flatMap(kind -> db.names(kind).stream()))
                .isEmpty());
    }

    @Test
    void leavesArgoCdNothingToPruneWhileTheSetIsAbsent() {
        String instance = "app.kubernetes.io~1instance";
        var pods = running(
                with("/selector/matchLabels/" + instance, "shop"),
                with("/template/metadata/labels/" + instance, "shop"));
        db.kubectl("annotate", "pvc/data-db-0", "argocd.argoproj.io/sync-options=Delete=false");
        Supplier<List<String>> options = () -> Stream.of(Kind.POD, Kind.CLAIM, Kind.REVISION)
                .flatMap(kind -> db.all(kind).stream())
                .filter(object -> object.label("app.kubernetes.io/instance").equals("shop"))
                .map(object ->
                        object.annotation("argocd.argoproj.io/sync-options") + object.annotation(Keys.SYNC_OPTIONS))
                .toList();
        List<String> before = options.get();
        List<String> meanwhile = new CopyOnWriteArrayList<>();
        justBefore(WriteGate.Write::createsTheSet, () -> meanwhile.addAll(options.get()));
        db.edit(serviceName("peers")).awaitReady();
        assertThat(meanwhile).hasSize(5).allMatch(value -> value.contains("Prune=false"));
        assertThat(options.get()).isEqualTo(before);
        assertKept(db, pods);
    }

    @Test
    void aBudgetOverTwoSetsAllowsNoMoreEvictionsWhileOneIsAbsent() {
        Workload other = db.sibling("other");
        other.create(steadySet("other", with("/template/metadata/labels/tier", "data")))
                .awaitReady();
        var pods = running(with("/template/metadata/labels/tier", "data"));
        db.kubectl("create", "pdb", "shared", "--selector=tier=data", "--max-unavailable=1");
        IntSupplier allowed = () -> db.find(Kind.BUDGET, "shared")
                .orElseThrow()
                .status()
                .path("disruptionsAllowed")
                .asInt();
        Wait.until("the budget counts both sets", () -> allowed.getAsInt() == 1);
        List<Throwable> refusals = new CopyOnWriteArrayList<>();
        justBefore(WriteGate.Write::createsTheSet, () -> {
            db.kubectl("annotate", "pdb/shared", "counted=again");
            Wait.until("Kubernetes miscounts", () -> allowed.getAsInt() > 1);
            Stream.of(db, other)
                    .forEach(side -> side.pods()
                            .forEach(pod ->
                                    refusals.add(catchThrowable(() -> CLUSTER.api.write(new Write.Evicted(pod))))));
        });
        db.edit(serviceName("peers")).awaitReady();
        assertThat(refusals).hasSize(4).doesNotContainNull();
        assertKept(db, pods);
        assertThat(db.names(Kind.BUDGET)).containsExactly("shared");
        assertThat(allowed.getAsInt()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CREATE", "DELETE"})
    void aSecondBudgetThatIsRefusedHoldsUpNoRecreate(String operation) {
        db.sibling("other")
                .create(steadySet("other", with("/template/metadata/labels/tier", "data")))
                .awaitReady();
        var pods = running(with("/template/metadata/labels/tier", "data"));
        db.kubectl("create", "pdb", "shared", "--selector=tier=data", "--max-unavailable=1");
        Wait.until(
                "it counts both sets",
                () -> db.all(Kind.BUDGET).get(0).status().path("expectedPods").asInt() == 4);
        Runnable allow = deny(
                operation,
                "poddisruptionbudgets",
                "true",
                () -> db.kubectl((operation.equals("CREATE")
                                ? "create pdb probe --selector=a=b --min-available=1 --dry-run=server"
                                : "delete pdb shared --dry-run=server")
                        .split(" ")));
        db.edit(serviceName("peers"));
        if (operation.equals("DELETE")) {
            assertThat(db.awaitStalled(Reason.RequestRefused)).contains("cannot be removed");
            db.edit(replicas(3)).await("scaled", status -> status.readyReplicas == 3);
            allow.run();
        }
        db.awaitReady();
        assertThat(db.names(Kind.BUDGET)).containsExactly("shared");
        assertKept(db, pods);
    }

    @Test
    void namesWhatANewSelectorLeavesWithoutThePods() {
        running();
        selectByTheOldLabel();
        String edited = Json.text(steadySet("db", app("renamed")));
        String named =
                "no longer selected by Service mine, PodDisruptionBudget mine, NetworkPolicy mine, NetworkPolicy peer, at the latest";
        assertThat(runPlugin(edited, "plan", "-f", "-").output()).contains(named);
        assertThat(runPlugin(
                                "---\n" + edited + "\n---\n" + Json.text(service("mine", "{selector: {app: renamed}}")),
                                "plan",
                                "-f",
                                "-")
                        .output())
                .contains("no longer selected by PodDisruptionBudget mine");
        assertThat(db.tryKubectl(edited, "apply", "-f", "-").orThrow()).contains(named);
        assertThat(db.awaitReady().plan.deselected()).hasSize(4);
        assertEvent("Warning PodsDeselected");
    }

    @Test
    void namesThemForALabelledSetToo() {
        install(Writer.APPLY, labelled());
        selectByTheOldLabel();
        assertThat(send(Writer.APPLY, labelled(with("/template/metadata/labels/added", "x"))))
                .doesNotContain("no longer selected");
        assertThat(send(Writer.APPLY, labelled(app("renamed"))))
                .contains("no longer selected by Service mine, PodDisruptionBudget mine, NetworkPolicy mine");
    }

    private void selectByTheOldLabel() {
        db.apply(service("mine", "{clusterIP: None, selector: {app: db}}"));
        db.apply(service("unrelated", "{clusterIP: None, selector: {app: web}}"));
        db.kubectl("create", "pdb", "mine", "--selector=app=db", "--min-available=1");
        String policy = "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: %s}, spec: %s}";
        db.apply(yaml(policy.formatted("mine", "{podSelector: {matchLabels: {app: db}}}")));
        db.apply(yaml(policy.formatted(
                "peer", "{podSelector: {}, ingress: [{from: [{podSelector: {matchLabels: {app: db}}}]}]}")));
        db.apply(yaml(policy.formatted("all", "{podSelector: {}}")));
    }

    private void rename() {
        db.createChange("rename", yaml("patch: {serviceName: peers}"));
    }

    private static boolean liftsTheGuard(WriteGate.Write write) {
        return write.is("UPDATE", "statefulsets")
                && write.object().at("/metadata/deletionTimestamp").isTextual();
    }

    @Test
    void aSwapOfTheKindByHelmFailsWhileTheOperatorIsDown() {
        Helm helm = new Helm(Tools.require("helm"), db);
        ObjectNode manifest = steadySet("db", retention("Delete", "Delete"));
        var pods = install(Writer.HELM, asStatefulSet(manifest));
        try (OperatorProcess down = LocalWebhook.named(
                        CLUSTER, db.namespace(), Map.of("STEADYSET_SELECTOR", OWN_OPERATOR + "=" + db.namespace()))
                .operator()) {
            LocalWebhook.cover(db, db.namespace());
            down.close();
            Wait.eventually(() -> assertThat(db.tryKubectl(
                                    Json.text(steadySet("probe", with("/misspelt", "true"))),
                                    "create",
                                    "--dry-run=server",
                                    "-f",
                                    "-")
                            .exit())
                    .isZero());
            assertThat(helm.upgrade(List.of(manifest)).output()).contains("UPGRADE FAILED", "helm-needs-the-operator");
        }
        assertKept(db, pods);
    }

    @Test
    void aSwapBackToAStatefulSetByHelmIsAHandBack() {
        Helm helm = new Helm(Tools.require("helm"), db);
        ObjectNode manifest = steadySet("db", retention("Delete", "Delete"));
        helm.upgrade(List.of(manifest)).orThrow();
        db.awaitReady();
        var pods = db.identities();
        helm.upgrade(List.of(asStatefulSet(steadySet("db"))), "--take-ownership")
                .orThrow();
        db.awaitGone();
        assertThat(db.set().spec().path(SetSpec.RETENTION).toString()).doesNotContain("\"Delete\"");
        assertThat(db.set().owners()).isEmpty();
        assertKept(db, pods);
        assertClaims("data-db-0", "data-db-1");
    }
}
