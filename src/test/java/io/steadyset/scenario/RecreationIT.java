package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Write;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Wait;
import io.steadyset.testing.WriteGate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class RecreationIT extends Scenario {

    @Test
    void recreatesWithTheLiveCountWhenReplicasIsOmitted() {
        running(with("/replicas", "null"));
        db.kubectl("scale", "statefulset/db", "--replicas=3");
        db.awaitSetSettled();
        var pods = db.identities();
        String uid = db.set().uid();
        db.edit(size("2Gi")).awaitReady();

        assertThat(db.set().uid()).isNotEqualTo(uid);
        assertThat(db.set().setSpec().replicas()).isEqualTo(3);
        assertKept(db, pods);
    }

    @Test
    void keepsWhatOtherToolsPutInTheTemplateAndStillRestartsLater() {
        var first = running();
        db.modify(
                Kind.STATEFUL_SET,
                "db",
                with(
                                "/spec/template/metadata/annotations",
                                "{kubectl.kubernetes.io/restartedAt: earlier, reloader.example/at: x}")
                        .andThen(with("/spec/template/spec/containers/0/env", "[{name: RELOADED, value: '1'}]")));
        db.awaitSetSettled();
        assertThat(db.replacedSince(first)).hasSize(2);
        var pods = db.identities();
        JsonNode template = db.set().setSpec().template();

        db.edit(size("2Gi")).awaitReady();
        assertThat(db.set().setSpec().template()).isEqualTo(template);
        assertKept(db, pods);

        db.kubectl("rollout", "restart", "statefulset/db");
        db.awaitSetSettled();
        db.awaitReady();
        assertThat(db.replacedSince(pods)).hasSize(2);
        assertNoWrites(db);
    }

    @Test
    void renamesTheServiceAndKeepsTheOldOneWhilePodsUseIt() {
        var pods = running();
        SteadySetStatus status = db.edit(serviceName("peers"), with("/podManagementPolicy", "OrderedReady"))
                .awaitReady();

        assertThat(status.plan.changes())
                .extracting(change -> change.field() + " " + change.method())
                .containsExactly("podManagementPolicy Recreate", "serviceName Recreate");
        assertThat(db.set().spec().path("podManagementPolicy").asText()).isEqualTo("OrderedReady");
        assertThat(db.set().setSpec().onDelete()).isFalse();
        assertThat(db.names(Kind.SERVICE)).containsExactly("db", "peers");
        assertThat(db.condition("RestartPending").isTrue()).isTrue();
        assertKept(db, pods);
        assertRestarts(2, 0, 0);

        db.kubectl("rollout", "restart", "statefulset/db");
        db.await(
                "renamed",
                seen -> !seen.condition("RestartPending").orElseThrow().isTrue());
        Wait.eventually(() -> assertThat(db.names(Kind.SERVICE)).containsExactly("peers"));
    }

    @Test
    void finishesOneChangeWhenTheNextArrivesInTheMiddle() {
        var pods = running();
        justBefore(WriteGate.Write::createsTheSet, () -> db.edit(size("3Gi"), serviceName("second")));
        db.edit(size("2Gi"));
        Wait.eventually(() -> assertThat(db.set().setSpec().serviceName()).isEqualTo("second"));
        db.awaitReady();
        assertThat(db.capacities()).containsOnly("3Gi");
        assertKept(db, pods);
    }

    @Test
    void waitsWhileTheOldSetIsStillTerminating() {
        var pods = running();
        db.modify(Kind.STATEFUL_SET, "db", Manifests.awaitedFinalizer());
        db.edit(serviceName("peers"))
                .await(
                        "held",
                        status -> status.condition("Ready")
                                .orElseThrow()
                                .message()
                                .contains("example.com/backup"));
        assertNoWrites(db);
        assertThat(db.awaitStalled(Reason.HeldByFinalizer)).contains("example.com/backup", "replaces no pod");

        db.modify(Kind.STATEFUL_SET, "db", with("/metadata/finalizers", "null"));
        db.awaitReady();
        assertThat(db.set().finalizers()).containsExactly("example.com/backup");
        assertKept(db, pods);
    }

    @Test
    void seesNoDifferenceInWhatTheServerDefaultsOrStrips() {
        var pods = running(
                with("/template/spec/containers/0/env", "[{name: EMPTY, value: ''}]"),
                with("/template/spec/containers/0/resources", "{limits: {cpu: 0.5, memory: 1024Mi}}"),
                with("/template/spec/hostNetwork", "false"),
                with("/template/spec/volumes", "[]"),
                with("/template/metadata/annotations", "{}"),
                with("/updateStrategy", "{rollingUpdate: {maxUnavailable: 1}}"),
                with("/volumeClaimTemplates/0/metadata/labels", "{}"));
        assertNoWrites(db);
        assertThat(db.set().generation()).isEqualTo(1);
        assertKept(db, pods);
    }

    @Test
    void neverDeletesBecauseAnUpdateWasRefused() {
        var pods = running();
        String uid = db.set().uid();
        GATE.control(db, write -> !write.is("UPDATE", "statefulsets"));
        assertThat(db.edit(image("app:2")).awaitStalled(Reason.RequestRefused)).contains("the gate is shut");
        assertThat(db.set().uid()).isEqualTo(uid);
        assertKept(db, pods);
        GATE.open(db);
        db.awaitReady();
    }

    @Test
    void upgradesAChartVersionInTheClaimLabels() {
        var pods = running(with("/volumeClaimTemplates/0/metadata", "{name: data, labels: {chart: db-1.0, old: x}}"));
        db.modify(Kind.CLAIM, "data-db-0", with("/metadata/labels/backup", "daily"));
        db.edit(with(
                        "/volumeClaimTemplates/0/metadata",
                        "{name: data, labels: {chart: db-1.1}, annotations: {note: y}}"))
                .awaitReady();

        assertThat(db.claim("data-db-0").labels()).isEqualTo(Map.of("app", "db", "chart", "db-1.1", "backup", "daily"));
        assertThat(db.claim("data-db-1").annotation("note")).isEqualTo("y");
        assertThat(db.set().setSpec().claimTemplates().get(0).metadata("labels"))
                .isEqualTo(Map.of("chart", "db-1.1"));
        assertKept(db, pods);
        assertRestarts(2, 0, 0);
    }

    @Test
    void keepsTheCountThatAnAutoscalerGivesTheTerminatingSet() {
        var pods = running(with("/replicas", "null"));
        justBefore(
                write -> write.is("UPDATE", "statefulsets")
                        && write.object().at("/metadata/deletionTimestamp").isTextual(),
                () -> db.kubectl("scale", "statefulset/db", "--replicas=3"));
        db.edit(serviceName("peers")).awaitReady();
        assertThat(db.pods()).hasSize(3);
        assertKept(db, pods);
    }

    @Test
    void keepsTheCountThatAnAutoscalerGivesTheSteadySet() {
        var pods = running();
        justBefore(WriteGate.Write::createsTheSet, () -> db.kubectl("scale", "sset/db", "--replicas=3"));
        db.edit(serviceName("peers")).await("scaled", status -> status.readyReplicas == 3);
        assertThat(db.awaitReady().selector).isEqualTo("app=db");
        assertKept(db, pods);
    }

    @Test
    void waitsForAPartitionedRollout() {
        running(with("/updateStrategy", "{rollingUpdate: {partition: 1}}"));
        var first = db.identities();
        assertThat(db.edit(image("app:2")).awaitReady().plan.restarts()).isEqualTo(1);
        assertThat(db.condition("RestartPending").isTrue()).isTrue();
        assertThat(db.edit(serviceName("peers")).awaitStalled(Reason.PartitionedRollout))
                .contains("serviceName", "partition");
        assertThat(db.replacedSince(first)).containsExactly("db-1");

        db.edit(with("/updateStrategy", "null")).awaitReady();
        assertThat(db.set().setSpec().serviceName()).isEqualTo("peers");
        assertRestarts(1, 2, 0);
    }

    @Test
    void givesWayToASetThatSomeoneElseCreatedMeanwhile() {
        var pods = running();
        justBefore(WriteGate.Write::createsTheSet, () -> db.create(asStatefulSet(steadySet("db"))));
        db.edit(serviceName("peers")).awaitReady();
        assertEvent("Warning Superseded");
        assertThat(db.set().setSpec().serviceName()).isEqualTo("peers");
        assertKept(db, pods);
    }

    @Test
    void keepsTheSetsMetadataAndFieldManagers() {
        ObjectNode manifest = steadySet("db");
        ObjectNode plain = asStatefulSet(manifest);
        with("/metadata/annotations", "{team: storage}").accept(plain);
        db.tryKubectl(Json.text(plain), "apply", "--server-side", "--field-manager=gitops", "-f", "-")
                .orThrow();
        db.awaitSetSettled();
        var pods = db.identities();
        db.create(manifest).edit(with("/podManagementPolicy", "OrderedReady")).awaitReady();
        db.deleteAndWait("Background");

        assertThat(Json.strings(db.set().metadata().path("annotations"))).isEqualTo(Map.of("team", "storage"));
        with("/spec/podManagementPolicy", "OrderedReady")
                .andThen(with("/spec/replicas", "3"))
                .accept(plain);
        db.tryKubectl(Json.text(plain), "apply", "--server-side", "--field-manager=gitops", "-f", "-")
                .orThrow();
        assertKept(db, pods);
    }

    @Test
    void finishesTheRecreateWhenPausedAndThenOnlyReports() {
        var pods = running();
        justBefore(WriteGate.Write::createsTheSet, () -> db.edit(with("/paused", "true"), image("app:2")));
        db.edit(serviceName("peers"));
        SteadySetStatus status = db.await(
                "paused",
                seen -> seen.phase == Status.Phase.Paused && seen.recreation == null && seen.plan.restarts() == 2);

        assertThat(status.condition("Reconciling").orElseThrow().isTrue()).isFalse();
        assertThat(db.set().setSpec().onDelete()).isFalse();
        assertNoWrites(db);
        assertKept(db, pods);
        db.edit(with("/paused", "false")).awaitReady();
        assertThat(db.replacedSince(pods)).hasSize(2);
    }

    @Test
    void countsAPodThatIsLostMeanwhile() {
        running();
        justBefore(WriteGate.Write::createsTheSet, () -> db.delete(Kind.POD, "db-1", "Background"));
        db.edit(serviceName("peers")).awaitReady();
        assertRestarts(1, 0, 1);
        assertEvent("Warning UnexpectedRestart: db-1");
    }

    @Test
    void honoursARestartThatIsAskedOfTheTerminatingSet() {
        var pods = running();
        justBefore(
                write -> write.is("UPDATE", "statefulsets")
                        && write.object().at("/metadata/deletionTimestamp").isTextual(),
                () -> db.kubectl("rollout", "restart", "statefulset/db"));
        db.edit(serviceName("peers")).awaitReady();
        assertThat(db.replacedSince(pods)).hasSize(2);
        assertRestarts(0, 2, 0);
    }

    @Test
    void goesOnWithOtherEditsWhileAPolicyForbidsTheDelete() {
        var pods = running();
        Runnable allow = deny(
                "DELETE",
                "statefulsets",
                "true",
                () -> CLUSTER.api.dryRun().write(new Write.Absent(Kind.STATEFUL_SET, db.set(), "Orphan", true)));
        assertThat(db.edit(serviceName("peers"), replicas(3)).awaitStalled(Reason.RequestRefused))
                .contains("serviceName", "not here");
        Wait.eventually(() -> assertThat(db.pods()).hasSize(3));
        assertThat(db.set().finalizers()).isEmpty();
        allow.run();
        db.awaitReady();
        assertKept(db, pods);
    }

    @Test
    void keepsTheTemplateBackWhileARoleForTheRecreateIsMissing() {
        try (ApiProxy proxy = new ApiProxy(CLUSTER);
                OperatorProcess operator = ownOperator(proxy.kubeconfig)) {
            createOwn(db, steadySet("db")).awaitReady();
            var pods = db.identities();
            JsonNode template = db.set().setSpec().template();
            proxy.control(
                    db,
                    request -> request.method().equals("DELETE") ? new ApiProxy.Fate(false, 403) : ApiProxy.Fate.PASS);
            db.edit(serviceName("peers"), image("app:2")).awaitStalled(Reason.RequestRefused);
            assertThat(db.set().setSpec().template()).isEqualTo(template);
            assertKept(db, pods);

            proxy.control(db, request -> ApiProxy.Fate.PASS);
            db.awaitReady();
            assertThat(db.pods()).hasSize(2).allMatch(pod -> pod.subdomain().equals("peers"));
            assertThat(operator.output()).doesNotContain("ERROR " + db.namespace() + "/");
        }
    }

    @Test
    void takesBackWhatARecreateAddedToTheTemplateWhenTheNextEditIsAlreadyThere() {
        var pods = running();
        ObjectNode start = steadySet("db").withObject("/spec");
        for (Consumer<ObjectNode> edit :
                List.of(volume("queue"), app("b").andThen(with("/template/metadata/labels/version", "two")))) {
            AtomicBoolean reverted = new AtomicBoolean();
            justBefore(WriteGate.Write::createsTheSet, () -> {
                db.edit(spec -> spec.setAll(start));
                reverted.set(true);
            });
            db.edit(edit);
            Wait.until("the edit is taken back", reverted::get);
            db.awaitReady();
            assertThat(db.set().setSpec().template().toString()).doesNotContain("queue", "version");
            assertKept(db, pods);
        }
    }
}
