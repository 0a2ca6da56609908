package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Change;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.testing.Wait;
import org.junit.jupiter.api.Test;

class TakeoverIT extends Scenario {

    @Test
    void waitsForApprovalOfATakeoverThatWouldRestartPods() {
        var pods =
                runningPlain(steadySet("db", with("/template/spec/containers/0/env", "[{name: FORGOTTEN, value: x}]")));
        String version = db.set().resourceVersion();
        PlanStatus plan = db.create(steadySet("db", size("2Gi"))).awaitPhase(Status.Phase.AwaitingApproval).plan;

        assertThat(plan.restarts()).isEqualTo(2);
        assertThat(plan.changes()).extracting(Change::field).contains("template.spec.containers[app].env[FORGOTTEN]");
        assertNoWrites(db);
        assertThat(db.set().resourceVersion()).isEqualTo(version);
        assertKept(db, pods);

        db.approve(plan.id());
        db.awaitReady();
        assertThat(db.replacedSince(pods)).hasSize(2);
        assertThat(db.set().setSpec().template().toString()).doesNotContain("FORGOTTEN");
    }

    @Test
    void waitsForApprovalOfATakeoverThatWouldRemovePodsAndCanBeWithdrawn() {
        var pods = runningPlain(steadySet("db"));
        db.create(steadySet("db", replicas(1), with("/deletionPolicy", "Delete")))
                .awaitPhase(Status.Phase.AwaitingApproval);
        db.deleteAndWait("Foreground");
        assertKept(db, pods);
    }

    @Test
    void removesAFieldThatClientSideApplyOnceSet() {
        ObjectNode manifest = steadySet(
                "db",
                with("/template/spec/containers/0/env", "[{name: OLD, value: x}]"),
                with("/template/metadata/annotations", "{old: x}"),
                with("/minReadySeconds", "1"));
        var pods = runningPlain(manifest);
        db.apply(manifest);
        db.awaitReady();
        assertKept(db, pods);

        db.apply(steadySet("db"));
        db.awaitReady();
        assertThat(db.set().spec().toString()).doesNotContain("OLD", "old", "minReadySeconds");
    }

    @Test
    void keepsTheClaimsOfASetThatWouldDeleteThem() {
        ObjectNode manifest = steadySet(
                "db",
                replicas(3),
                with("/persistentVolumeClaimRetentionPolicy", "{whenDeleted: Delete, whenScaled: Retain}"));
        runningPlain(manifest);
        Wait.until(
                "the set owns the claims",
                () -> db.claims().stream().noneMatch(claim -> claim.owners().isEmpty()));
        db.kubectl("scale", "statefulset/db", "--replicas=2");
        replicas(2).accept(manifest.withObject("/spec"));
        db.awaitSetSettled();
        var pods = db.identities();

        db.create(manifest).awaitReady();
        Wait.eventually(() -> assertThat(db.claims())
                .hasSize(3)
                .allMatch(claim -> claim.owners().isEmpty()));
        db.edit(size("2Gi")).awaitReady();
        db.deleteAndWait("Background");
        assertThat(db.set()
                        .spec()
                        .at("/persistentVolumeClaimRetentionPolicy/whenDeleted")
                        .asText())
                .isEqualTo("Delete");
        assertThat(db.claims()).hasSize(3).noneMatch(Claim::terminating);
        assertKept(db, pods);
    }

    @Test
    void createsNoSetBesideOrphansThatItsSelectorMissesAndTakesThemOverByTheirOwn() {
        var pods = runningPlain(steadySet("db"));
        db.delete(Kind.STATEFUL_SET, "db", "Orphan");
        Wait.until("the set is away", () -> db.find(Kind.STATEFUL_SET, "db").isEmpty());
        assertThat(db.create(steadySet("db", app("other"))).awaitStalled(Reason.NameConflict))
                .contains("db-0, db-1", "Use their selector");
        assertThat(db.find(Kind.STATEFUL_SET, "db")).isEmpty();

        db.edit(app("db")).awaitReady();
        db.edit(app("other")).awaitReady();
        assertKept(db, pods);
    }

    @Test
    void namesAPodThatHasLostItsLabelsAndKeepsTheSetForTheOthers() {
        var pods = running();
        db.kubectl("label", "--overwrite", "pod/db-1", "app=debugging");
        assertThat(db.awaitStalled(Reason.PodNameTaken))
                .contains("db-1", "template's labels")
                .doesNotContain("db-0");

        String set = db.delete(Kind.STATEFUL_SET, "db", "Orphan").uid();
        Wait.until(
                "the set is back",
                () -> db.find(Kind.STATEFUL_SET, "db")
                        .filter(back -> !back.uid().equals(set))
                        .isPresent());
        db.awaitStalled(Reason.PodNameTaken);

        db.kubectl("label", "--overwrite", "pod/db-1", "app=db");
        db.awaitReady();
        assertKept(db, pods);
    }

    @Test
    void takesNothingOverWhileThePodTemplateWouldLoseData() {
        runningPlain(steadySet("db"));
        String version = db.set().resourceVersion();
        db.create(steadySet(
                        "db",
                        with("/volumeClaimTemplates/0/metadata/name", "store"),
                        with("/template/spec/containers/0/volumeMounts/0/name", "store")))
                .awaitPhase(Status.Phase.AwaitingApproval);
        assertThat(db.set().resourceVersion()).isEqualTo(version);
    }
}
