package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.CopyStage;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.testing.Programs;
import io.steadyset.testing.SimulatedDisks;
import io.steadyset.testing.SimulatedKubelet;
import io.steadyset.testing.Wait;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A migration runs wherever its workload does, says what keeps it from that, and stops no pod in vain. */
class MigrationAnywhereIT extends MigrationScenario {
    private static final String SMALLER = ALLOWED + ", to: {size: 500Mi}";

    /** The pods of the migration's Jobs, from now on. */
    private Map<String, Pod> jobPods(Runnable action) {
        Map<String, Pod> pods = new ConcurrentHashMap<>();
        try (var ignored = db.watchPods(model -> {
            Pod pod = new Pod((ObjectNode) Json.tree(model));
            if (!pod.label(Keys.MIGRATION).isEmpty()) pods.put(pod.name(), pod);
        })) {
            action.run();
        }
        assertThat(pods).isNotEmpty();
        return pods;
    }

    private Programs.Result dryRun(String... flags) {
        return runPlugin(
                "",
                Stream.concat(Stream.of("migrate", "db", "--dry-run"), Stream.of(flags))
                        .toArray(String[]::new));
    }

    private void defineClass(String fields) {
        CLUSTER.api.create(
                Kind.STORAGE_CLASS,
                yaml("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, %s}"
                        .formatted(ownClass(), fields)));
    }

    private String ownClass() {
        return "misspelt-" + db.namespace();
    }

    @Test
    void fitsIntoALimitRangeAndASmallQuota() {
        db.apply(yaml("""
                {apiVersion: v1, kind: LimitRange, metadata: {name: small}, spec: {limits: [{type: Container, max: {cpu: 500m, memory: 512Mi}, \
                min: {cpu: 100m}, maxLimitRequestRatio: {memory: 2}}]}}"""));
        runningPlain(
                steadySet("db", with("/template/spec/containers/0/resources", "{limits: {cpu: 200m, memory: 256Mi}}")));
        db.kubectl("scale", "sts/db", "--replicas=1");
        db.kubectl("create", "quota", "small", "--hard=limits.cpu=500m,limits.memory=520Mi,requests.cpu=500m");
        Wait.until(
                "the quota counts",
                () -> db.find(Kind.QUOTA, "small")
                        .orElseThrow()
                        .status()
                        .at("/used/limits.cpu")
                        .asText()
                        .equals("200m"));
        dryRun("--size", "500Mi").orThrow();
        db.createMigration("move", SMALLER).awaitMigrated("move");
        assertWhole();
    }

    @Test
    void getsTheLabelsThatAPolicyWantsOfEachPodAndClaim() {
        var pods = runningPlain(steadySet(
                "db",
                replicas(1),
                with("/template/metadata/labels/team", "a"),
                with("/volumeClaimTemplates/0/metadata/labels", "{team: a}")));
        deny(
                "CREATE",
                "pods, persistentvolumeclaims",
                "!has(object.metadata.labels) || !('team' in object.metadata.labels)",
                () -> db.kubectl("run", "probe", "--image=a", "--dry-run=server"));
        assertThat(dryRun("--size", "500Mi").output()).contains("error:", "not here", "job");
        db.createMigration("bare", SMALLER).awaitMigrationAt("bare", "RequestRefused", "whose job has");
        db.kubectl("delete", "volmig", "bare");
        db.createMigration("member", SMALLER + ", job: {labels: {app: db}}")
                .awaitMigration("member", "Failed", "InvalidSpec");
        assertKept(db, pods);
        assertThat(jobPods(() -> db.createMigration(
                                        "move",
                                        SMALLER
                                                + ", job: {labels: {team: a}, annotations: {why: move}, resources: {limits: {cpu: 0.7}}}")
                                .awaitMigrated("move"))
                        .values())
                .allSatisfy(pod -> assertThat(List.of(
                                pod.annotation("why"),
                                pod.spec()
                                        .at("/containers/0/resources/limits/cpu")
                                        .asText()))
                        .containsExactly("move", "700m"));
        assertWhole();
    }

    @Test
    void aJobHasTheWorkloadsOwnProfileAndAddsNoCapability() {
        runningPlain(steadySet("db", replicas(1)));
        assertThat(jobPods(() -> db.createMigration("move", SMALLER).awaitMigrated("move"))
                        .values())
                .allSatisfy(pod -> {
                    assertThat(pod.spec().findValues("seccompProfile")).isEmpty();
                    assertThat(pod.spec().findValues("add")).isEmpty();
                    assertThat(pod.annotation("karpenter.sh/do-not-disrupt")).isEqualTo("true");
                });
    }

    @Test
    void dataThatGrowsDuringAWaitIsCopiedAndJudgedBeforeTheStop() {
        var pods = runningPlain(steadySet("db", replicas(1)));
        db.kubectl("create", "pdb", "all", "--selector=app=db", "--min-available=1");
        db.createMigration("move", SMALLER).awaitMigrationAt("move", "DisruptionBudget", "db-0");
        Programs.unchecked(() -> Files.writeString(volumes.disk("data-db-0").resolve("late"), "rows"));
        Wait.throughout(Duration.ofSeconds(6), () -> assertThat(db.identities()).isEqualTo(pods));
        var copied = during(
                CopyStage.sync,
                () -> assertThat(volumes.disk(db.migration("move")
                                        .status()
                                        .at("/migration/move/parts/0/incoming")
                                        .asText())
                                .resolve("late"))
                        .hasContent("rows"));
        db.kubectl("delete", "pdb", "all");
        db.awaitMigrated("move");
        copied.join();
    }

    @Test
    void aVolumeForOnePodIsJudgedByItsKubelet() {
        SimulatedKubelet kubelet = new SimulatedKubelet(CLUSTER, db.namespace());
        var pods = runningPlain(steadySet(
                "db",
                replicas(1),
                size("200Gi"),
                kubelet.hosts(),
                with("/volumeClaimTemplates/0/spec/accessModes", "[ReadWriteOncePod]")));
        // Less than an XFS of this size may take for itself, but the inodes are those of an ext4.
        kubelet.use(db, "data-db-0", 3000);

        db.createMigration("full", ALLOWED + ", to: {size: 1Gi}").awaitMigration("full", "Failed", "DoesNotFit");
        assertKept(db, pods);
    }

    @ParameterizedTest
    @ValueSource(strings = {"finalizer", "pod", "budget"})
    void whatHoldsTheClaimIsNamedByTheDryRunAndStallsTheMove(String holder) {
        var pods = runningPlain(steadySet("db", replicas(1)));
        String name =
                Map.of("pod", "pod backup", "budget", "PodDisruptionBudget").getOrDefault(holder, "example.com/keep");
        if (holder.equals("budget")) db.kubectl("create", "pdb", "all", "--selector=app=db", "--min-available=1");
        else if (holder.equals("pod"))
            db.apply(
                    yaml(
                            "{apiVersion: v1, kind: Pod, metadata: {name: backup}, spec: {containers: [{name: a, image: a}], volumes: [{name: v, persistentVolumeClaim: {claimName: data-db-0}}]}}"));
        else db.modify(Kind.CLAIM, "data-db-0", with("/metadata/finalizers/-", name));
        assertThat(dryRun("--size", "500Mi").orThrow()).containsPattern("It would wait for .*" + name);
        db.createMigration("move", SMALLER).awaitMigrationAt("move", "MoveBlocked", name);
        assertThat(db.migration("move").isTrue("Stalled")).isTrue();
        assertKept(db, pods);
    }

    @Test
    void anEditThatAwaitsApprovalIsNamedByTheDryRunAndStallsAMoveWithNoTarget() {
        running(replicas(1));
        db.edit(size("500Mi")).awaitReady();
        db.createMigration("shrink", ALLOWED).awaitMigrated("shrink");
        db.edit(size("1Gi")).awaitPhase(Status.Phase.AwaitingApproval);
        assertThat(dryRun("--storage-class", "fixed").orThrow()).contains("about to be changed by SteadySet db");
        db.createMigration("move", ALLOWED).awaitMigrationAt("move", "MoveBlocked", "SteadySet db has yet to change");
    }

    @Test
    void aClassWithNoDriverIsNamed() {
        var pods = runningPlain(steadySet("db", replicas(1)));
        defineClass("provisioner: nobody.example.com");
        assertThat(dryRun("--storage-class", ownClass()).orThrow())
                .contains("may have no driver", "nobody.example.com");
        db.createMigration("move", ALLOWED + ", to: {storageClassName: " + ownClass() + "}")
                .awaitMigrationAt("move", "JobNotStarting", "nobody.example.com");
        db.kubectl("delete", "volmig", "move");
        assertKept(db, pods);
    }

    @Test
    void aDriverThatAllowsNoSecondMountIsNamedAndMovesWithThePodDown() {
        runningPlain(steadySet("db", replicas(1)));
        SimulatedDisks.ONE_MOUNT.add(db.namespace());
        assertThat(db.createMigration("live", SMALLER).awaitMigrationAt("live", "JobNotStarting", "already mounted"))
                .contains("copyWhileRunning: false");
        db.kubectl("delete", "volmig", "live");
        assertThat(runPlugin("", "migrate", "db", "--size", "500Mi", "--copy-while-running=false", "--yes")
                        .orThrow())
                .contains("with the pod stopped");
        assertWhole();
    }

    @Test
    void refusesASecretByTheClaimsNameAndDropsASelectorByName() {
        runningPlain(steadySet(
                "db", replicas(1), with("/volumeClaimTemplates/0/spec/selector", "{matchLabels: {disk: a}}")));
        defineClass(
                "provisioner: simulated.steadyset.io, parameters: {csi.storage.k8s.io/node-stage-secret-name: '${pvc.name}'}");
        assertThat(db.createMigration("secret", ALLOWED + ", to: {storageClassName: " + ownClass() + "}")
                        .awaitMigration("secret", "Failed", "InvalidSpec"))
                .contains("node-stage-secret-name");
        assertThat(dryRun("--storage-class", "fixed").output()).contains("error:", "has a selector");
        db.createMigration("move", ALLOWED + ", to: {storageClassName: fixed}").awaitMigrated("move");
        assertThat(db.migration("move").status().at("/plan/changes/0/detail").asText())
                .contains("selector is dropped");
        assertThat(db.claim("data-db-0").spec().has("selector")).isFalse();
        assertMoved("data-db-0");
    }

    @Test
    void leavesAVolumeThatItsDriverCannotGrow() {
        running(replicas(1), storageClass("failing"));
        db.edit(size("6Gi")).awaitStalled(Reason.ExpansionFailed);
        assertThat(runPlugin("", "migrate", "db", "--size", "6Gi", "--yes").orThrow())
                .contains("Moved 1 claim.");
        assertThat(db.claim("data-db-0").capacity().text()).isEqualTo("6Gi");
        volumes.assertNoWriteLost();
    }

    @Test
    void thePlanHasTheEstimateAndAPodThatWouldBeDownTooLongKeepsRunning() {
        var pods = runningPlain(steadySet("db", replicas(1)));
        assertThat(dryRun("--size", "500Mi").orThrow()).containsPattern("db-0 +\\d+s to \\d+s");
        db.createMigration("tight", SMALLER + ", maxDowntime: 2s")
                .awaitMigrationAt("tight", "DowntimeTooLong", "2s is allowed");
        JsonNode status = db.migration("tight").status();
        assertThat(status.at("/plan/changes/0/detail").asText())
                .isEqualTo("down for about " + status.at("/claims/0/estimatedSecondsDown") + "s");
        db.kubectl("delete", "volmig", "tight");
        assertKept(db, pods);
        runPlugin("", "migrate", "db", "--size", "500Mi", "--max-downtime", "5m", "--bandwidth", "100Mi", "--yes")
                .orThrow();
        assertWhole();
        assertThatThrownBy(() -> db.createMigration("slow", "bandwidth: '100'")).hasMessageContaining("like 100Mi");
    }
}
