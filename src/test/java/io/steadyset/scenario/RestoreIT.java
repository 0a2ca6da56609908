package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.kube.Writer;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.testing.Backup;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestoreIT extends LabelledScenario {
    /** Of the backups that are taken at each write of a change, one in this many is restored. */
    private static final int STRIDE = Integer.getInteger("restores.stride", 4);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSetThatItCreatedIsStillItsOwn(boolean withStatus) {
        running(with("/services", "[{metadata: {name: client}, spec: {ports: [{port: 80}]}}]"));
        Workload copy = restore(Backup.of(db), withStatus);
        var pods = copy.identities();
        assertThat(copy.awaitReady().origin).isEqualTo(SteadySetStatus.Origin.Created);

        Wait.until(
                "the witness is noted",
                () -> copy.resource().uid().equals(copy.status().uid) && copy.status().orphanMarker != null);
        copy.edit(app("renamed")).awaitReady();
        assertKept(copy, pods);
        Wait.eventually(() -> assertThat(copy.endpoints("client")).hasSize(2));

        copy.deleteAndWait("Foreground");
        Wait.eventually(() -> assertThat(Stream.of(Kind.STATEFUL_SET, Kind.SERVICE, Kind.REVISION)
                        .flatMap(kind -> copy.names(kind).stream()))
                .isEmpty());
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, true", "false, false"})
    void aSetThatItTookOverIsStillHandedBack(boolean withStatus, boolean whole) {
        runningPlain(steadySet("db"));
        db.create(steadySet("db", retention("Delete", "Retain"))).awaitReady();
        Backup backup = Backup.of(db);
        Workload copy = restore(
                whole ? backup : backup.without(Kind.STATEFUL_SET, Kind.POD, Kind.REVISION, Kind.SERVICE), withStatus);
        assertThat(copy.awaitReady().origin).isEqualTo(SteadySetStatus.Origin.TakenOver);
        var pods = copy.identities();
        copy.deleteAndWait("Background");
        assertKept(copy, pods);
    }

    @Test
    void aBackupWhoseMarksNameNoOriginOpensToo() {
        running();
        Backup backup = Backup.of(db);
        backup.objects().values().stream().flatMap(List::stream).forEach(object -> {
            object.json().withObject("/metadata/annotations").remove(Keys.ORIGIN);
            object.json().withObject("/status").remove(List.of("uid", "namespaceUid", "orphanMarker"));
        });
        Workload copy = restore(backup, true);
        Wait.eventually(() -> assertThat(copy.all(Kind.SERVICE))
                .singleElement()
                .matches(service -> service.ownedBy(copy.resource().uid())));
        assertThat(copy.awaitReady().origin).isEqualTo(SteadySetStatus.Origin.Created);
    }

    @Test
    void aSteadySetThatIsReplacedByForceKeepsItsServicesAndItsMeaning() {
        var pods = running();
        // The reconcile that hands the set back then ends in a conflict.
        GATE.control(db, write -> {
            if (write.is("UPDATE", "statefulsets") && db.resource().terminating()) db.poke();
            return true;
        });
        db.tryKubectl(Json.text(steadySet("db", replicas(3))), "replace", "--force", "--cascade=orphan", "-f", "-")
                .orThrow();
        assertThat(db.awaitReady().origin).isEqualTo(SteadySetStatus.Origin.Created);
        db.edit(app("renamed")).awaitReady();
        Wait.eventually(() -> assertThat(db.endpoints("db")).hasSize(3));
        assertKept(db, pods);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void finishedChangesDoNotRunAgain(boolean withStatus) {
        runningPlain(steadySet("db"));
        for (String name : List.of("z-first", "a-second")) {
            db.createChange(name, yaml("patch: {serviceName: " + name + "}"));
            db.awaitChange(name, "Complete");
            Wait.until(
                    "it is recorded",
                    () -> db.change(name).annotation(Keys.RECORD).contains("Complete"));
        }
        Workload copy = restore(Backup.of(db), withStatus);
        String uid = copy.set().uid();
        copy.awaitCarriedOut();
        assertThat(copy.set().uid()).isEqualTo(uid);
        assertThat(copy.set().setSpec().serviceName()).isEqualTo("a-second");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSteadySetInMidChangeEndsAsAsked(boolean withStatus) {
        running();
        Consumer<ObjectNode> edit = app("renamed").andThen(size("2Gi")).andThen(serviceName("peers"));
        List<Backup> backups = backupsDuring(() -> db.edit(edit).awaitReady());
        for (Workload copy : restoreSome(backups, withStatus)) {
            Wait.eventually(() -> assertThat(copy.set().ownedBy(copy.resource().uid()))
                    .as(copy.namespace())
                    .isTrue());
            assertThat(copy.awaitReady().origin).isEqualTo(SteadySetStatus.Origin.Created);
            assertEndsLikeTheOriginal(copy);
            Wait.eventually(() -> assertThat(copy.pods())
                    .as(copy.namespace())
                    .allSatisfy(pod ->
                            assertThat(copy.endpoints(pod.subdomain())).contains(pod.name() + "." + pod.subdomain())));
            assertThat(copy.all(Kind.SERVICE))
                    .allMatch(service -> service.ownedBy(copy.resource().uid()));
        }
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void aPlainSetInMidChangeEndsAsAsked(boolean withStatus, boolean addsVolume) {
        ObjectNode wanted = labelled(
                addsVolume
                        ? volume("queue")
                        : serviceName("peers").andThen(with("/template/metadata/labels/version", "two")));
        install(Writer.APPLY, labelled());
        List<Backup> backups = new ArrayList<>(backupsDuring(() -> {
            send(Writer.APPLY, wanted);
            db.awaitCarriedOut();
        }));
        // Only the status has a set that is absent.
        backups.removeIf(
                backup -> !withStatus && backup.objects().get(Kind.STATEFUL_SET).isEmpty());
        for (Workload copy : restoreSome(backups, withStatus)) {
            copy.awaitCarriedOut();
            assertEndsLikeTheOriginal(copy);
            assertThat(Json.keys(copy.set().metadata().path("annotations")))
                    .noneMatch(key -> key.startsWith(Keys.GROUP));
        }
    }

    @Test
    void aPendingChangeThatWasSavedBeforeItsRecordWaitsForItsSet() {
        install(Writer.APPLY, labelled());
        Backup backup = backupsDuring(() -> {
                    send(Writer.APPLY, labelled(serviceName("peers")));
                    db.awaitCarriedOut();
                })
                .stream()
                .filter(each -> !each.objects().get(Kind.CHANGE).isEmpty())
                .findFirst()
                .orElseThrow();
        Stored change = backup.objects().get(Kind.CHANGE).get(0);
        change.json().withObject("/metadata/annotations").remove(Keys.RECORD);
        Workload copy = restore(backup.without(Kind.STATEFUL_SET), false);
        Wait.eventually(() ->
                assertThat(copy.change(change.name()).status().toString()).contains("waiting for StatefulSet db"));
        backup.without(Kind.CLAIM).restoreTo(copy, false);
        copy.awaitCarriedOut();
        assertEndsLikeTheOriginal(copy);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatARecreatePutOnOtherObjectsDoesNotStay(boolean withStatus) {
        Consumer<ObjectNode> tracked = with("/template/metadata/labels/app.kubernetes.io~1instance", "shop");
        db.sibling("other").create(steadySet("other", tracked)).awaitReady();
        running(tracked);
        db.kubectl("create", "pdb", "shared", "--selector=app.kubernetes.io/instance=shop", "--max-unavailable=1");
        Wait.until(
                "it counts both sets",
                () -> db.all(Kind.BUDGET).get(0).status().path("expectedPods").asInt() == 4);
        Backup last = backupsDuring(() -> db.edit(serviceName("peers")).awaitReady()).stream()
                .filter(backup -> backup.objects().get(Kind.BUDGET).size() == 2)
                .reduce((earlier, later) -> later)
                .orElseThrow();
        Workload copy = restore(last, withStatus);
        Wait.eventually(() -> {
            assertThat(copy.names(Kind.BUDGET)).containsExactly("shared");
            assertThat(copy.pods())
                    .noneMatch(
                            pod -> pod.metadata().path("annotations").toString().contains("sync-options"));
        });
    }

    private void assertEndsLikeTheOriginal(Workload copy) {
        Wait.eventually(() -> {
            assertThat(copy.set().spec())
                    .as(copy.namespace())
                    .isEqualTo(db.set().spec());
            assertThat(copy.set().midRecreate()).isFalse();
            assertThat(copy.pods()).allMatch(pod -> pod.label(Keys.BRIDGE).isEmpty());
            assertThat(copy.capacities()).isEqualTo(db.capacities());
        });
        copy.awaitSetSettled();
    }

    private List<Backup> backupsDuring(Runnable change) {
        List<Backup> backups = new CopyOnWriteArrayList<>();
        GATE.control(db, write -> backups.add(Backup.of(db)));
        change.run();
        GATE.open(db);
        return backups;
    }

    private List<Workload> restoreSome(List<Backup> backups, boolean withStatus) {
        assertThat(backups).hasSizeGreaterThan(STRIDE);
        return IntStream.range(0, backups.size())
                .filter(at -> at % STRIDE == (withStatus ? STRIDE / 2 : 0))
                .mapToObj(at -> restore(backups.get(at), withStatus))
                .toList();
    }

    private Workload restore(Backup backup, boolean withStatus) {
        Workload copy = workload("restored");
        LocalWebhook.cover(copy, NAME);
        backup.restoreTo(copy, withStatus);
        return copy;
    }
}
