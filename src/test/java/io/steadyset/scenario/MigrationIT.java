package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.CopyStage;
import io.steadyset.api.Keys;
import io.steadyset.api.Status;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.testing.Injector;
import io.steadyset.testing.SimulatedDisks;
import io.steadyset.testing.SimulatedNodes;
import io.steadyset.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class MigrationIT extends MigrationScenario {
    @Test
    void movesEachClaimUnderItsNameWithOnePodDownAndKeepsTheOldVolumes() {
        var pods = outdated(
                replicas(3),
                with("/restarts/lastPods", "{matchLabels: {role: primary}}"),
                retention("Delete", "Delete"));
        db.kubectl("label", "pod/db-2", "role=primary");
        db.kubectl("annotate", "pvc/data-db-0", "example.com/backup=daily");
        Claim before = db.claim("data-db-0");
        db.createMigration("move", "");
        assertThat(db.awaitMigrationAt("move", "AwaitingApproval", ""))
                .contains("kubectl annotate volumemigration move");
        assertThat(db.migration("move").status().at("/plan/restarts").asInt()).isEqualTo(3);
        assertThat(db.identities()).isEqualTo(pods);

        db.approveMigration("move");
        db.awaitMigrated("move");
        assertMoved("data-db-0", "data-db-1", "data-db-2");
        assertThat(volumes.mostDown()).isOne();
        assertThat(pods.keySet()).allMatch(pod -> volumes.starts(pod) == 2);
        JsonNode claims = db.migration("move").status().path("claims");
        assertThat(claims.findValuesAsText("name")).containsExactly("data-db-1", "data-db-0", "data-db-2");
        assertThat(db.claim(claims.at("/1/previous").asText()).volumeName()).isEqualTo(before.volumeName());
        Claim after = db.claim("data-db-0");
        assertThat(after.labels()).isEqualTo(before.labels());
        assertThat(List.of(
                        after.annotation("example.com/backup"), after.capacity().text()))
                .containsExactly("daily", "500Mi");
        db.await(
                "up to date",
                status -> !status.condition("ClaimsOutdated").orElseThrow().isTrue());
        assertMetric(0, "steadyset_pod_restarts_unexpected_total");
        assertThat(OPERATOR.scrape().sum("steadyset_volume_migrated_bytes_total"))
                .isPositive();
        assertThat(OPERATOR.scrape().sum("steadyset_migration_downtime_seconds_count"))
                .isGreaterThanOrEqualTo(3);

        db.awaitReady();
        db.deleteAndWait("Background");
        assertClaims(volumes.previous().stream().map(Claim::name).toArray(String[]::new));
        assertThat(db.claims()).hasSize(3);
        db.kubectl("delete", "pvc", claims.at("/1/previous").asText());
        Wait.until(
                "the disk is freed",
                () -> CLUSTER.api.get(Kind.VOLUME, "", before.volumeName()).isEmpty());
    }

    @Test
    void movesTwoVolumesOfAPlainSetInOneStopAndThoseThatAScaleDownLeft() {
        runningPlain(
                steadySet("db", storageClass("fixed"), volume("logs"), with("/podManagementPolicy", "OrderedReady")));
        db.kubectl("scale", "sts/db", "--replicas=1");
        ObjectNode wanted = steadySet(
                "db",
                storageClass("fixed"),
                size("2Gi"),
                volume("logs"),
                with("/volumeClaimTemplates/1/spec/accessModes", "[ReadWriteMany]"));
        db.createChange(
                "edit",
                Json.object().set("patch", Json.copy(wanted.path("spec")).retain(SetSpec.CLAIM_TEMPLATES)));
        db.createMigration("move", ALLOWED + ", keepPrevious: 1s").awaitMigrated("move");

        assertClaims("data-db-0", "data-db-1", "logs-db-0", "logs-db-1");
        assertThat(db.capacities()).containsExactly("2Gi", "2Gi", "1Gi", "1Gi");
        assertThat(db.claim("logs-db-1").accessModes()).containsExactly("ReadWriteMany");
        assertWhole();
        assertThat(List.of(volumes.starts("db-0"), volumes.starts("db-1"))).containsExactly(2, 1);
    }

    @Test
    void replacesOneMembersVolumeAndGoesBack() {
        var pods = running();
        String first = db.claim("data-db-1").volumeName();
        db.createMigration("wipe", ALLOWED + ", source: Empty, ordinals: [1]").approveMigration("wipe");
        db.awaitMigrated("wipe");
        assertThat(volumes.disk("data-db-1").resolve("starts"))
                .hasContent(db.identities().get("db-1").uid());

        db.createMigration("back", ALLOWED + ", source: Previous, ordinals: [1]")
                .approveMigration("back");
        db.awaitMigrated("back");
        assertThat(db.claim("data-db-1").volumeName()).isEqualTo(first);
        assertThat(volumes.disk("data-db-1").resolve("starts"))
                .hasContent(pods.get("db-1").uid() + "\n"
                        + db.identities().get("db-1").uid());
        assertThat(volumes.previous()).hasSize(1);
        assertThat(db.replacedSince(pods)).containsExactly("db-1");
        volumes.assertNothingLeft();
    }

    @Test
    void refusesWhatCannotBeMovedBeforeAnyPodStops() throws IOException {
        var pods = running();
        Files.write(volumes.disk("data-db-0").resolve("large"), new byte[2 << 20]);
        assertThat(db.createMigration("same", ALLOWED).awaitMigration("same", "Failed", "NothingToMove"))
                .contains("If an edit of the template was refused");
        assertThat(db.createMigration("met", "to: {size: 1Gi}").awaitMigration("met", "Complete", "Settled"))
                .contains("nothing has moved");
        assertThat(db.createMigration("typo", "volume: dat").awaitMigration("typo", "Failed", "InvalidSpec"))
                .contains("[data]");
        assertThat(db.createMigration("back", "source: Previous, ordinals: [0]")
                        .awaitMigration("back", "Failed", "InvalidSpec"))
                .contains("moved out of db-0");
        assertThatThrownBy(() -> db.createMigration("all", "source: Empty")).hasMessageContaining("need ordinals");

        db.edit(size("2Mi")).awaitReady();
        assertThat(db.createMigration("small", ALLOWED).awaitMigration("small", "Failed", "DoesNotFit"))
                .contains("data-db-0 holds 2.0 MiB");

        db.kubectl("annotate", "pod/db-0", SimulatedNodes.DEAD + "=true");
        Wait.until("it is unready", () -> !db.pods().get(0).ready());
        db.createMigration("wipe", "source: Empty, ordinals: [1]").approveMigration("wipe");
        assertThat(db.awaitMigration("wipe", "Failed", "InvalidSpec")).contains("db-0 is not ready");
        assertThat(db.identities()).isEqualTo(pods);
        volumes.assertNothingLeft();
    }

    @Test
    void waitsForAQuotaAndABudgetAndRunsUnderRestrictedPodSecurity() {
        var pods = outdated(
                with(
                        "/template/spec/securityContext",
                        "{runAsNonRoot: true, runAsUser: 1000650000, fsGroup: 7, seccompProfile: {type: RuntimeDefault}}"),
                with(
                        "/template/spec/containers/0/securityContext",
                        "{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}"));
        db.kubectl("label", "namespace", db.namespace(), "pod-security.kubernetes.io/enforce=restricted");
        db.kubectl("create", "quota", "room", "--hard=persistentvolumeclaims=3");
        db.kubectl("create", "pdb", "all", "--selector=app=db", "--min-available=2");
        Wait.until(
                "the quota counts",
                () -> db.find(Kind.QUOTA, "room")
                        .orElseThrow()
                        .status()
                        .at("/used/persistentvolumeclaims")
                        .asText()
                        .equals("2"));
        var job = during(CopyStage.bulk, () -> {
            JsonNode pod = db.all(Kind.JOB).stream()
                    .filter(each -> each.name().contains("-bulk-"))
                    .findFirst()
                    .orElseThrow()
                    .spec()
                    .path("template");
            assertThat(pod.at("/spec/securityContext/runAsUser").asInt()).isEqualTo(1000650000);
            assertThat(Json.strings(pod.at("/metadata/labels")))
                    .doesNotContainKey("app")
                    .containsEntry("sidecar.istio.io/inject", "false");
            assertThat(pod.at("/spec/volumes/0/persistentVolumeClaim/readOnly").asBoolean())
                    .isTrue();
        });
        db.createMigration("root", ALLOWED + ", runAsRoot: true")
                .awaitMigrationAt("root", "QuotaExceeded", "ResourceQuota room");
        db.kubectl("patch", "quota", "room", "-p", "{\"spec\": {\"hard\": {\"persistentvolumeclaims\": 4}}}");
        db.awaitMigrationAt("root", "RequestRefused", "PodSecurity");
        db.createMigration("move", ALLOWED).awaitMigrationAt("move", "Queued", "root");
        db.kubectl("delete", "volmig", "root");

        db.awaitMigrationAt("move", "DisruptionBudget", "db-1");
        job.join();
        assertThat(db.identities()).isEqualTo(pods);
        assertThat(db.pods()).noneMatch(Pod::keepsName);
        // The quota is charged for a create that fails, as the StatefulSet controller's or ours may in a swap.
        assertThatThrownBy(() -> db.restore(db.claim("data-db-0"), "data-db-0")).hasMessageContaining("already exists");
        db.kubectl("patch", "pdb", "all", "-p", "{\"spec\": {\"minAvailable\": 1}}");
        db.awaitMigrated("move");
        assertMoved("data-db-0", "data-db-1");
    }

    @Test
    void oneThatHasEndedDoesNotRunAgainAfterARestoreWithoutStatus() {
        running(replicas(1));
        db.createMigration("move", ALLOWED + ", to: {storageClassName: online}").awaitMigrated("move");
        Wait.until(
                "its end is noted",
                () -> !db.migration("move").annotation(Keys.RECORD).isEmpty());
        ObjectNode saved = db.migration("move").json().without("status");
        saved.withObject("/metadata").retain("name", "namespace", "annotations");
        db.kubectl("delete", "volmig", "move");
        var pods = db.edit(with("/volumeClaimTemplates/0/spec/accessModes", "[ReadWriteMany]"))
                .identities();
        db.awaitReady();
        CLUSTER.api.create(Kind.MIGRATION, saved);
        db.awaitMigrated("move");
        assertThat(db.requests()).containsExactly("1Gi");
        assertKept(db, pods);
    }

    @Test
    void theOldManifestDoesNotGrowAShrunkVolumeBackUnasked() {
        running(replicas(1));
        db.edit(size("500Mi")).awaitReady();
        db.createMigration("move", ALLOWED).awaitMigrated("move");
        db.edit(size("1Gi")).awaitPhase(Status.Phase.AwaitingApproval);
        assertThat(db.condition("Ready").message()).contains("data-db-0 back to 1Gi undoes its migration");
        assertThat(db.claim("data-db-0").request().text()).isEqualTo("500Mi");
    }

    @Test
    void itsJobsGetNoSidecarWhereTheWorkloadDoes() {
        Injector.installSidecar(db);
        outdated(replicas(1));
        Map<String, Integer> containers = new java.util.concurrent.ConcurrentHashMap<>();
        try (var watch = db.watchPods(pod -> containers.put(
                pod.getMetadata().getName(), pod.getSpec().getContainers().size()))) {
            db.createMigration("move", ALLOWED).awaitMigrated("move");
        }
        assertThat(containers.remove("db-0")).isEqualTo(2);
        assertThat(containers.values()).containsExactly(1, 1, 1);
        assertMoved("data-db-0");
    }

    @Test
    void copiesReadWriteOncePodWithThePodStoppedAndSaysSo() {
        outdated(replicas(1), with("/volumeClaimTemplates/0/spec/accessModes", "[ReadWriteOncePod]"));
        List<CopyStage> stages = new CopyOnWriteArrayList<>();
        SimulatedDisks.BEFORE_JOB.put(db.namespace(), stages::add);
        db.createMigration("move", ALLOWED).awaitMigrated("move");
        assertThat(stages).containsExactly(CopyStage.provision, CopyStage.sync);
        assertThat(db.migration("move").status().at("/plan/changes/0/detail").asText())
                .contains("with the pod stopped");
        assertMoved("data-db-0");
    }
}
