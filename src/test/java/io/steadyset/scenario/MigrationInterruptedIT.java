package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.CopyStage;
import io.steadyset.api.Keys;
import io.steadyset.model.Kind;
import io.steadyset.testing.Programs;
import io.steadyset.testing.SimulatedDisks;
import io.steadyset.testing.Wait;
import io.steadyset.testing.WriteGate;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** What others do in the middle of a migration. */
class MigrationInterruptedIT extends MigrationScenario {
    private static boolean reserves(WriteGate.Write write, String suffix) {
        return write.is("UPDATE", "persistentvolumes")
                && write.object().at("/spec/claimRef/name").asText().endsWith(suffix);
    }

    private void awaitSuccessor(String pod) {
        Wait.until("a new pod runs", () -> volumes.starts(pod) == 2);
    }

    @Test
    void goesOnWhenTheJobsPodOrTheWorkloadsIsDeleted() {
        outdated(replicas(1));
        Set<CopyStage> struck = ConcurrentHashMap.newKeySet();
        SimulatedDisks.BEFORE_JOB.put(db.namespace(), stage -> {
            if (!struck.add(stage)) return;
            db.kubectl("delete", "pods", "-l", Keys.MIGRATION, "--wait=false");
            if (stage != CopyStage.measure) db.kubectl("delete", "pod/db-0", "--wait=false");
        });
        db.createMigration("move", ALLOWED).awaitMigrated("move");
        assertThat(struck).hasSize(3);
        assertMoved("data-db-0");
    }

    @Test
    void returnsThePodWhenTheMigrationIsDeletedBeforeTheSwap() {
        outdated();
        var deletion = during(CopyStage.sync, () -> db.kubectl("delete", "volmig", "move", "--cascade=foreground"));
        db.createMigration("move", ALLOWED);
        deletion.join();
        assertMoved();
        assertThat(List.of(volumes.starts("db-0"), volumes.starts("db-1"))).containsExactly(1, 2);
    }

    @Test
    void finishesTheSwapWhenTheMigrationIsDeletedInIt() {
        outdated();
        justBefore(
                write -> write.is("DELETE", "persistentvolumeclaims"),
                () -> db.delete(Kind.MIGRATION, "move", "Background"));
        db.createMigration("move", ALLOWED);
        Wait.until("it has gone", () -> db.find(Kind.MIGRATION, "move").isEmpty());
        assertMoved("data-db-1");
    }

    @Test
    void returnsThePodWhenTheLastCopyFails() {
        outdated(replicas(1));
        var unused = during(CopyStage.sync, () -> {
            String incoming = db.names(Kind.CLAIM).stream()
                    .filter(name -> name.endsWith("-incoming"))
                    .findFirst()
                    .orElseThrow();
            Path disk = volumes.disk(incoming);
            Programs.unchecked(() ->
                    Files.createFile(Files.move(disk, disk.resolveSibling(disk.getFileName() + "-lost"))
                            .resolveSibling(disk.getFileName())));
        });
        assertThat(db.createMigration("move", ALLOWED).awaitMigration("move", "Failed", "CopyFailed"))
                .contains("data-db-0", "The old volume is untouched");
        assertMoved();
    }

    @Test
    void failsWhenTheFinalizerIsLiftedDuringTheLastCopy() {
        outdated(replicas(1));
        var lifted = during(CopyStage.sync, () -> liftFinalizer("db-0"));
        assertThat(db.createMigration("move", ALLOWED).awaitMigration("move", "Failed", "MigrationInterrupted"))
                .contains("removed the finalizer");
        lifted.join();
        assertMoved();
    }

    @Test
    void turnsBackIfAPodHasStartedJustBeforeTheOldVolumeIsTakenAway() {
        outdated(replicas(1));
        justBefore(write -> reserves(write, "-previous"), () -> {
            liftFinalizer("db-0");
            awaitSuccessor("db-0");
        });
        db.createMigration("move", ALLOWED).awaitMigration("move", "Failed", "MigrationInterrupted");
        assertMoved();
        assertThat(volumes.starts("db-0")).isEqualTo(2);
    }

    @Test
    void startsNoPodOnTheOldVolumeIfTheFinalizerIsLiftedAtThePointOfNoReturn() {
        outdated(replicas(1));
        justBefore(write -> reserves(write, "data-db-0"), () -> {
            liftFinalizer("db-0");
            Wait.throughout(Duration.ofSeconds(3), () -> {});
        });
        db.createMigration("move", ALLOWED).awaitMigrated("move");
        assertMoved("data-db-0");
    }

    @Test
    void givesTheNewVolumeToAClaimThatTheControllerMakesWhileTheNameIsFree() {
        outdated(replicas(1));
        db.kubectl("label", "pvc/data-db-0", "backup=daily");
        justBefore(
                write -> write.is("CREATE", "persistentvolumeclaims")
                        && write.object().at("/metadata/name").asText().equals("data-db-0"),
                () -> {
                    liftFinalizer("db-0");
                    awaitSuccessor("db-0");
                });
        db.createMigration("move", ALLOWED).awaitMigrated("move");
        assertMoved("data-db-0");
        assertThat(db.claim("data-db-0").label("backup")).isEqualTo("daily");
        assertThat(db.claim("data-db-0").annotation(Keys.SHRUNK_FROM)).isEqualTo("1Gi");
    }

    @Test
    void holdsAScaleUpBackUntilAClaimThatWasScaledAwayHasMoved() {
        outdated();
        db.edit(replicas(1)).awaitReady();
        var scaled = during(CopyStage.sync, () -> {
            db.edit(replicas(2));
            Wait.throughout(
                    Duration.ofSeconds(2),
                    () -> assertThat(volumes.starts("db-1")).isOne());
        });
        db.createMigration("move", "ordinals: [1]").awaitMigrated("move");
        scaled.join();
        db.awaitReady();
        assertMoved("data-db-1");
    }

    @Test
    void goesThroughARecreateAndTakesAnEditOfTheClaimTemplate() {
        outdated();
        var edited = during(CopyStage.bulk, () -> {
            db.edit(size("600Mi"), serviceName("peers"));
            Wait.until(
                    "the set is recreated",
                    () -> db.set().setSpec().serviceName().equals("peers"));
        });
        db.createMigration("move", ALLOWED).awaitMigrated("move");
        edited.join();
        assertMoved("data-db-0", "data-db-1");
        assertThat(List.of(db.claim("data-db-0"), db.claim("data-db-1")))
                .allMatch(claim -> claim.capacity().text().equals("600Mi"));
        assertThat(volumes.starts("db-1")).isEqualTo(2);
    }

    @Test
    void holdsARolloutBackWhileAPodIsDownButLetsOtherClaimsGrow() {
        running(volume("logs"));
        db.edit(storageClass("fixed")).awaitReady();
        var edited = during(CopyStage.sync, () -> {
            db.edit(image("app:2"), with("/volumeClaimTemplates/1/spec/resources/requests/storage", "2Gi"));
            Wait.until(
                    "the other member's claim has grown",
                    () -> db.claim("logs-db-0").capacity().text().equals("2Gi"));
            assertThat(db.set().spec().toString()).doesNotContain("app:2");
        });
        db.createMigration("move", ALLOWED + ", ordinals: [1]").awaitMigrated("move");
        edited.join();
        db.awaitReady();
        assertMoved("data-db-1");
        assertThat(volumes.mostDown()).isOne();
    }

    @Test
    void keepsTheOldVolumeWhenAScaleDownDeletesTheClaim() {
        outdated(retention("Retain", "Delete"));
        var scaled = during(CopyStage.sync, () -> db.edit(replicas(1)));
        db.createMigration("move", ALLOWED + ", ordinals: [1]").awaitMigrated("move");
        scaled.join();
        db.awaitReady();
        assertWhole();
        assertThat(volumes.previous()).hasSize(1);
    }

    @Test
    void endsWhenTheSetIsDeleted() {
        outdated();
        var deleted = during(CopyStage.sync, () -> db.delete(Kind.STEADY_SET, "db", "Background"));
        db.createMigration("move", ALLOWED).awaitMigration("move", "Failed", "StatefulSetNotFound");
        deleted.join();
        db.awaitGone();
        volumes.assertNothingLeft();
        volumes.assertNoWriteLost();
    }

    @Test
    void stopsAtAPodThatDoesNotBecomeReadyAndNamesTheWayBack() {
        var pods = outdated(with("/health/unreadyTimeout", "5s"));
        var unused = during(
                CopyStage.sync,
                () -> deny(
                        "CREATE",
                        "pods",
                        "object.metadata.name == 'db-1'",
                        () -> db.kubectl("run", "db-1", "--image=a", "--dry-run=server")));
        assertThat(db.createMigration("move", ALLOWED).awaitMigration("move", "Failed", "PodNotReadyAfterMove"))
                .contains("source: Previous and ordinals: [1]");
        assertThat(db.replacedSince(pods)).containsExactly("db-1");
        assertThat(db.claim("data-db-1").storageClass()).isEqualTo("fixed");
    }
}
