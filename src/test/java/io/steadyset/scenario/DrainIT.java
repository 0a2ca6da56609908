package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.steadyset.api.DrainStatus;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.SetSpec;
import io.steadyset.testing.FakeQueue;
import io.steadyset.testing.FakeQueue.Reply;
import io.steadyset.testing.SimulatedNodes;
import io.steadyset.testing.Wait;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DrainIT extends Scenario {
    private final FakeQueue queue = new FakeQueue();

    @AfterEach
    void stopTheQueue() {
        queue.close();
    }

    private void awaitOutcome(String outcome) {
        db.await(
                "at " + outcome,
                status -> status.drain != null && status.drain.message().contains(outcome));
    }

    @Test
    void drainsHighestFirstAndOnlyThenStopsPodsAndDeletesClaims() {
        var pods = running(replicas(3), queue.drain(), retention("Retain", "Delete"));
        queue.stats.put(2, Reply.length(7));
        db.edit(replicas(1));
        awaitOutcome("/queue/length is not yet 0");
        assertNoWrites(db);
        assertThat(db.identities()).isEqualTo(pods);
        assertThat(db.claims()).hasSize(3);

        queue.stats.clear();
        db.awaitReady();
        assertThat(queue.calls.stream().distinct())
                .containsExactly("2 POST /drain", "2 GET /stats", "1 POST /drain", "1 GET /stats");
        assertThat(queue.calls).filteredOn(call -> call.contains("POST")).hasSize(2);
        assertThat(queue.tokens).containsExactly("t");
        assertClaims("data-db-0");
        assertRestarts(0, 0, 0);
    }

    @Test
    void cancelsWhenScaledBackUp() {
        var pods = running(queue.drain(), retention("Delete", "Delete"));
        queue.stats.put(1, Reply.length(7));
        db.edit(replicas(1));
        awaitOutcome("not yet");
        db.edit(replicas(2)).awaitReady();
        assertThat(queue.calls).endsWith("1 DELETE /drain");
        assertThat(db.claim("data-db-1").annotation(Keys.DRAIN)).isEmpty();
        assertKept(db, pods);
    }

    @Test
    void takesNoDoubtfulAnswerForDrained() {
        var pods = running(queue.drain(), retention("Delete", "Delete"));
        queue.stats.put(1, Reply.length(7));
        db.edit(replicas(1));
        Map<String, Reply> doubtful = Map.of(
                "answers 302", new Reply(302, Reply.length(0).body()),
                "answers 500", new Reply(500, Reply.length(0).body()),
                "not JSON", new Reply(200, Reply.length(0).body() + " SECRET"),
                "no value at", new Reply(200, "{\"queue\": {\"SECRET\": 0}}"),
                "longer than", new Reply(200, Reply.length(0).body() + " ".repeat(2 << 20)));
        doubtful.forEach((outcome, reply) -> {
            queue.stats.put(1, reply);
            awaitOutcome(outcome);
            assertThat(db.resource().status() + " " + db.events()).doesNotContain("SECRET");
        });
        queue.close();
        awaitOutcome("cannot be reached");
        assertThat(queue.calls).noneMatch(call -> call.contains("elsewhere"));
        assertThat(db.identities()).isEqualTo(pods);
    }

    @Test
    void startsAgainWhenThePodHasRestarted() {
        running(queue.drain());
        queue.stats.put(1, Reply.length(7));
        db.edit(replicas(1));
        awaitOutcome("not yet");
        restartContainer("db-1");
        Wait.eventually(() ->
                assertThat(queue.calls).filteredOn("1 POST /drain"::equals).hasSize(2));
    }

    @Test
    void keepsTheClaimOfAPodThatRestartsBetweenItsDrainAndItsStop() {
        running(queue.drain(), retention("Delete", "Delete"));
        db.modify(Kind.POD, "db-1", with("/metadata/finalizers", "[example.com/slow-stop]"));
        db.edit(replicas(1));
        Wait.until("the pod is stopping", () -> db.pods().get(1).terminating());
        restartContainer("db-1");
        assertEvent("Warning ClaimsKept: data-db-1");
        db.modify(Kind.POD, "db-1", with("/metadata/finalizers", "null"));
        db.awaitReady();
        assertClaims("data-db-0", "data-db-1");
    }

    private void restartContainer(String pod) {
        CLUSTER.api.send(
                "PATCH",
                Kind.POD.path(db.namespace(), pod) + "/status",
                "application/json-patch+json",
                Json.parse(
                        "[{\"op\": \"replace\", \"path\": \"/status/containerStatuses/0/restartCount\", \"value\": 1}]"));
    }

    @Test
    void waitsAfterTheTimeoutUntilTheDrainIsSkipped() {
        var pods = running(queue.drain(), with("/drain/timeout", "2s"), retention("Delete", "Delete"));
        queue.stats.put(1, Reply.length(7));
        db.delete(Kind.STEADY_SET, "db", "Background");
        assertThat(db.awaitStalled(Reason.DrainTimedOut)).contains("drain.timeout", Keys.SKIP_DRAIN + "=db-1");
        assertThat(db.identities()).isEqualTo(pods);

        db.kubectl("annotate", "sset/db", Keys.SKIP_DRAIN + "=db-1");
        db.awaitGone();
        assertClaims("data-db-1");
        assertEvent("Warning DrainSkipped");
    }

    @Test
    void stopsThePodAndKeepsItsClaimsOnTimeoutEvenIfTheDrainIsRemovedLater() {
        running(
                queue.drain(),
                with("/drain/timeout", "2s"),
                with("/drain/onTimeout", "KeepVolumes"),
                retention("Delete", "Delete"));
        queue.stats.put(1, Reply.length(7));
        db.edit(replicas(1)).awaitReady();
        assertEvent("Warning DrainTimedOut");
        db.edit(with("/drain", "null")).awaitReady();
        db.deleteAndWait("Background");
        assertClaims("data-db-1");
    }

    @Test
    void drainsEveryPodBeforeADeletionAndDeletesTheClaimsOfEarlierDrainsToo() {
        running(replicas(3), queue.drain(), retention("Delete", "Retain"));
        db.edit(replicas(2)).awaitReady();
        db.deleteAndWait("Background");
        assertThat(queue.calls)
                .filteredOn(call -> call.contains("POST"))
                .containsExactly("2 POST /drain", "1 POST /drain", "0 POST /drain");
        assertClaims();
    }

    @Test
    void drainsFirstUnderAForegroundDeletion() {
        var pods = running(queue.drain(), retention("Delete", "Delete"));
        queue.stats.put(1, Reply.length(7));
        db.delete(Kind.STEADY_SET, "db", "Foreground");
        Wait.until("the collector is done", () -> db.resource().finalizers().equals(List.of(Keys.FINALIZER)));
        awaitOutcome("not yet");
        assertKept(db, pods);
        queue.stats.clear();
        db.awaitGone();
        assertThat(queue.calls.stream().distinct())
                .containsExactly("1 POST /drain", "1 GET /stats", "0 POST /drain", "0 GET /stats");
        assertThat(db.pods()).isEmpty();
        assertClaims();
    }

    @Test
    void keepsTheClaimsWhenSomeoneDeletesTheSetDuringTheDrain() {
        running(queue.drain(), retention("Delete", "Delete"));
        queue.stats.putAll(Map.of(0, Reply.length(7), 1, Reply.length(7)));
        db.delete(Kind.STEADY_SET, "db", "Foreground");

        db.kubectl("delete", "statefulset/db", "--cascade=foreground", "--ignore-not-found", "--wait=false");
        db.awaitGone();
        assertClaims("data-db-0", "data-db-1");
        assertEvent("Warning ClaimsKept");
    }

    @Test
    void cancelsAndHandsBackWhenADeletionTurnsIntoAnOrphaning() {
        running(queue.drain(), retention("Delete", "Retain"));
        queue.stats.put(0, Reply.length(7));
        db.delete(Kind.STEADY_SET, "db", "Background");
        awaitOutcome("not yet");
        db.edit(with("/deletionPolicy", "Orphan")).awaitGone();
        assertThat(queue.calls).endsWith("0 DELETE /drain");
        assertThat(db.set().setSpec().replicas()).isEqualTo(2);
        assertClaims("data-db-0", "data-db-1");
    }

    @Test
    void letsTheNamespaceGoWhileADrainIsStuck() {
        running(queue.drain());
        queue.stats.putAll(Map.of(0, Reply.length(7), 1, Reply.length(7)));
        CLUSTER.client.namespaces().withName(db.namespace()).delete();
        Wait.until(
                "the namespace is gone",
                () -> CLUSTER.client.namespaces().withName(db.namespace()).get() == null);
    }

    @ParameterizedTest
    @CsvSource({"/drain/check/port, 1, drain.check.port", "/template/spec/hostNetwork, true, host network"})
    void callsOnlyADeclaredPortOfAPodWithItsOwnNetwork(String pointer, String value, String mention) {
        db.create(steadySet("db", queue.drain(), with("/drain/start", "null"), with(pointer, value)));
        assertThat(db.awaitStalled(Reason.InvalidSpec)).contains(mention);
        db.awaitSetSettled();
        db.edit(replicas(1));
        awaitOutcome("no address with that port");
        assertThat(queue.calls).isEmpty();
    }

    @Test
    void refusesAnIncompleteDrainAtApplyTime() {
        assertThatThrownBy(() -> db.create(steadySet("db", queue.drain(), with("/replicas", "null"))))
                .hasMessageContaining("drain needs replicas");
        assertThatThrownBy(() -> db.create(steadySet("db", queue.drain(), with("/drain/check/equals", "null"))))
                .hasMessageContaining("equals");
        assertThatThrownBy(
                        () -> db.create(steadySet("db", queue.drain(), with("/drain/check/path", "'@example.com/'"))))
                .hasMessageContaining("path");
        assertThatThrownBy(() -> db.create(steadySet("db", queue.drain(), with("/drain/timeout", "soon"))))
                .hasMessageContaining("timeout");
    }

    @Test
    void goesOnCheckingWhileAnOrderedSetWouldNotStopThePod() {
        var pods = running(queue.drain(), with("/podManagementPolicy", "OrderedReady"), retention("Delete", "Delete"));
        db.modify(Kind.POD, "db-0", with("/metadata/annotations", "{" + SimulatedNodes.DEAD + ": x}"));
        db.await("unready", status -> status.readyReplicas == 1);
        db.edit(replicas(1));
        awaitOutcome("while db-0 is unready");
        assertThat(db.identities()).isEqualTo(pods);
        db.deleteAndWait("Background");
        assertClaims();
    }

    @Test
    void stopsNoUndrainedPodWhenTheSetIsScaledUpOrOrphanedMeanwhile() {
        var pods = running(queue.drain());
        queue.stats.put(1, Reply.length(7));
        db.edit(replicas(1));
        awaitOutcome("not yet");
        db.kubectl("scale", "statefulset/db", "--replicas=3");
        Wait.eventually(() -> assertThat(queue.calls).contains("1 DELETE /drain"));
        Wait.until(
                "db-1 is next again",
                () -> db.set().setSpec().replicas() == 2 && db.pods().size() == 2);
        String uid = db.set().uid();
        db.delete(Kind.STATEFUL_SET, "db", "Orphan");
        Wait.until("the set is back", () -> !db.set().uid().equals(uid));
        assertKept(db, pods);
        queue.stats.clear();
        db.awaitReady();
        assertThat(db.replacedSince(pods)).containsExactly("db-1");
    }

    @Test
    void handsBackNoPolicyThatWouldTakeAnUndrainedClaim() {
        running(queue.drain(), retention("Retain", "Delete"), with("/deletionPolicy", "Orphan"));
        db.modify(Kind.POD, "db-1", with("/metadata/finalizers", "[example.com/slow-stop]"));
        db.kubectl("annotate", "sset/db", Keys.SKIP_DRAIN + "=true");
        db.edit(replicas(1));
        Wait.until("the pod is stopping", () -> db.pods().get(1).terminating());
        db.deleteAndWait("Background");
        assertThat(db.set().spec().path(SetSpec.RETENTION).path("whenScaled").asText())
                .isEqualTo("Retain");
    }

    @Test
    void endsADeletionWhosePodNeverStopsAndKeepsItsClaim() {
        running(retention("Delete", "Delete"), with("/template/spec/terminationGracePeriodSeconds", "1"));
        db.modify(Kind.POD, "db-1", with("/metadata/finalizers", "[example.com/lost-node]"));
        db.deleteAndWait("Background");
        assertClaims("data-db-1");
        assertEvent("Warning ClaimsKept: data-db-1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"paused", "invalid", "removed"})
    void tellsThePodWhenItsDrainCannotGoOn(String why) {
        try (FakeQueue own = new FakeQueue()) {
            own.stats.put(1, FakeQueue.Reply.length(7));
            var pods = running(own.drain());
            db.edit(replicas(1))
                    .await(
                            "draining",
                            status -> status.drain != null && status.drain.phase() == DrainStatus.Phase.Draining);
            db.edit(
                            switch (why) {
                                case "paused" -> with("/paused", "true");
                                case "invalid" -> with("/template/spec/misspelt", "true");
                                default -> replicas(2).andThen(with("/drain", "null"));
                            })
                    .await("called off", status -> status.drain == null);
            assertThat(own.calls).last().isEqualTo("1 DELETE /drain");
            assertThat(db.condition("Ready").isTrue() && !why.equals("removed")).isFalse();
            assertKept(db, pods);
        }
    }
}
