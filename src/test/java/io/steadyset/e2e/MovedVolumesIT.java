package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.testing.Wait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Real volumes, the real copy in the operator's image, and Pod Security {@code restricted} with an arbitrary UID. */
@EnabledIfEnvironmentVariable(named = "STEADYSET_E2E_OTHER_CLASS", matches = ".+")
@org.junit.jupiter.api.Order(4)
class MovedVolumesIT extends KustomizeInstall {
    private static final String OTHER_CLASS = System.getenv("STEADYSET_E2E_OTHER_CLASS");
    private static final String ALLOWED = "allowRestarts: true";
    private static final String LOCKED = "{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}";
    private static final String LISTING =
            "cd /data; find . -mindepth 1 -name lost+found -prune -o -exec stat -c '%N %F %a %u %g %Y %h' {} + | sort | od -c;"
                    + " find . -name lost+found -prune -o -type f -exec sha256sum {} + | sort | od -c";

    private static Consumer<ObjectNode> restricted() {
        return with(
                        "/template/spec/securityContext",
                        "{runAsNonRoot: true, runAsUser: 1000650000, fsGroup: 1000650000, fsGroupChangePolicy: OnRootMismatch, seccompProfile: {type: RuntimeDefault}}")
                .andThen(with("/template/spec/containers/0/securityContext", LOCKED));
    }

    private void restrict() {
        db.kubectl("label", "namespace", db.namespace(), "pod-security.kubernetes.io/enforce=restricted");
    }

    @Test
    void keepsEveryFileAndFailsOnOneThatItCannotRead() {
        restrict();
        db.create(busybox(replicas(1), restricted())).awaitReady();
        exec(
                db,
                "db-0",
                "cd /data; mkdir -p a/b; echo x > \"a/$(printf 'odd\\377\\nname')\"; echo y > '#z'; ln '#z' a/hard; ln -s a link;"
                        + " dd if=/dev/urandom of=sparse bs=1k count=1 seek=700000 2>&1; echo r > a/b/file; chmod 500 a/b; touch -d '2001-02-03 04:05' a; echo s > secret; chmod 0 secret");
        var pods = db.identities();
        db.edit(size("400Mi"), storageClass(OTHER_CLASS)).awaitReady();
        assertThat(db.createMigration("first", ALLOWED).awaitMigration("first", "Failed", "CopyFailed"))
                .contains("cannot read /secret of data-db-0", "runAsRoot");
        assertThat(db.identities()).isEqualTo(pods);

        exec(db, "db-0", "chmod 400 /data/secret");
        String before = exec(db, "db-0", LISTING);
        db.createMigration("second", ALLOWED).awaitMigrated("second");
        assertThat(exec(db, "db-0", LISTING)).isEqualTo(before);
        assertThat(mebibytes(db, "db-0")).isLessThan(400);
    }

    @Test
    void movesWhatANonRootPodMountsBySubPathUnderALimitRange() {
        restrict();
        db.apply(
                yaml(
                        "{apiVersion: v1, kind: LimitRange, metadata: {name: small}, spec: {limits: [{type: Container, max: {cpu: 500m, memory: 512Mi}, defaultRequest: {cpu: 10m, memory: 16Mi}}]}}"));
        db.create(
                        busybox(
                                replicas(1),
                                restricted(),
                                with(
                                        "/template/spec/containers/0/env",
                                        "[{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"),
                                with(
                                        "/template/spec/containers/0/volumeMounts",
                                        "[{name: data, mountPath: /data, subPath: store/db}, {name: data, mountPath: /logs, subPathExpr: 'logs-$(POD)'}]")))
                .awaitReady();
        exec(db, "db-0", "mkdir /data/wal; echo a > /data/wal/1; echo b > /logs/1");
        String listing = LISTING + "; cat /logs/1; stat -c '%u %g %a' /data /logs";
        String before = exec(db, "db-0", listing);
        db.createMigration("move", ALLOWED + ", to: {size: 400Mi}").awaitMigrated("move");
        assertThat(exec(db, "db-0", listing)).isEqualTo(before);
    }

    @Test
    void whatALargeFileSystemTakesForItselfIsNoData() {
        db.create(busybox(
                        replicas(1),
                        size("200Gi"),
                        with("/volumeClaimTemplates/0/spec/accessModes", "[ReadWriteOncePod]")))
                .awaitReady();
        exec(db, "db-0", "dd if=/dev/urandom of=/data/rows bs=1M count=20 2>&1");
        String before = exec(db, "db-0", LISTING);
        Wait.eventually(
                () -> assertThat(db.plugin(CLUSTER.kubeconfig, "", "migrate", "db", "--size", "1Gi", "--dry-run")
                                .orThrow())
                        .containsPattern("\\d GiB +unknown"));
        db.createMigration("move", ALLOWED + ", to: {size: 1Gi}").awaitMigrated("move");
        assertThat(exec(db, "db-0", LISTING)).isEqualTo(before);
    }

    @Test
    void aFileThatAnotherUserKeepsWritingIsFoundBeforeTheStop() {
        restrict();
        db.create(busybox(replicas(1), restricted(), with("/template/spec/containers/-", """
                        {name: sidecar, image: "%s", command: [sh, -c, 'while true; do date >> /data/log; usleep 100000; done'], \
                        volumeMounts: [{name: data, mountPath: /data}], securityContext: {runAsUser: 7, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}""".formatted(BUSYBOX))))
                .awaitReady();
        var pods = db.identities();
        assertThat(db.createMigration("move", ALLOWED + ", to: {size: 400Mi}")
                        .awaitMigration("move", "Failed", "CopyFailed"))
                .contains("/log of data-db-0", "runAsRoot");
        assertThat(db.identities()).isEqualTo(pods);
    }

    @Test
    void dataThatOutgrowsTheNewVolumeDuringAWaitStopsNoPod() {
        db.create(busybox(replicas(1))).awaitReady();
        var pods = db.identities();
        db.kubectl("create", "pdb", "all", "--selector=app=db", "--min-available=1");
        db.createMigration("move", ALLOWED + ", to: {size: 300Mi}")
                .awaitMigrationAt("move", "DisruptionBudget", "db-0");
        exec(db, "db-0", "dd if=/dev/urandom of=/data/dump bs=1M count=230 2>&1; sleep 6");
        db.kubectl("delete", "pdb", "all");
        db.awaitMigration("move", "Failed", "DoesNotFit");
        assertThat(db.identities()).isEqualTo(pods);
    }

    @Test
    void returnsThePodWhenItsLastWritesDoNotFit() {
        db.create(busybox(
                        replicas(1),
                        with("/template/spec/terminationGracePeriodSeconds", "60"),
                        with(
                                "/template/spec/containers/0/lifecycle",
                                "{preStop: {exec: {command: [sh, -c, 'test -e /data/dump || dd if=/dev/urandom of=/data/dump bs=1M count=320; killall sleep']}}}"),
                        with("/template/spec/containers/0/command", "[sh, -c, 'sleep 86400; true']")))
                .awaitReady();
        exec(db, "db-0", "echo mine > /data/file; chown 999:998 /data/file");
        String volume = db.claim("data-db-0").volumeName();
        db.edit(size("300Mi")).awaitReady();
        assertThat(db.createMigration("move", ALLOWED).awaitMigration("move", "Failed", "CopyFailed"))
                .contains("is full");
        db.awaitSetSettled();
        assertThat(db.claim("data-db-0").volumeName()).isEqualTo(volume);
        Wait.eventually(() -> assertThat(exec(db, "db-0", "stat -c '%u %s' /data/file /data/dump"))
                .isEqualTo("999 5\n0 335544320"));
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "STEADYSET_E2E_REDIS", matches = ".+")
    void movesThreeRedisPodsThereAndBackAndLosesNoAcknowledgedWrite() throws IOException {
        restrict();
        db.create(busybox(
                        replicas(3),
                        restricted(),
                        with("/podManagementPolicy", "OrderedReady"),
                        with("/template/spec/containers/-", """
                        {name: redis, image: "%s", args: [--dir, /data, --appendonly, "yes", --appendfsync, always, --protected-mode, "no"], \
                        volumeMounts: [{name: data, mountPath: /data}], securityContext: %s, \
                        readinessProbe: {tcpSocket: {port: %d}, periodSeconds: 1}}""".formatted(
                                        System.getenv("STEADYSET_E2E_REDIS"), LOCKED, RedisIT.PORT))))
                .awaitReady();
        String firstClass = db.claim("data-db-0").storageClass();
        Set<String> down = ConcurrentHashMap.newKeySet();
        AtomicInteger mostDown = new AtomicInteger();
        AtomicBoolean writing = new AtomicBoolean(true);
        Map<String, CompletableFuture<List<String>>> writers = new TreeMap<>();
        for (Pod pod : db.pods())
            writers.put(
                    pod.name(),
                    CompletableFuture.supplyAsync(() -> write(pod.name(), writing), task -> new Thread(task).start()));
        try (var watch = db.watchPods(model -> {
            Pod pod = new Pod((ObjectNode) Json.tree(model));
            if (pod.ready()) down.remove(pod.name());
            else if (writers.containsKey(pod.name())) down.add(pod.name());
            mostDown.accumulateAndGet(down.size(), Math::max);
        })) {
            db.edit(size("400Mi"), storageClass(OTHER_CLASS)).awaitReady();
            db.createMigration("there", ALLOWED);
            killOperatorAt("there", "Syncing");
            db.awaitMigrated("there");
            assertThat(writers.keySet()).allMatch(pod -> mebibytes(db, pod) < 400);
            db.edit(size("1Gi"), storageClass(firstClass)).awaitReady();
            assertThat(db.requests())
                    .as("the volumes that are to be left have not grown")
                    .filteredOn("400Mi"::equals)
                    .hasSize(3);
            db.createMigration("back", ALLOWED);
            killOperatorAt("back", "Swapping|Starting");
            db.awaitMigrated("back");
        } finally {
            writing.set(false);
        }
        assertThat(mostDown).hasValue(1);
        for (Pod pod : db.pods().stream()
                .filter(pod -> writers.containsKey(pod.name()))
                .toList()) {
            assertThat(db.claim("data-" + pod.name()).storageClass()).isEqualTo(firstClass);
            List<String> acknowledged = writers.get(pod.name()).join();
            try (RedisIT.Client client = new RedisIT.Client(pod)) {
                assertThat(new HashSet<>(client.list("log")).containsAll(acknowledged))
                        .as("%s has every acknowledged write", pod.name())
                        .isTrue();
            }
            assertThat(acknowledged).hasSizeGreaterThan(100);
            System.out.println(
                    pod.name() + " acknowledged " + acknowledged.size() + " writes, and has them all after two moves");
        }
    }

    private void killOperatorAt(String migration, String phases) {
        Wait.until(
                "the move is " + phases,
                () -> db.migration(migration)
                        .status()
                        .at("/migration/move/phase")
                        .asText()
                        .matches(phases));
        OPERATOR.kubectl("delete", "pods", "--all", "--force", "--grace-period=0");
    }

    private List<String> write(String pod, AtomicBoolean writing) {
        List<String> acknowledged = new ArrayList<>();
        int next = 0;
        while (writing.get()) {
            try (RedisIT.Client client = new RedisIT.Client(new Pod(db.find(Kind.POD, pod)
                    .filter(found -> new Pod(found.json()).ready())
                    .orElseThrow()
                    .json()))) {
                while (writing.get()
                        && String.valueOf(client.ask("RPUSH log " + ++next)).startsWith(":")) {
                    acknowledged.add("" + next);
                    LockSupport.parkNanos(5_000_000);
                }
            } catch (IOException | NoSuchElementException down) {
                LockSupport.parkNanos(200_000_000);
            }
        }
        return acknowledged;
    }

    @Test
    void aPodThatReturnsFromTheLastCopyCanWrite() {
        db.create(busybox(replicas(1))).awaitReady();
        var pods = db.identities();
        db.createMigration("move", ALLOWED + ", to: {size: 400Mi}");
        Wait.until(
                "the last Job's pod is placed",
                () -> db.all(Kind.POD).stream()
                        .anyMatch(pod ->
                                pod.name().contains("-sync-") && pod.spec().has("nodeName")));
        db.kubectl("delete", "volmig", "move");
        db.awaitSetSettled();
        assertThat(db.replacedSince(pods)).containsExactly("db-0");
        assertThat(mebibytes(db, "db-0")).as("it is on the old volume").isGreaterThan(800);
        assertThat(exec(db, "db-0", "echo written > /data/file; cat /data/file"))
                .isEqualTo("written");
    }
}
