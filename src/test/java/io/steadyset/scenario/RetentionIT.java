package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Change;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RetentionIT extends Scenario {

    @Test
    void deletesTheClaimsOfEveryOrdinalThatEverExisted() {
        running(replicas(5), retention("Delete", "Retain"));
        db.edit(replicas(3)).awaitReady();
        assertThat(db.claims()).hasSize(5).allMatch(claim -> claim.owners().isEmpty());
        db.apply(
                yaml(
                        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-20240101}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"));
        db.deleteAndWait("Background");
        assertClaims("data-db-20240101");
    }

    @Test
    void deletesScaledAwayClaimsWhoeverScalesButNoneThatAPodMounts() {
        running(with("/replicas", "null"), retention("Retain", "Delete"));
        db.kubectl("scale", "statefulset/db", "--replicas=3");
        db.await("scaled", status -> status.readyReplicas == 3);
        db.apply(
                yaml(
                        "{apiVersion: v1, kind: Pod, metadata: {name: backup}, spec: {containers: [{name: a, image: a}], volumes: [{name: v, persistentVolumeClaim: {claimName: data-db-1}}]}}"));
        db.kubectl("scale", "statefulset/db", "--replicas=1");
        db.await("scaled", status -> status.replicas == 1 && status.phase == Status.Phase.Ready);
        assertClaims("data-db-0", "data-db-1");
    }

    @Test
    void deletesOnlyItsOwnClaimsWhenNamesOverlap() {
        Workload other = db.sibling("x-db").create(asStatefulSet(steadySet("x-db", with("/ordinals", "{start: 2}"))));
        other.awaitSetSettled();
        other.delete(Kind.STATEFUL_SET, "x-db", "Background");
        running(
                with("/volumeClaimTemplates/0/metadata/name", "data-x"),
                with("/template/spec/containers/0/volumeMounts/0/name", "data-x"),
                retention("Delete", "Delete"));
        db.deleteAndWait("Background");
        assertClaims("data-x-db-2", "data-x-db-3");
    }

    @Test
    void usesAndGrowsRetainedClaimsAndDeletesNoneThatItNeverHad() {
        running(replicas(3));
        List<String> uids = db.claims().stream().map(Claim::uid).toList();
        db.deleteAndWait("Background");
        running(size("2Gi"), retention("Retain", "Delete"));
        assertThat(db.claims())
                .noneMatch(Claim::terminating)
                .extracting(Claim::uid)
                .isEqualTo(uids);
        assertThat(db.requests()).containsOnly("2Gi");
    }

    @Test
    void bringsADeletedSetBackAroundItsData() {
        var pods = running(retention("Delete", "Delete"));
        List<String> uids = db.claims().stream().map(Claim::uid).toList();
        db.delete(Kind.STATEFUL_SET, "db", "Background");
        Wait.eventually(() -> assertThat(db.pods())
                .hasSize(2)
                .allMatch(pod ->
                        pod.ready() && !pod.uid().equals(pods.get(pod.name()).uid())));
        assertThat(db.claims())
                .noneMatch(Claim::terminating)
                .extracting(Claim::uid)
                .isEqualTo(uids);
    }

    @ParameterizedTest
    @CsvSource({"Background, 0", "Orphan, 2"})
    void endsWithTheSetAlreadyGone(String cascade, int claimsLeft) {
        running(retention("Delete", "Retain"));
        db.edit(with("/paused", "true")).awaitPhase(Status.Phase.Paused);
        db.delete(Kind.STATEFUL_SET, "db", "Background");
        // The operator's first look comes only after the collector has lifted its finalizer.
        GATE.control(db, write -> db.resource().finalizers().size() == 1);
        db.deleteAndWait(cascade);
        Wait.eventually(() -> assertThat(db.claims()).hasSize(claimsLeft).noneMatch(Claim::terminating));
    }

    @Test
    void keepsTheClaimsOfASetThatItNeverTookOver() {
        var pods = runningPlain(steadySet("db"));
        db.create(steadySet("db", image("app:2"), with("/deletionPolicy", "Delete"), retention("Delete", "Delete")))
                .awaitPhase(Status.Phase.AwaitingApproval);
        db.deleteAndWait("Background");
        assertClaims("data-db-0", "data-db-1");
        assertKept(db, pods);
    }

    @Test
    void givesADefaultDataVolumeThatATemplateOverrides() {
        var pods = running(
                with("/volumeClaimTemplates/0/metadata/name", "logs"),
                with("/template/spec/containers/0/volumeMounts", "[{name: logs, mountPath: /logs}]"),
                with("/dataVolume", "{mountPath: /var/lib/app}"));
        assertThat(db.claim("data-db-0").request().text()).isEqualTo("1Gi");
        assertThat(db.pods().get(0).spec().at("/securityContext/fsGroup").asInt())
                .isEqualTo(1000);
        assertThat(db.pods().get(0).spec().findValuesAsText("mountPath")).contains("/logs", "/var/lib/app");
        assertThat(db.resource().spec().toString()).doesNotContain("fsGroup");
        assertNoWrites(db);

        db.edit(
                        with(
                                "/volumeClaimTemplates/-",
                                "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}"))
                .awaitReady();
        assertThat(db.capacities()).containsExactly("3Gi", "3Gi", "1Gi", "1Gi");
        assertThat(db.edit(with("/dataVolume/container", "nobody")).awaitStalled(Reason.InvalidSpec))
                .contains("dataVolume.container", "nobody");
        assertKept(db, pods);
    }

    @Test
    void keepsThePodsOwnGroup() {
        running(
                replicas(1),
                with("/dataVolume", "{mountPath: /data}"),
                with("/template/spec/securityContext", "{fsGroup: 999}"));
        assertThat(db.pods().get(0).spec().at("/securityContext/fsGroup").asInt())
                .isEqualTo(999);
    }

    @ParameterizedTest
    @ValueSource(strings = {"logstash", "cassandra"})
    void runsTheExample(String name) {
        db.kubectl("apply", "-f", "examples/" + name + ".yaml");
        db.sibling(name).awaitReady();
        assertNoWrites(db.sibling(name));
    }

    @Test
    void keepsAClaimThatIsWantedAgainBeforeItsDeletionGetsThrough() {
        running(retention("Delete", "Delete"));
        String uid = db.claim("data-db-1").uid();
        AtomicBoolean tried = new AtomicBoolean();
        GATE.control(db, write -> {
            if (write.is("DELETE", "persistentvolumeclaims")) tried.set(true);
            return !write.is("DELETE", "persistentvolumeclaims");
        });
        db.edit(replicas(1));
        Wait.until("the claim is about to be deleted", tried::get);
        db.edit(replicas(2)).awaitReady();
        GATE.open(db);
        assertNoWrites(db);
        assertClaims("data-db-0", "data-db-1");
        assertThat(db.claim("data-db-1").uid()).isEqualTo(uid);
    }

    @Test
    void aLaterPolicyDoesNotReachTheClaimsOfAnEarlierScaleDown() {
        running(replicas(3));
        db.edit(replicas(2)).awaitReady();
        db.edit(retention("Delete", "Delete")).awaitReady();
        assertEvent("Warning ClaimsKept: data-db-2");
        assertNoWrites(db);
        assertThat(db.edit(replicas(1)).awaitReady().plan.changes())
                .extracting(Change::detail)
                .containsExactly("stops db-1; deletes data-db-1");
        db.deleteAndWait("Background");
        assertClaims("data-db-2");
    }

    @Test
    void keepsAClaimThatIsRestoredAheadOfAScaleUp() {
        running(retention("Delete", "Delete"));
        Claim backup = db.claim("data-db-1");
        db.edit(replicas(1)).awaitReady();
        assertClaims("data-db-0");
        String uid = db.restore(backup, "data-db-1").uid();
        assertEvent("Warning ClaimsKept: data-db-1");
        db.edit(replicas(2)).awaitReady();
        assertThat(db.claim("data-db-1").uid()).isEqualTo(uid);
        db.edit(replicas(1)).awaitReady();
        assertClaims("data-db-0");
    }

    @Test
    void leavesACopyAloneWhateverItHasInherited() {
        running(retention("Delete", "Delete"));
        Claim copy = db.restore(db.claim("data-db-0"), "data-db-20240101");
        db.edit(size("2Gi"), app("b")).awaitReady();
        db.deleteAndWait("Background");
        assertClaims(copy.name());
        assertThat(db.claim(copy.name()).labels()).isEqualTo(copy.labels());
        assertThat(db.requests()).containsExactly("1Gi");
    }

    @Test
    void keepsClaimsThatRefuseTheirEvidenceAndGoesOn() {
        running();
        deny(
                "UPDATE",
                "persistentvolumeclaims",
                "has(object.metadata.annotations) && '" + Keys.DELETABLE + "' in object.metadata.annotations",
                () -> db.kubectl("annotate", "--dry-run=server", "pvc/data-db-0", Keys.DELETABLE + "=x"));
        assertThat(db.edit(retention("Delete", "Retain"), replicas(1)).awaitStalled(Reason.RequestRefused))
                .contains("not here");
        db.await("scaled", status -> status.replicas == 1);
        db.deleteAndWait("Background");
        assertClaims("data-db-0", "data-db-1");
    }

    @Test
    void aScaleDownDuringAPauseGoesByThePolicyOfThatTime() {
        running(retention("Retain", "Delete"));
        db.edit(with("/paused", "true"), retention("Retain", "Retain")).awaitPhase(Status.Phase.Paused);
        db.kubectl("scale", "sts/db", "--replicas=1");
        Wait.eventually(() -> assertThat(db.pods()).hasSize(1));
        db.edit(with("/paused", "null"), replicas(1), retention("Retain", "Delete"))
                .awaitReady();
        assertNoWrites(db);
        assertClaims("data-db-0", "data-db-1");
    }

    @Test
    void leavesAnotherWorkloadsClaimAloneThatHasTheNextOrdinal() {
        running(replicas(1));
        ObjectNode other = db.claim("data-db-0").json();
        with("/metadata/labels", "{app: other}").accept(other);
        db.restore(new Claim(other), "data-db-1");
        Wait.until("it is bound", () -> db.claim("data-db-1").bound());
        db.edit(size("2Gi"), app("b")).awaitReady();
        assertThat(db.requests()).containsExactly("2Gi", "1Gi");
        assertThat(db.claim("data-db-1").labels()).isEqualTo(Map.of("app", "other"));
    }
}
