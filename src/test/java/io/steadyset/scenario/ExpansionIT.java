package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.steadyset.api.Change;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.kube.Api;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.SimulatedStorage;
import io.steadyset.testing.Wait;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpansionIT extends Scenario {

    @Test
    void growsEveryClaimAndKeepsThePods() {
        var pods = running(replicas(3), storageClass("slow"));
        assertRestarts(0, 0, 0);
        SteadySetStatus status = db.edit(size("2Gi")).awaitReady();

        assertThat(db.capacities()).containsExactly("2Gi", "2Gi", "2Gi");
        assertThat(db.set().setSpec().claimTemplates().get(0).request().text()).isEqualTo("2Gi");
        assertThat(status.expansion.phase()).isEqualTo(ExpansionStatus.Phase.Done);
        assertThat(status.plan.restarts()).isZero();
        assertThat(status.plan.changes())
                .extracting(Change::field)
                .containsExactly("volumeClaimTemplates[data].spec.resources.requests.storage");
        assertKept(db, pods);
        assertRestarts(3, 0, 0);
        assertMetric(3, "steadyset_pod_restarts_avoided_total", "reason=\"VolumeSize\"");
        assertMetric(6L << 30, "steadyset_volume_capacity_bytes");
        assertMetric(6L << 30, "steadyset_volume_requested_bytes");
        assertMetric(2, "steadyset_operations_total", "result=\"success\"");
        assertMetric(1, "steadyset_phase", "phase=\"Ready\"");
        assertEvent("Normal Expanded");
        assertNoWrites(db);
    }

    @ParameterizedTest
    @CsvSource({
        "1024Gi, 1Ti, online",
        "6G, 6000M, rounding",
        "0.2Ti, 219902325555200m, online",
        "1073741824, 1Gi, online",
        "1e9, 1G, online"
    })
    void takesAnotherSpellingForTheSameSize(String first, String second, String driver) {
        var pods = running(replicas(1), storageClass(driver), size(first));
        String uid = db.set().uid();
        SteadySetStatus status = db.edit(size(second)).awaitReady();

        assertThat(db.set().uid()).isEqualTo(uid);
        assertThat(status.expansion).isNull();
        assertThat(db.condition("ClaimsOversized").isTrue()).isFalse();
        assertKept(db, pods);
        assertNoWrites(db);
    }

    @ParameterizedTest
    @CsvSource({"0.2Ti, online, 219902325556", "214748364801, online, 214748364801", "150G, rounding, 140Gi"})
    void growsToAnyQuantity(String size, String driver, String given) {
        running(replicas(1), storageClass(driver), size("100Gi"));
        db.edit(size(size)).awaitReady();
        assertThat(db.capacities()).containsExactly(given);
        assertNoWrites(db);
    }

    @Test
    void leavesAClaimThatWasEnlargedByHand() {
        var pods = running();
        db.modify(Kind.CLAIM, "data-db-1", with("/spec/resources/requests/storage", "5Gi"));
        String uid = db.claim("data-db-1").uid();
        db.edit(size("2Gi")).awaitReady();

        Wait.eventually(() -> assertThat(db.capacities()).containsExactly("2Gi", "5Gi"));
        assertThat(db.claim("data-db-1").uid()).isEqualTo(uid);
        assertKept(db, pods);
    }

    @Test
    void rollsANewImageWhileTheFileSystemResizeIsPending() {
        var pods = running(storageClass("remount"));
        AtomicBoolean pending = new AtomicBoolean();
        // The update waits for the resize to get that far, so that the order is the same in every run.
        justBefore(
                write -> write.is("UPDATE", "statefulsets")
                        && write.object().toString().contains("app:2"),
                () -> {
                    Wait.until(
                            "the resize is pending",
                            () -> db.claims().stream()
                                    .noneMatch(claim -> claim.condition("FileSystemResizePending")
                                            .isMissingNode()));
                    pending.set(true);
                });
        SteadySetStatus status = db.edit(size("2Gi"), image("app:2")).awaitReady();

        assertThat(pending).isTrue();
        assertThat(db.capacities()).containsOnly("2Gi");
        assertThat(db.replacedSince(pods)).hasSize(status.plan.restarts()).hasSize(2);
        assertRestarts(0, 2, 0);
    }

    @Test
    void saysSoWhenTheDriverResizesOnlyDetachedVolumes() {
        var pods = running(storageClass("offline"));
        db.edit(size("2Gi")).passResizeDeadline(Kind.STEADY_SET, "db");
        assertThat(db.awaitStalled(Reason.ExpansionStuck))
                .contains("volumeClaimTemplates[data]", "data-db-0", "detached");
        assertKept(db, pods);

        db.edit(replicas(0)).awaitReady();
        db.edit(replicas(2)).awaitReady();
        assertThat(db.capacities()).containsOnly("2Gi");
    }

    @Test
    void reportsADriversProgressWithoutAReconcileForEachStep() {
        running(storageClass("offline"));
        db.edit(size("2Gi"))
                .await(
                        "resizing",
                        status -> status.recreation == null
                                && status.expansion != null
                                && status.expansion.phase() == ExpansionStatus.Phase.Resizing);
        int before = PLANE.audit.writes(db).size();
        long start = System.nanoTime();
        for (int step = 1; step <= 30; step++) {
            CLUSTER.api.send(
                    "PATCH",
                    Kind.CLAIM.path(db.namespace(), "data-db-0") + "/status",
                    Api.MERGE_PATCH,
                    yaml("status: {conditions: [{type: ControllerResizeError, status: 'True', message: try " + step
                            + "}]}"));
            Wait.throughout(Duration.ofMillis(100), () -> {});
        }
        db.await("reported", status -> Json.text(status.expansion).contains("try 30"));

        // Each reconcile would store the latest message.
        // Progress starts one every 10 s, and the timer for the deadline every 18 s.
        long timed = Duration.ofNanos(System.nanoTime() - start).toSeconds();
        assertThat(PLANE.audit.writes(db).size() - before).isBetween(1, (int) timed / 5 + 5);
    }

    @Test
    void growsWhileThePodsCrash() {
        db.create(steadySet("db", image("crashing")));
        Wait.until(
                "the pods crash",
                () -> db.pods().stream().filter(pod -> pod.restartCount() > 0).count() == 2);
        var pods = db.identities();
        db.edit(size("2Gi"))
                .await(
                        "grown",
                        status -> status.expansion != null
                                && status.expansion.phase() == ExpansionStatus.Phase.Done
                                && status.plan.done());

        assertThat(db.capacities()).containsOnly("2Gi");
        assertThat(db.identities()).isEqualTo(pods);
        assertThat(db.condition("Ready").isTrue()).isFalse();
    }

    @Test
    void resumesWhenTheQuotaIsRaised() {
        var pods = running(replicas(3));
        quota("5Gi");
        // A recount of the quota can miss a claim that has just been charged, and would then admit the last one.
        justBefore(
                write -> write.is("UPDATE", "persistentvolumeclaims")
                        && write.object().at("/metadata/name").asText().equals("data-db-2"),
                () -> {
                    db.awaitCapacities("2Gi", "2Gi", "1Gi");
                    Wait.until(
                            "both are counted",
                            () -> db.find(Kind.QUOTA, "q")
                                    .orElseThrow()
                                    .status()
                                    .at("/used/requests.storage")
                                    .asText()
                                    .equals("5Gi"));
                });
        assertThat(db.edit(size("2Gi")).awaitStalled(Reason.QuotaExceeded))
                .contains("volumeClaimTemplates[data]", "exceeded quota", "Raise");
        assertThat(db.requests()).containsExactly("2Gi", "2Gi", "1Gi");
        assertEvent("Warning QuotaExceeded");

        quota("6Gi");
        db.awaitReady();
        assertThat(db.capacities()).containsOnly("2Gi");
        assertKept(db, pods);
    }

    private void quota(String storage) {
        db.apply(yaml("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.storage: "
                + storage + "}}}"));
        Wait.until(
                "the quota is counted",
                () -> CLUSTER.client
                        .resourceQuotas()
                        .inNamespace(db.namespace())
                        .withName("q")
                        .get()
                        .getStatus()
                        .getHard()
                        .get("requests.storage")
                        .toString()
                        .equals(storage));
    }

    @Test
    void resumesWhenTheClassLearnsToExpand() {
        SimulatedStorage.defineClass(CLUSTER, db.namespace(), false);
        var pods = running(storageClass(db.namespace()));
        assertThat(db.edit(size("2Gi")).awaitStalled(Reason.ExpansionNotSupported))
                .isEqualTo(
                        "volumeClaimTemplates[data]: StorageClass " + db.namespace()
                                + " cannot expand data-db-0. Set allowVolumeExpansion on the class, move it with kubectl steadyset migrate, or go back to 1Gi.");
        db.await("recreated", status -> status.recreation == null && status.plan.done());
        assertThat(db.set().setSpec().claimTemplates().get(0).request().text()).isEqualTo("2Gi");
        assertThat(db.requests()).containsOnly("1Gi");
        assertNoWrites(db);

        SimulatedStorage.defineClass(CLUSTER, db.namespace(), true);
        db.awaitReady();
        assertThat(db.capacities()).containsOnly("2Gi");
        assertKept(db, pods);
    }

    @Test
    void growsOneTemplateWhileAnotherIsShrunk() {
        var pods = running(size("3Gi"), volume("logs"));
        db.edit(size("2Gi"), with("/volumeClaimTemplates/1/spec/resources/requests/storage", "4Gi"))
                .awaitReady();

        assertThat(db.requests()).containsExactly("3Gi", "3Gi", "4Gi", "4Gi");
        assertThat(db.condition("ClaimsOversized").isTrue()).isTrue();
        assertThat(db.condition("ClaimsOversized").message())
                .contains("data-db-0 keeps 3Gi")
                .doesNotContain("logs");
        assertEvent("Warning ClaimsOversized");
        db.edit(replicas(3)).awaitReady();
        assertThat(db.claim("data-db-2").request().text()).isEqualTo("2Gi");
        assertKept(db, pods);
    }

    @Test
    void takesTheClassFromTheBoundClaim() {
        running(
                with(
                        "/volumeClaimTemplates/0/metadata/annotations",
                        "{volume.beta.kubernetes.io/storage-class: fixed}"),
                volume("logs"));
        assertThat(db.edit(size("2Gi"), with("/volumeClaimTemplates/1/spec/resources/requests/storage", "2Gi"))
                        .awaitStalled(Reason.ExpansionNotSupported))
                .contains("StorageClass fixed");
        Wait.eventually(() -> assertThat(db.capacities()).containsExactly("1Gi", "1Gi", "2Gi", "2Gi"));
    }

    @Test
    void growsClaimsThatAScaleDownLeft() {
        running(replicas(3), with("/ordinals", "{start: 5}"));
        db.edit(replicas(1)).awaitReady();
        db.edit(size("2Gi")).awaitReady();
        assertThat(db.requests()).containsExactly("2Gi", "2Gi", "2Gi");
        assertThat(db.capacities()).containsExactly("2Gi", "1Gi", "1Gi");
    }

    @Test
    void takesBackARequestThatTheDriverCannotMeet() {
        var pods = running(storageClass("failing"));
        assertThat(db.edit(size("9Gi")).awaitStalled(Reason.ExpansionFailed))
                .contains("data-db-", "the pool has no room");
        if (!Kubernetes.lowersRequests()) {
            // The request cannot be lowered. That is said, and holds up nothing else.
            assertThat(db.edit(size("3Gi"), replicas(3)).awaitStalled(Reason.ExpansionFailed))
                    .contains("the pool has no room");
            Wait.eventually(() -> assertThat(db.requests()).containsExactly("9Gi", "9Gi", "3Gi"));
            db.edit(size("1Gi")).awaitReady();
            assertNoWrites(db);
            assertKept(db, pods);
            return;
        }
        db.edit(size("3Gi")).awaitReady();
        assertThat(db.capacities()).containsOnly("3Gi");

        db.edit(size("9Gi")).awaitStalled(Reason.ExpansionFailed);
        db.edit(size("3Gi")).awaitReady();
        assertThat(db.requests()).containsOnly("3221225473");
        assertKept(db, pods);
    }

    @Test
    void waitsForApprovalOfGreatGrowth() {
        var pods = running();
        String first = db.edit(size("100Gi"))
                .awaitPhase(Status.Phase.AwaitingApproval)
                .plan
                .id();
        assertThat(db.condition("Ready").message()).contains("maxGrowthFactor", Keys.APPROVE + "=" + first);
        db.edit(size("1Gi")).awaitReady();
        String second = db.edit(size("100Gi"))
                .awaitPhase(Status.Phase.AwaitingApproval)
                .plan
                .id();
        assertThat(second).isNotEqualTo(first);
        db.approve(first);
        assertNoWrites(db);
        assertThat(db.requests()).containsOnly("1Gi");

        db.approve(second);
        db.awaitReady();
        assertThat(db.capacities()).containsOnly("100Gi");
        db.edit(size("2000Gi"), with("/expansion", "{maxGrowthFactor: 20}")).awaitReady();
        assertKept(db, pods);
    }

    @Test
    void changesTheAttributesClass() {
        var pods = running();
        db.edit(with("/volumeClaimTemplates/0/spec/volumeAttributesClassName", "gold"))
                .awaitReady();
        // An older server drops the field from a claim, as it does for a plain StatefulSet.
        String stored = Kubernetes.atLeast(34) ? "gold" : "";
        assertThat(db.claims()).extracting(Claim::attributesClass).containsOnly(stored);
        assertThat(db.set().setSpec().claimTemplates().get(0).attributesClass()).isEqualTo("gold");
        assertNoWrites(db);
        assertKept(db, pods);
    }

    @Test
    void touchesOnlyItsOwnClaimsWhenNamesOverlap() {
        // Template data-x of set db, and template data of set x-db, both give data-x-db-<ordinal>.
        db.sibling("x-db")
                .create(asStatefulSet(steadySet("x-db", with("/ordinals", "{start: 2}"))))
                .awaitSetSettled();
        running(
                with("/volumeClaimTemplates/0/metadata/name", "data-x"),
                with("/template/spec/containers/0/volumeMounts/0/name", "data-x"));
        db.edit(size("2Gi")).awaitReady();
        assertThat(db.requests()).containsExactly("2Gi", "2Gi", "1Gi", "1Gi");
    }

    @Test
    void waitsOutAnErrorThatTheDriverRetries() {
        var pods = runningPlain(steadySet("db", storageClass("erring")));
        db.createChange("grow", yaml("storage: {data: 2Gi}"));
        db.passResizeDeadline(Kind.CHANGE, "grow");
        Wait.eventually(() -> assertThat(db.change("grow").condition("Stalled").toString())
                .contains("ExpansionStuck", "the pool has no room"));
        assertThat(db.change("grow").condition("Failed")).isEmpty();
        SimulatedStorage.RELEASED.add(db.namespace());
        db.awaitChange("grow", "Complete");
        assertThat(db.capacities()).containsOnly("2Gi");
        assertKept(db, pods);
    }

    @Test
    void withdrawsAnAttributesClassThatTheDriverCannotGive() {
        assumeTrue(Kubernetes.atLeast(34));
        var pods = running(replicas(1));
        String field = "/volumeClaimTemplates/0/spec/volumeAttributesClassName";
        db.edit(with(field, "gold")).awaitReady();
        Claim claim = db.claim("data-db-0");
        CLUSTER.api.replaceStatus(
                Kind.CLAIM,
                claim,
                Json.copy(claim.status())
                        .set(
                                "modifyVolumeStatus",
                                yaml("{status: Infeasible, targetVolumeAttributesClassName: gold}")));
        assertThat(db.awaitStalled(Reason.ExpansionFailed)).contains("gold");
        db.edit(with(field, "null")).awaitReady();
        assertThat(db.claim("data-db-0").attributesClass()).isEmpty();
        assertKept(db, pods);
    }
}
