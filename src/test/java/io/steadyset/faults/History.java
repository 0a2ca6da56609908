package io.steadyset.faults;

import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Status;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.Edit;
import io.steadyset.testing.Scrape;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** The life of one workload: rounds of one to four random steps in quick succession, each followed by a wait and by every check. */
final class History {
    private final Workload db;
    private final Stage stage;
    private final Random random;
    private final User user;
    private final boolean drains;
    private final AtomicInteger writes = new AtomicInteger();
    private final AtomicInteger passes = new AtomicInteger();
    private final List<Round> rounds = new ArrayList<>();

    /** Restarts avoided, made and unexpected. */
    private record Counters(long avoided, long planned, long unexpected) {}

    History(Workload db, Stage stage, long seed, ObjectNode labels) {
        this.db = db;
        this.stage = stage;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.drains = seed % 3 == 0;
        this.user = new User(db, stage, random, labels, drains);
        stage.proxy.control(db, request -> {
            if (request.writes() && !request.dryRun()) writes.incrementAndGet();
            if (request.path().endsWith("/statefulsets/db")) passes.incrementAndGet();
            return ApiProxy.Fate.PASS;
        });
    }

    void run(int steps) {
        try (Chronicle chronicle = new Chronicle(db)) {
            while (rounds.stream().mapToInt(round -> round.steps.size()).sum() < steps) play(chronicle);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    db.namespace() + ", after " + rounds.subList(Math.max(0, rounds.size() - 3), rounds.size()) + ": "
                            + e.getMessage(),
                    e);
        }
    }

    private void play(Chronicle chronicle) {
        Round round = new Round(chronicle.catchUp());
        rounds.add(round);
        Optional<Stored> set = db.find(Kind.STATEFUL_SET, "db");
        set.ifPresent(live -> round.note(live.spec()));
        int length = 1 + Math.max(0, random.nextInt(5) - 1);
        if (db.find(Kind.STEADY_SET, "db").isPresent()) {
            editSteadySet(round, length, chronicle);
        } else if (set.isEmpty() || random.nextInt(3) == 0) {
            user.create(round);
            settleOwned();
        } else {
            changePlainSet(round, length, chronicle);
        }
        chronicle.catchUp();
        round.assertNoNeedlessRestart(chronicle);
        round.assertNoLostVolume(chronicle, drains ? Edit.MOST_REPLICAS - 1 : -1);
    }

    private void editSteadySet(Round round, int length, Chronicle chronicle) {
        round.note(user.spec);
        int life = stage.life();
        // The counts of the last round follow its status.
        ControlPlane.shared().audit.awaitReconcile(db);
        Optional<Counters> before = counters("SteadySet", life);
        SteadySetStatus earlier = db.status();
        List<Integer> ordinals = db.pods().stream().map(Pod::ordinal).toList();
        for (int step = 0; step < length && !round.resourceDeleted; step++) {
            if (step > 0) user.hesitate();
            user.actOnSteadySet(round);
        }
        if (round.resourceDeleted) {
            settleDeleted(round);
            return;
        }
        user.hesitate();
        user.relent(round);
        settleOwned();
        chronicle.catchUp();
        SteadySetStatus status = db.status();
        // With nothing else going on, the plan and the counters are exact.
        // A pod that is being drained may stop before its restart.
        boolean alone = round.steps.size() == 1
                && !round.disturbed
                && (!drains || ordinals.stream().allMatch(round::keeps));
        int replaced = round.replaced(chronicle).size();
        if (alone && status.plan.serial() == earlier.plan.serial() + 1) {
            assertThat(status.plan.restarts()).as("%s", status.plan).isEqualTo(replaced);
            stage.count("plans compared");
        }
        before.ifPresent(start ->
                Wait.eventually(() -> counters("SteadySet", life).ifPresent(now -> {
                    assertThat(now.avoided() - start.avoided())
                            .as("avoided")
                            .isEqualTo(status.restartsAvoided - earlier.restartsAvoided);
                    assertThat(now.planned() - start.planned()).as("planned").isBetween(alone ? replaced : 0L, (long)
                            (alone ? replaced : round.stopped(chronicle).size()));
                    assertThat(now.unexpected() - start.unexpected())
                            .as("unexpected")
                            .isBetween(
                                    0L,
                                    round.disturbed ? round.stopped(chronicle).size() : 0L);
                    stage.count("counters compared");
                })));
        if (random.nextInt(3) == 0) assertIdle();
    }

    private void changePlainSet(Round round, int length, Chronicle chronicle) {
        for (int step = 0; step < length; step++) {
            if (step > 0) user.hesitate();
            user.actOnPlainSet(round);
        }
        Wait.eventually(() -> {
            assertThat(db.all(Kind.CHANGE))
                    .allMatch(change -> !change.terminating()
                            && !change.condition("Complete").isMissingNode());
            new Settled(db, new SetSpec(user.spec)).assertRunning();
        });
        chronicle.catchUp();
        assertThat(db.all(Kind.CHANGE))
                .as("changes, none of which needs a restart")
                .allMatch(change -> change.status().at("/plan/restarts").asInt() == 0);
        counters("StatefulSetChange", stage.life()).ifPresent(now -> {
            assertThat(now.planned())
                    .as("planned")
                    .isLessThanOrEqualTo(
                            round.rolloutRestarts > 0 ? round.stopped(chronicle).size() : 0);
            assertThat(now.unexpected())
                    .as("unexpected")
                    .isLessThanOrEqualTo(
                            round.disturbed ? round.stopped(chronicle).size() : 0);
            stage.count("changes' counters compared");
        });
        db.names(Kind.CHANGE).forEach(name -> db.delete(Kind.CHANGE, name, "Background"));
        Wait.eventually(() -> assertThat(db.all(Kind.CHANGE)).isEmpty());
    }

    private void settleOwned() {
        Wait.eventually(() -> {
            SteadySetStatus status = db.status();
            if (status.phase == Status.Phase.AwaitingApproval) db.approve(status.plan.id());
            new Settled(db, new SetSpec(user.spec)).assertOwned();
        });
        if (!user.recordLost) new Settled(db, new SetSpec(user.spec)).assertNoOtherAnnotations();
        assertThat(db.resource().spec()).as("the spec is the user's").isEqualTo(user.spec);
    }

    /** The set has gone with its pods, or it runs as a plain one. */
    private void settleDeleted(Round round) {
        db.awaitGone();
        Wait.eventually(() -> {
            if (db.find(Kind.STATEFUL_SET, "db").isEmpty()) {
                assertThat(db.pods()).noneMatch(pod -> pod.terminating() || pod.controlled());
                return;
            }
            LiveSet set = db.set();
            round.note(set.spec());
            // As the Event says to, for a set that was handed back while it gained a volume.
            db.pods().stream()
                    .filter(pod -> set.setSpec().claimNames().stream()
                            .anyMatch(claim -> !pod.mounts(claim + "-" + pod.name())))
                    .findFirst()
                    .ifPresent(pod -> {
                        round.evicted.add(pod.uid());
                        db.cluster().api.write(new Write.Evicted(pod));
                    });
            if (set.setSpec().onDelete() || set.setSpec().partition() > 0) {
                assertThat(user.spec.has("updateStrategy")
                                || round.steps.toString().contains("strategy"))
                        .as("the strategy is the user's")
                        .isTrue();
                db.modify(Kind.STATEFUL_SET, "db", with("/spec/updateStrategy", "null"));
            }
            assertThat(set.owners()).isEmpty();
            assertThat(set.label(Keys.OWNER)).isEmpty();
            new Settled(db, set.setSpec()).assertRunning();
        });
        round.setDeleted |= round.cascades && db.find(Kind.STATEFUL_SET, "db").isEmpty();
        user.spec.remove(List.of("paused", "updateStrategy"));
    }

    /** The second of two provoked reconciles finds nothing to write. */
    private void assertIdle() {
        provokeReconcile();
        settleOwned();
        int before = writes.get();
        provokeReconcile();
        assertThat(writes.get()).as("writes to a settled resource").isEqualTo(before);
        stage.count("idle checks");
    }

    private void provokeReconcile() {
        int before = passes.get();
        db.modify(
                Kind.STEADY_SET,
                "db",
                with("/metadata/annotations", "{steadyset.io/poke: '" + UUID.randomUUID() + "'}"));
        Wait.until("a pass has begun", () -> passes.get() > before);
        Wait.throughout(Duration.ofMillis(500), () -> {});
    }

    /** Empty if the operator has been killed since, and has lost them. */
    private Optional<Counters> counters(String kind, int life) {
        AtomicReference<Counters> read = new AtomicReference<>();
        String[] labels = {"kind=\"" + kind + "\"", "resource_namespace=\"" + db.namespace() + "\""};
        Wait.eventually(() -> {
            if (life % 2 == 1 || stage.life() != life) return;
            Scrape scrape = stage.operator.scrape();
            read.set(new Counters(
                    scrape.sum("steadyset_pod_restarts_avoided_total", labels),
                    scrape.sum("steadyset_pod_restarts_total", labels),
                    scrape.sum("steadyset_pod_restarts_unexpected_total", labels)));
        });
        return Optional.ofNullable(read.get()).filter(any -> stage.life() == life);
    }
}
