package io.steadyset.faults;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Size;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.model.Write;
import io.steadyset.testing.Backup;
import io.steadyset.testing.Helm;
import io.steadyset.testing.NodePool;
import io.steadyset.testing.SimulatedDisks;
import io.steadyset.testing.SimulatedKubelet;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One chart's StatefulSet on two nodes of its own, and people who do everything to it at once. */
final class MoveHistory {
    private static final String SNAPSHOT = "snapshot.storage.kubernetes.io/pvc-as-source-protection";
    /** A minute, after the copy that comes before the wait. */
    private static final Duration SILENCE = Duration.ofSeconds(150);

    private final Workload db;
    private final Random random;
    private final Runnable kill;
    private final Consumer<String> count;
    private final NodePool pool;
    private final MoveMonitor monitor;
    private final ObjectNode chart;
    private final List<String> steps = new ArrayList<>();
    /** How to end each obstacle. */
    private final Map<String, Runnable> obstacles = new TreeMap<>();
    /** The last migration, while no later step may have undone what it asks for. */
    private String standing;

    private int serial;

    MoveHistory(Workload db, long seed, Runnable kill, Consumer<String> count) {
        this.db = db;
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.kill = kill;
        this.count = count;
        pool = new NodePool(db, 2);
        monitor = new MoveMonitor(db);
        chart = asStatefulSet(steadySet(
                "db",
                pool.hosts(),
                cpu("100m"),
                with("/podManagementPolicy", random.nextBoolean() ? "Parallel" : "OrderedReady")));
        chart.withObject("/metadata/labels").put(Keys.ENABLED, "true");
    }

    void run(int length) {
        try (monitor) {
            upgrade(spec -> {});
            db.awaitSetSettled();
            while (steps.size() < length) {
                for (int burst = 2 + random.nextInt(6); burst > 0; burst--) {
                    String step = step();
                    steps.add(step);
                    count.accept(step.split(" ", -1)[0]);
                    LockSupport.parkNanos(
                            TimeUnit.MILLISECONDS.toNanos(random.nextInt(random.nextBoolean() ? 500 : 6000)));
                }
                if (random.nextInt(5) == 0) assertNoSilentWait();
                settle();
            }
            IntStream.range(0, monitor.stopsForMoves.get()).forEach(any -> count.accept("(stops for a move)"));
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    db.namespace() + " " + monitor.violations + " after "
                            + steps.subList(Math.max(0, steps.size() - 10), steps.size()) + ": " + e.getMessage(),
                    e);
        }
    }

    private String step() {
        int ordinal = random.nextInt(2);
        String node = pool.node(random.nextInt(2));
        return switch (random.nextInt(20)) {
            case 0, 1, 2, 3, 4, 5 -> migrate(node);
            case 6 -> giveUp();
            case 7 -> fill(ordinal);
            case 8 -> togglePolicy();
            case 9, 10 ->
                upgrade(List.of(
                                image("app:" + ++serial),
                                cpu(100 + serial + "m"),
                                with("/serviceName", "db" + serial),
                                size(2 + serial + "Gi"))
                        .get(random.nextInt(4)));
            case 11, 12 -> scale(1 + random.nextInt(3));
            case 13 ->
                obstruct(
                        "cordon " + node,
                        () -> pool.cordon(node, true),
                        () -> pool.cordon(node, false),
                        pod -> pod.node().equals(node) && staysOnItsNode(pod));
            case 14 ->
                obstruct(
                        "budget",
                        () -> db.kubectl("create", "pdb", "none", "--selector=app=db", "--min-available=9"),
                        () -> db.kubectl("delete", "pdb", "none"),
                        pod -> true);
            case 15 -> backUp(ordinal);
            case 16 -> snapshot("data-db-" + ordinal, ordinal);
            case 17 -> restore();
            case 18 -> {
                kill.run();
                yield "kill";
            }
            default ->
                obstacles.isEmpty()
                        ? migrate(node)
                        : "lift " + lift(List.copyOf(obstacles.keySet()).get(random.nextInt(obstacles.size())));
        };
    }

    /** Whether its incoming volume belongs to the node that it is on. */
    private boolean staysOnItsNode(Pod pod) {
        return db.claims().stream()
                .filter(claim -> claim.name().matches("data-" + pod.name() + "-.*-incoming")
                        && !claim.terminating()
                        && claim.bound())
                .anyMatch(claim -> nodeOf(claim).equals(pod.node()));
    }

    private String nodeOf(Claim claim) {
        return db.cluster()
                .api
                .get(Kind.VOLUME, "", claim.volumeName())
                .orElseThrow()
                .at("/spec/nodeAffinity/required/nodeSelectorTerms/0/matchExpressions/0/values/0")
                .asText();
    }

    private String migrate(String node) {
        String spec = List.of(
                                "to: {size: " + (300 + random.nextInt(900)) + "Mi}",
                                "to: {storageClassName: " + (random.nextBoolean() ? "local" : "local-late") + "}",
                                "placement: {node: " + node + "}",
                                "placement: {offNode: " + node + "}, to: {size: " + (300 + random.nextInt(900)) + "Mi}")
                        .get(random.nextInt(4))
                + (random.nextInt(6) == 0 ? ", copyWhileRunning: false" : "");
        standing = "move-%03d".formatted(++serial);
        Wait.eventually(() -> db.createMigration(standing, "allowRestarts: true, " + spec));
        return "migrate " + standing + " " + spec;
    }

    private List<VolumeMigration> unfinished() {
        return db.all(Kind.MIGRATION).stream()
                .map(found -> new VolumeMigration(found.json()))
                .filter(found -> !found.finished())
                .toList();
    }

    private String giveUp() {
        List<String> names = unfinished().stream().limit(1).map(Stored::name).toList();
        names.forEach(name -> db.kubectl("delete", "volmig", name, "--wait=false", "--ignore-not-found"));
        return "give-up " + names;
    }

    private String fill(int ordinal) {
        standing = null;
        if (db.all(Kind.AUTOSCALER).isEmpty()) db.autoscale("maxSize: 1Ti");
        String name = "data-db-" + ordinal;
        db.find(Kind.CLAIM, name)
                .map(found -> new Claim(found.json()))
                .filter(Claim::bound)
                .ifPresent(full -> pool.kubelets.forEach(kubelet -> kubelet.report(db, name, () -> {
                    Claim now = db.claim(name);
                    long capacity = now.capacity().bytes() >> 20;
                    return SimulatedKubelet.stats(
                            capacity,
                            now.uid().equals(full.uid()) && now.capacity().same(full.capacity())
                                    ? capacity * 95 / 100
                                    : 10);
                })));
        return "fill " + name;
    }

    private String togglePolicy() {
        if (db.all(Kind.POLICY).isEmpty()) db.apply(db.policy("db", ""));
        else db.kubectl("delete", "stspolicy", "db");
        return "policy";
    }

    /** An upgrade may be refused while a recreate is under way, and a person would try again. */
    private String upgrade(Consumer<ObjectNode> edit) {
        standing = null;
        ObjectNode before = chart.deepCopy();
        edit.accept(chart.withObject("/spec"));
        Wait.eventually(() -> new Helm("helm", db).upgrade(List.of(chart)).orThrow());
        return "upgrade " + Json.changes(before, chart).findValues("spec");
    }

    private String scale(int replicas) {
        IntStream.range(replicas, 3).forEach(ordinal -> monitor.excuse("db-" + ordinal));
        upgrade(replicas(replicas));
        return "scale " + replicas;
    }

    private String obstruct(String name, Runnable begin, Runnable end, Predicate<Pod> keeps) {
        if (obstacles.containsKey(name)) return "lift " + lift(name);
        begin.run();
        obstacles.put(name, end);
        monitor.begin(name, keeps);
        return name;
    }

    private String lift(String name) {
        monitor.end(name);
        obstacles.remove(name).run();
        return name;
    }

    /** It writes to the volume too. */
    private String backUp(int ordinal) {
        String name = "backup-of-" + ordinal + "x";
        ObjectNode pod = yaml(
                "{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {tolerations: [{operator: Exists}], nodeSelector: {pool: %s}, containers: [{name: a, image: a}], volumes: [{name: v, persistentVolumeClaim: {claimName: data-db-%d}}]}}"
                        .formatted(name, db.namespace(), ordinal));
        return obstruct(
                "backup " + ordinal,
                () -> db.apply(pod),
                () -> db.kubectl("delete", "pod", name),
                member -> member.ordinal() == ordinal);
    }

    /** As the snapshot controller marks a claim until its snapshot is ready. */
    private String snapshot(String claim, int ordinal) {
        Consumer<Boolean> mark = on -> Wait.eventually(() -> {
            Stored found = db.find(Kind.CLAIM, claim)
                    .filter(present -> !on || !present.terminating())
                    .orElseThrow();
            db.cluster().api.replace(Kind.CLAIM, found.jsonWithFinalizer(SNAPSHOT, on));
        });
        return obstruct(
                "snapshot " + ordinal,
                () -> mark.accept(true),
                () -> mark.accept(false),
                member -> member.ordinal() == ordinal
                        && db.find(Kind.CLAIM, claim)
                                .filter(found -> found.finalizers().contains(SNAPSHOT))
                                .isPresent());
    }

    /** A backup of this very moment comes to life in another namespace, and has to settle there and to be deletable. */
    private String restore() {
        Backup backup = Backup.of(db).without(Kind.BUDGET);

        if (backup.objects().get(Kind.STATEFUL_SET).isEmpty()) return "restore of nothing";
        List.copyOf(obstacles.keySet()).stream()
                .filter(name -> name.startsWith("cordon"))
                .forEach(this::lift);
        Workload copy = Workload.inNewNamespace(db.cluster(), db.namespace() + "-copy-" + ++serial, "db");
        SimulatedDisks.WATCHED.add(copy.namespace());
        boolean withStatus = random.nextBoolean();
        backup.only(object ->
                        object.label(Keys.NO_BACKUP).isEmpty() && !object.name().startsWith("backup"))
                .restoreTo(copy, withStatus);
        awaitSettled(copy);
        assertThat(copy.claims()).noneMatch(Claim::migrating);
        copy.kubectl("delete", "namespace", copy.namespace(), "--wait=false");
        return "restore" + (withStatus ? " with status" : "");
    }

    /** The first in line is stalled, with a Warning, if an obstacle keeps it from its end. */
    private void assertNoSilentWait() {
        if (obstacles.isEmpty() || unfinished().isEmpty()) return;
        count.accept("(waits held)");
        Instant due = Instant.now().plus(SILENCE);
        Wait.until("a wait is stalled", () -> {
            List<VolumeMigration> waiting = unfinished();
            if (waiting.isEmpty() || waiting.stream().anyMatch(migration -> migration.isTrue("Stalled"))) return true;
            if (Instant.now().isAfter(due) && waiting.stream().allMatch(migration -> isSilent(migration)))
                monitor.violations.add("a silent wait: "
                        + waiting.stream()
                                .map(migration ->
                                        migration.anyCondition("Ready").path("message"))
                                .toList());
            return !monitor.violations.isEmpty();
        });
    }

    /** One that has begun a phase lately is getting on. */
    private static boolean isSilent(VolumeMigration migration) {
        String since = migration
                .status()
                .at("/migration/move/since")
                .asText(migration.status().path("startedAt").asText("1970-01-01T00:00:00Z"));
        return Instant.parse(since).isBefore(Instant.now().minusSeconds(90));
    }

    private void settle() {
        List.copyOf(obstacles.keySet()).forEach(this::lift);
        awaitSettled(db);
        Wait.eventually(() -> assertThat(db.claims())
                .noneMatch(claim ->
                        claim.migrating() || claim.terminating() || claim.name().endsWith("-incoming")));
        monitor.assertWhole();
        monitor.settled();
        for (Stored migration : db.all(Kind.MIGRATION)) {
            String end = migration.anyCondition("Ready").path("reason").asText();
            count.accept("(" + end + ")");
            assertThat(end)
                    .as("%s", migration.status())
                    .isIn("Settled", "NothingToMove", "Superseded", "MigrationInterrupted", "InvalidSpec");
            if (end.matches("MigrationInterrupted|InvalidSpec"))
                count.accept("("
                        + migration
                                .anyCondition("Ready")
                                .path("message")
                                .asText()
                                .replaceAll("\\d|\\..*", "") + ")");
            if (migration.name().equals(standing) && migration.isTrue("Complete")) assertIsTrue(migration.spec());
        }
        db.kubectl("delete", "volmig", "--all");
    }

    private void assertIsTrue(JsonNode spec) {
        for (Pod pod : db.pods()) {
            Claim claim = db.claim("data-" + pod.name());
            if (spec.at("/to/size").isTextual() && claim.autoscaled().isEmpty())
                assertThat(claim.capacity().bytes())
                        .isEqualTo(Size.of(spec.at("/to/size")).bytes());
            assertThat(claim.storageClass())
                    .isEqualTo(spec.at("/to/storageClassName").asText(claim.storageClass()));
            assertThat(pod.node())
                    .isEqualTo(spec.at("/placement/node").asText(pod.node()))
                    .isNotEqualTo(spec.at("/placement/offNode").asText());
        }
    }

    /** Whatever waits for a person is approved. */
    private static void awaitSettled(Workload db) {
        Wait.eventually(() -> {
            List<Stored> open = new ArrayList<>();
            for (Kind kind : List.of(Kind.CHANGE, Kind.MIGRATION)) {
                for (Stored work : db.all(kind)) {
                    if (work.isTrue("Complete") || work.isTrue("Failed")) continue;
                    open.add(work);
                    if (work.status().path("phase").asText().equals("AwaitingApproval"))
                        db.cluster()
                                .api
                                .write(Write.annotation(
                                        kind,
                                        work,
                                        Keys.APPROVE,
                                        work.status().at("/plan/id").asText()));
                }
            }
            assertThat(open.stream()
                            .map(work -> work.name() + ": "
                                    + work.anyCondition("Ready").path("message").asText()))
                    .as(db.namespace())
                    .isEmpty();
            LiveSet set = db.set();
            assertThat(set.annotation(Keys.WANTED)).isEmpty();
            assertThat(set.observed()).isTrue();
            assertThat(db.pods())
                    .as(db.namespace())
                    .hasSize(set.setSpec().replicas())
                    .allMatch(
                            pod -> pod.ready()
                                    && pod.finalizers().isEmpty()
                                    && pod.revision().equals(set.updateRevision()),
                            "ready, free and up to date");
        });
    }
}
