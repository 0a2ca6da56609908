package io.steadyset.faults;

import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.model.VolumeMigration;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.MovedVolumes;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Released;
import io.steadyset.testing.Tools;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Moves one pod's volume once for each write, with a fault at that one. */
@Order(1)
@Execution(ExecutionMode.SAME_THREAD)
class MigrationFaultIT {
    private static final int STRIDE = Integer.getInteger("faults.stride", 4);

    private static Rig rig;
    private static List<ApiProxy.Request> writes;
    private static final Map<String, Run> RUNS = new ConcurrentHashMap<>();

    private static final class Run {
        final Fault fault;
        final int nth;
        final Workload db;
        final MovedVolumes volumes;
        final List<ApiProxy.Request> seen = new CopyOnWriteArrayList<>();
        volatile ApiProxy.Request struck;
        volatile boolean over;

        Run(Fault fault, int nth) {
            this(fault, nth, "move");
        }

        Run(Fault fault, int nth, String prefix) {
            this.fault = fault;
            this.nth = nth;
            db = Workload.inNewNamespace(
                    rig.plane.cluster,
                    prefix + "-" + nth + "-"
                            + fault.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                    "db");
            volumes = new MovedVolumes(db);
        }

        void start() {
            db.create(steadySet("db", replicas(1))).awaitReady();
            db.edit(size("500Mi"), storageClass("fixed")).awaitReady();
            RUNS.put(db.namespace(), this);
            rig.proxy.control(db, this::fate);
            db.createMigration("move", "allowRestarts: true");
            Wait.until("it is struck or has ended", () -> struck != null || ended());
        }

        ApiProxy.Fate fate(ApiProxy.Request request) {
            if (over || !request.writes() || request.path().contains("/steadysets/")) return ApiProxy.Fate.PASS;
            if (struck != null && fault == Fault.REFUSED) return isLike(request) ? fault.fate : ApiProxy.Fate.PASS;
            if (struck != null) return fault.cutsOff() ? ApiProxy.Fate.DROP : ApiProxy.Fate.PASS;
            seen.add(request);
            if (!fault.counts(request) || seen.stream().filter(fault::counts).count() != nth) return ApiProxy.Fate.PASS;
            struck = request;
            return fault.fate;
        }

        private boolean isLike(ApiProxy.Request request) {
            return request.method().equals(struck.method()) && request.path().equals(struck.path());
        }

        boolean ended() {
            return new VolumeMigration(db.migration("move").json()).finished();
        }

        void assertWhole() {
            Wait.eventually(() -> assertThat(ended())
                    .as("%s: %s", this, db.migration("move").status())
                    .isTrue());
            if (fault != Fault.REFUSED) db.awaitMigrated("move");
            db.awaitSetSettled();
            volumes.assertNothingLeft();
            volumes.assertNoWriteLost();
            boolean complete = !db.migration("move").condition("Complete").isMissingNode();
            assertThat(db.claim("data-db-0").storageClass()).isEqualTo(complete ? "fixed" : "online");
            assertThat(volumes.previous()).hasSize(complete ? 1 : 0);
            assertThat(volumes.starts("db-0")).isBetween(complete ? 2 : 1, 2);
            volumes.close();
        }

        @Override
        public String toString() {
            return fault + " at write " + nth + ", " + struck;
        }
    }

    @BeforeAll
    static void runWithNoFault() {
        Tools.require("rsync");
        rig = new Rig(OperatorProcess.program());
        Map<String, Run> byVolume = new ConcurrentHashMap<>();
        // A write of a volume has no namespace in its path, but the first one has it in its record.
        rig.proxy.controlClusterWide(request -> {
            RUNS.forEach((namespace, run) -> {
                if (request.body().contains("\"" + namespace + "\\\"")) byVolume.put(request.path(), run);
            });
            return byVolume.containsKey(request.path())
                    ? byVolume.get(request.path()).fate(request)
                    : ApiProxy.Fate.PASS;
        });
        Run run = new Run(Fault.KILL, 0);
        run.start();
        run.assertWhole();
        writes = List.copyOf(run.seen);
        assertThat(writes).anyMatch(write -> write.path().contains("/persistentvolumes/") && !write.dryRun());
    }

    @AfterAll
    static void stop() {
        if (rig != null) rig.close();
    }

    @Test
    @EnabledIfSystemProperty(named = "released", matches = ".+")
    void finishesWhatAReleaseLeftAtAnyWrite() {
        rig.operator.close();
        rig.operator.replaceWith(Released.program());
        List<Run> runs = IntStream.rangeClosed(
                        1, (int) writes.stream().filter(Fault.KILL::counts).count())
                .mapToObj(nth -> new Run(Fault.KILL, nth, "released"))
                .toList();
        Parallel.forEach(runs, Rig.AT_ONCE, Run::start);
        rig.operator.close();
        runs.forEach(run -> run.over = true);
        rig.operator.replaceWith(OperatorProcess.program());

        Parallel.forEach(runs, Rig.AT_ONCE, Run::assertWhole);
        assertStruck("a release's KILL", runs);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOST_ANSWER", "REFUSED", "KILL"})
    void losesNoWriteWhicheverOfItsOwnIsStruck(Fault fault) {

        List<Run> runs = IntStream.rangeClosed(
                        1, (int) writes.stream().filter(fault::counts).count())
                .filter(nth -> Math.floorMod(nth + fault.name().hashCode(), STRIDE) == 0)
                .mapToObj(nth -> new Run(fault, nth))
                .toList();
        Parallel.forEach(runs, Rig.AT_ONCE, Run::start);
        if (fault == Fault.REFUSED)
            Parallel.forEach(
                    runs,
                    Rig.AT_ONCE,
                    run -> Wait.eventually(() -> assertThat(run.ended()
                                    || !run.db
                                            .migration("move")
                                            .condition("Stalled")
                                            .isMissingNode())
                            .as(
                                    "%s is reported: %s",
                                    run, run.db.migration("move").status())
                            .isTrue()));
        if (fault == Fault.KILL) rig.operator.close();
        runs.forEach(run -> run.over = true);
        if (fault == Fault.KILL) rig.operator.start();
        Parallel.forEach(runs, Rig.AT_ONCE, Run::assertWhole);
        assertStruck(fault.name(), runs);
    }

    private static void assertStruck(String fault, List<Run> runs) {
        assertThat(rig.operator.output()).doesNotContainPattern("ERROR \\S+/");
        long struck = runs.stream().filter(run -> run.struck != null).count();
        System.out.println("Migration, " + fault + ": " + struck + " of " + runs.size() + " runs were struck");
        assertThat(struck).isGreaterThan(runs.size() / 2);
    }
}
