package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Change;
import io.steadyset.api.Keys;
import io.steadyset.api.Status;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleIT extends Scenario {

    @Test
    void createsScalesAndRolls() {
        var pods = running(with("/podManagementPolicy", "null"));
        assertThat(db.find(Kind.SERVICE, "db")
                        .orElseThrow()
                        .spec()
                        .path("clusterIP")
                        .asText())
                .isEqualTo("None");
        assertThat(db.kubectl("get", "sset")).contains("PHASE", "RESTARTS AVOIDED", "Ready");
        assertThat(db.kubectl("explain", "sset.spec.expansion.maxGrowthFactor")).contains("approval");

        db.kubectl("scale", "sset/db", "--replicas=3");
        assertThat(db.awaitReady().readyReplicas).isEqualTo(3);
        db.edit(replicas(2)).awaitReady();
        assertThat(db.claims()).hasSize(3);
        assertKept(db, pods);

        SteadySetStatus status = db.edit(image("app:2")).awaitReady();
        assertThat(status.plan.changes())
                .extracting(Change::field)
                .containsExactly("template.spec.containers[app].image");
        assertThat(db.replacedSince(pods))
                .isEqualTo(status.plan.changes().get(0).pods())
                .hasSize(2);
        assertRestarts(0, 2, 0);
        assertNoWrites(db);
    }

    @Test
    void passesOnLabelsAndAnnotationsButNoBookkeeping() {
        ObjectNode manifest = steadySet("db");
        with("/metadata/labels", "{tier: data, gone: soon, app.kubernetes.io/managed-by: Helm}")
                .andThen(with(
                        "/metadata/annotations",
                        "{note: x, meta.helm.sh/release-name: r, argocd.argoproj.io/tracking-id: t}"))
                .accept(manifest);
        db.apply(manifest);
        db.awaitReady();
        db.modify(Kind.STATEFUL_SET, "db", with("/metadata/labels/theirs", "x"));
        db.modify(Kind.STEADY_SET, "db", with("/metadata/labels/gone", "null"));

        Wait.eventually(() -> assertThat(db.set().labels()).containsOnlyKeys("tier", "theirs", Keys.OWNER));
        assertThat(Json.keys(db.set().metadata().path("annotations"))).containsOnly("note", Keys.APPLIED, Keys.ORIGIN);
    }

    @Test
    void undoesEditsOfItsOwnFields() {
        running();
        db.modify(Kind.STATEFUL_SET, "db", with("/spec/minReadySeconds", "1").andThen(with("/spec/replicas", "3")));
        Wait.eventually(() -> assertThat(db.set().setSpec().replicas()).isEqualTo(2));
        db.delete(Kind.SERVICE, "db", "Background");
        Wait.eventually(() -> assertThat(db.names(Kind.SERVICE)).containsExactly("db"));
    }

    @Test
    void keepsServicesInLineWithTheList() {
        running(
                with(
                        "/services",
                        "[{metadata: {name: client, labels: {a: b}}, spec: {sessionAffinity: ClientIP, ports: [{port: 5432}]}}]"));
        Stored client = db.find(Kind.SERVICE, "client").orElseThrow();
        assertThat(Json.strings(client.spec().path("selector"))).isEqualTo(Map.of("app", "db"));
        assertNoWrites(db);

        db.edit(with("/services", "[{metadata: {name: client}, spec: {ports: [{port: 5433}]}}]"))
                .awaitReady();
        Stored changed = db.find(Kind.SERVICE, "client").orElseThrow();
        assertThat(changed.spec().at("/ports/0/port").asInt()).isEqualTo(5433);
        assertThat(changed.spec().path("sessionAffinity").asText()).isEqualTo("None");
        assertThat(changed.spec().path("clusterIP")).isEqualTo(client.spec().path("clusterIP"));
        assertThat(changed.labels()).doesNotContainKey("a");

        db.edit(with("/services", "null")).awaitReady();
        assertThat(db.names(Kind.SERVICE)).containsExactly("db");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--server-side=false", "--server-side=true"})
    void leavesAServiceToWhoeverAppliesOverIt(String how) {
        running(replicas(1));
        db.tryKubectl(
                        Json.text(
                                yaml(
                                        "{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {clusterIP: None, selector: {app: db}, ports: [{port: 1}]}}")),
                        "apply",
                        how,
                        "-f",
                        "-")
                .orThrow();
        Wait.eventually(() ->
                assertThat(db.find(Kind.SERVICE, "db").orElseThrow().owners()).isEmpty());
        db.deleteAndWait("Background");
        Wait.throughout(
                Duration.ofSeconds(1),
                () -> assertThat(db.find(Kind.SERVICE, "db")
                                .orElseThrow()
                                .spec()
                                .at("/ports/0/port")
                                .asInt())
                        .isEqualTo(1));
    }

    @Test
    void bringsBackASetThatWasOrphanedByHand() {
        running(with("/replicas", "null"));
        db.modify(
                Kind.STATEFUL_SET,
                "db",
                with("/spec/replicas", "2")
                        .andThen(with(
                                "/spec/template/metadata/annotations",
                                "{kubectl.kubernetes.io/restartedAt: earlier}")));
        db.awaitSetSettled();
        var pods = db.identities();
        String uid = db.set().uid();
        db.delete(Kind.STATEFUL_SET, "db", "Orphan");
        Wait.eventually(() -> assertThat(db.set().uid()).isNotEqualTo(uid));
        assertKept(db, pods);
        Wait.until(
                "it is the resource's again",
                () -> db.set().ownedBy(db.resource().uid()));
    }

    @Test
    void dryRunsWithTheRealCountAndToleratesAServiceFieldThatTheServerDrops() {
        ObjectNode single = asStatefulSet(steadySet("db", replicas(1)));
        single.withObject("/metadata").put("namespace", db.namespace());
        deny(
                "CREATE, UPDATE",
                "statefulsets",
                "object.spec.replicas < 2",
                () -> CLUSTER.api.dryRun().create(Kind.STATEFUL_SET, single));
        running(
                with(
                        "/services",
                        "[{metadata: {name: client}, spec: {ports: [{port: 1}], sessionAffinityConfig: {clientIP: {timeoutSeconds: 5}}}}]"));
        db.edit(size("2Gi")).awaitReady();
        assertNoWrites(db);
    }

    @Test
    void bringsBackAnOrphanedSetAsItWasBeforeItMakesTheEditsOfTheMeantime() {
        var pods = running();
        editWhileTheSetIsAbsent(app("b").andThen(with("/template/metadata/labels/version", "two")));
        db.awaitReady();
        assertThat(db.pods())
                .allMatch(pod ->
                        pod.label("app").equals("b") && pod.label("version").equals("two"));
        assertKept(db, pods);

        editWhileTheSetIsAbsent(with("/volumeClaimTemplates/0/metadata/name", "store")
                .andThen(with("/template/spec/containers/0/volumeMounts/0/name", "store")));
        db.awaitPhase(Status.Phase.AwaitingApproval);
        assertThat(db.condition("Ready").message()).contains("loses its data");
        assertKept(db, pods);
    }

    private void editWhileTheSetIsAbsent(Consumer<ObjectNode> edit) {
        db.orphanByHand().edit(edit, with("/paused", "null"));
    }

    @Test
    void takesAWithdrawnCanaryNoFurtherWhenItsSetComesBack() {
        var pods = running(replicas(3), with("/updateStrategy", "{rollingUpdate: {partition: 2}}"));
        db.edit(image("app:2")).awaitReady();
        editWhileTheSetIsAbsent(image("app:1").andThen(with("/updateStrategy", "null")));
        db.awaitReady();
        assertThat(db.replacedSince(pods)).containsExactly("db-2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--server-side=false", "--server-side=true"})
    void givesAClusterIpToAServiceThatIsAppliedOverTheHeadlessOne(String how) {
        running(replicas(1));
        String uid = db.find(Kind.SERVICE, "db").orElseThrow().uid();
        ObjectNode manifest = yaml(
                "{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {publishNotReadyAddresses: true,  selector: {app: db}, ports: [{port: 1}]}}");
        db.tryKubectl(Json.text(manifest), "apply", how, "-f", "-").orThrow();
        Wait.eventually(() ->
                assertThat(db.find(Kind.SERVICE, "db").orElseThrow().owners()).isEmpty());

        manifest.putObject("metadata").put("name", "fresh").put("namespace", db.namespace());
        List<String> allocated = List.of("clusterIP", "clusterIPs");
        Stored service = db.find(Kind.SERVICE, "db").orElseThrow();
        assertThat(service.uid()).isEqualTo(uid);
        assertThat(service.spec().path("clusterIP").asText()).startsWith("10.96.");
        assertThat(Json.copy(service.spec()).<ObjectNode>without(allocated))
                .isEqualTo(Json.copy(CLUSTER.api
                                .dryRun()
                                .create(Kind.SERVICE, manifest)
                                .path("spec"))
                        .without(allocated));
        with("/metadata/name", "db").andThen(with("/spec/type", "NodePort")).accept(manifest);
        db.tryKubectl(Json.text(manifest), "apply", how, "-f", "-").orThrow();
    }
}
