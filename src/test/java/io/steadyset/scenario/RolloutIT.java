package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.steadyset.api.Change;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.Keys;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.Wait;
import io.steadyset.testing.WriteGate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class RolloutIT extends Scenario {

    private List<String> evictions() {
        return PLANE.audit.writes(db).stream()
                .filter(write -> write.matches(".*/eviction.* 201") && !write.contains("dryRun="))
                .map(write -> write.replaceAll(".*/pods/|/eviction.*", ""))
                .toList();
    }

    @Test
    void keepsEveryEndpointThroughAChangeOfSelector() {
        var pods = running(
                with("/services", "[{metadata: {name: client}, spec: {ports: [{port: 80}], selector: {app: db}}}]"));
        Map<String, Integer> endpoints = new ConcurrentHashMap<>();
        List<Integer> counts = new CopyOnWriteArrayList<>();
        try (var watch = db.watch(io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice.class, slice -> {
            int count = slice.getEndpoints() == null ? 0 : slice.getEndpoints().size();
            endpoints.put(slice.getMetadata().getLabels().get("kubernetes.io/service-name"), count);
            counts.add(count);
        })) {
            Wait.eventually(() -> assertThat(endpoints).isEqualTo(Map.of("db", 2, "client", 2)));
            counts.clear();
            db.edit(app("b"), with("/services/0/spec/selector/app", "b")).awaitReady();
            assertNoWrites(db);
        }
        assertThat(counts).allMatch(count -> count == 2);
        assertThat(db.all(Kind.SERVICE))
                .allSatisfy(service -> assertThat(Json.strings(service.spec().path("selector")))
                        .isEqualTo(Map.of("app", "b")));
        assertThat(db.claims()).allMatch(claim -> claim.label("app").equals("b"));
        assertThat(db.all(Kind.REVISION)).allMatch(Stored::controlled);
        assertKept(db, pods);
    }

    @Test
    void refusesASelectorThatCapturesAnotherWorkload() {
        var pods = running();
        db.sibling("other")
                .create(asStatefulSet(steadySet("other", replicas(1))))
                .awaitSetSettled();
        assertThat(db.edit(app("other"), image("app:2")).awaitStalled(Reason.SelectorConflict))
                .contains("selector", "other-0");
        assertThat(db.pods()).allMatch(pod -> pod.label("app").equals("db"));
        assertKept(db, pods);
    }

    @Test
    void refusesASelectorThatWouldAdoptPodsOnlyToStopThem() {
        var pods = runningPlain(steadySet("db"));
        db.delete(Kind.STATEFUL_SET, "db", "Orphan");
        Wait.until("the set is away", () -> db.find(Kind.STATEFUL_SET, "db").isEmpty());
        db.create(steadySet("db", app("other"), replicas(0))).awaitReady();

        assertThat(db.edit(app("db")).awaitStalled(Reason.SelectorConflict)).contains("db-0, db-1", "stop");
        assertThat(db.edit(replicas(1), image("app:2")).awaitStalled(Reason.SelectorConflict))
                .contains("db-0, db-1", "stop");
        db.edit(replicas(2), image("app:1")).awaitReady();
        assertKept(db, pods);
    }

    @Test
    void adoptsPodsOfAnotherTemplateWhereNothingWouldRollThem() {
        var pods = runningPlain(steadySet("db"));
        db.delete(Kind.STATEFUL_SET, "db", "Orphan");
        Wait.until("the set is away", () -> db.find(Kind.STATEFUL_SET, "db").isEmpty());
        db.create(steadySet("db", app("other"), replicas(0), image("app:2"), with("/updateStrategy/type", "OnDelete")))
                .awaitReady();
        db.edit(replicas(2)).awaitStalled(Reason.PodNameTaken);

        db.edit(app("db")).awaitReady();
        assertThat(db.pods()).allMatch(pod -> pod.ownedBy(db.set().uid()));
        assertThat(db.set().observed()).isTrue();
        assertThat(db.identities()).isEqualTo(pods);
        assertThat(evictions()).isEmpty();
    }

    @Test
    void handsBackWorkingServicesInTheMiddleOfAChangeOfSelector() {
        var pods = running(with("/deletionPolicy", "Orphan"));
        justBefore(WriteGate.Write::createsTheSet, () -> db.delete(Kind.STEADY_SET, "db", "Background"));
        db.edit(app("b")).awaitGone();
        assertThat(Json.strings(db.find(Kind.SERVICE, "db").orElseThrow().spec().path("selector")))
                .isEqualTo(Map.of("app", "b"));
        assertThat(db.pods())
                .allMatch(pod ->
                        pod.label("app").equals("b") && pod.label(Keys.BRIDGE).isEmpty());
        assertKept(db, pods);
    }

    @Test
    void aRenameUnderAMountWaitsForApproval() {
        var pods = running();
        db.edit(
                        with("/volumeClaimTemplates/0/metadata/name", "store"),
                        with("/template/spec/containers/0/volumeMounts/0/name", "store"),
                        replicas(3))
                .awaitPhase(Status.Phase.AwaitingApproval);
        assertThat(db.condition("Ready").message())
                .contains("volumeMounts[/data]", "loses its data", "the claim store");
        Wait.eventually(() -> assertThat(db.names(Kind.CLAIM)).containsExactly("data-db-0", "data-db-1", "data-db-2"));
        assertKept(db, pods);
    }

    @Test
    void givesTheStrategyBackWhenAPodIsEvictedDuringTheHold() {
        assumeTrue(Kubernetes.resizesPods());
        var pods = running(cpu("100m"));
        justBefore(
                write -> write.is("UPDATE", "pods/resize"),
                () -> CLUSTER.api.write(new Write.Evicted(db.pods().get(1))));
        db.edit(cpu("200m")).awaitReady();
        assertThat(db.set().setSpec().onDelete()).isFalse();
        assertThat(db.pods()).allMatch(pod -> pod.spec().findValuesAsText("cpu").equals(List.of("200m")));
        assertThat(db.replacedSince(pods)).containsExactly("db-1");
        assertRestarts(1, 0, 1);
    }

    @Test
    void patchesNoPodBelowThePartition() {
        var pods = running(with("/updateStrategy", "{rollingUpdate: {partition: 1}}"));
        db.edit(with("/template/metadata/labels/version", "two")).awaitReady();
        assertThat(db.pods()).extracting(pod -> pod.label("version")).containsExactly("", "two");
        assertThat(db.set().setSpec().partition()).isEqualTo(1);
        assertThat(db.identities()).isEqualTo(pods);
        assertRestarts(1, 0, 0);
    }

    @Test
    void fallsBackUnderThePolicyWhenTheServerRefusesTheResize() {
        var pods = running(cpu("100m"), with("/restarts", "{policy: Manual}"));
        if (Kubernetes.resizesPods())
            deny(
                    "UPDATE",
                    "pods/resize",
                    "true",
                    () -> CLUSTER.api.dryRun().write(new Write.Resized(db.pods().get(0), Json.object())));
        PlanStatus plan = db.edit(cpu("200m")).awaitPhase(Status.Phase.AwaitingApproval).plan;
        assertThat(plan.changes().get(0).detail()).contains(Kubernetes.resizesPods() ? "not here" : "cannot resize");
        assertNoWrites(db);
        assertKept(db, pods);
        db.approve(plan.id());
        db.awaitReady();
        assertRestarts(0, 2, 0);
    }

    @Test
    void underManualMakesThePartThatNeedsNoRestartAndWaitsWithTheRest() {
        var pods = running(with("/restarts", "{policy: Manual}"));
        String older = db.edit(image("app:2"))
                .awaitPhase(Status.Phase.AwaitingApproval)
                .plan
                .id();
        db.edit(image("app:3"), size("2Gi"), with("/template/metadata/labels/version", "two"), volume("queue"));
        db.approve(older);
        Wait.eventually(
                () -> assertThat(db.pods()).allMatch(pod -> pod.label("version").equals("two")));
        PlanStatus plan = db.await(
                        "waiting",
                        status -> status.phase == Status.Phase.AwaitingApproval
                                && status.rollout == null
                                && status.expansion.phase() == ExpansionStatus.Phase.Done)
                .plan;

        assertThat(db.capacities()).containsExactly("2Gi", "2Gi");
        assertThat(plan.changes())
                .filteredOn(change -> change.approval() != null)
                .hasSize(3)
                .allMatch(change -> change.pods().equals(List.of("db-0", "db-1")));
        assertNoWrites(db);
        assertKept(db, pods);

        db.approve(plan.id());
        assertThat(db.awaitReady().plan.id()).isEqualTo(plan.id());
        assertThat(evictions()).containsExactly("db-0", "db-1");
        assertRestarts(0, 2, 0);
    }

    @Test
    void remountsEachPodOnceOnApproval() {
        var pods = running(storageClass("remount"));
        db.edit(size("2Gi")).passResizeDeadline(Kind.STEADY_SET, "db");
        PlanStatus plan = db.awaitPhase(Status.Phase.AwaitingApproval).plan;
        assertThat(db.condition("Ready").message()).contains("remount");
        assertKept(db, pods);

        // The last pod is kept away for a while, in which its claim is mounted by none and has not grown.
        Runnable allow = deny(
                "CREATE",
                "pods",
                "object.metadata.name == 'db-0'",
                () -> db.kubectl("run", "db-0", "--image=app:1", "--dry-run=server"));
        db.approve(plan.id());
        db.await(
                "db-0 is missed",
                status -> status.health.missing != null
                        && status.health.missing.pod().equals("db-0"));
        assertThat(db.status().expansion.phase()).isEqualTo(ExpansionStatus.Phase.Resizing);
        assertThat(db.status().expansion.claims().get(0).state())
                .isEqualTo(ExpansionStatus.State.FileSystemResizePending);
        allow.run();
        db.awaitReady();
        assertMetric(1, "steadyset_operations_total", "operation=\"expansion\"", "result=\"success\"");
        assertThat(db.capacities()).containsOnly("2Gi");
        assertThat(evictions()).hasSize(plan.restarts()).containsExactly("db-1", "db-0");
        assertMetric(2, "steadyset_pod_restarts_total", "reason=\"Remount\"");
    }

    @Test
    void takesThePrimaryLastEvenWhenItMoves() {
        running(
                replicas(3),
                with("/minReadySeconds", "2"),
                with("/restarts", "{lastPods: {matchLabels: {role: primary}}}"));
        db.kubectl("label", "pod/db-2", "role=primary");
        List<Duration> readyFor = new CopyOnWriteArrayList<>();
        GATE.control(db, write -> {
            if (!write.is("CREATE", "pods/eviction")) return true;
            db.pods()
                    .forEach(pod -> readyFor.add(Duration.between(
                            Instant.parse(pod.condition("Ready")
                                    .path("lastTransitionTime")
                                    .asText()),
                            Instant.now())));
            if (write.object().at("/metadata/name").asText().equals("db-1")) {
                db.modify(Kind.POD, "db-2", with("/metadata/labels/role", "null"));
                db.modify(Kind.POD, "db-0", with("/metadata/labels/role", "primary"));
            }
            return true;
        });
        db.edit(image("app:2")).awaitReady();
        assertThat(evictions()).containsExactly("db-1", "db-2", "db-0");
        assertThat(readyFor).hasSize(9).allMatch(time -> time.toSeconds() >= 2);
        assertThat(db.set().setSpec().onDelete()).isFalse();
        assertRestarts(0, 3, 0);
    }

    @Test
    void waitsForADisruptionBudgetAndGivesTheStrategyBackOnHandBack() {
        var pods = running(
                with("/deletionPolicy", "Orphan"), with("/restarts", "{lastPods: {matchLabels: {role: primary}}}"));
        db.kubectl("create", "pdb", "all", "--selector=app=db", "--min-available=2");
        db.edit(image("app:2"))
                .await(
                        "held",
                        status ->
                                status.condition("Ready").orElseThrow().reason().equals("DisruptionBudget"));
        assertEvent("Warning DisruptionBudget");
        assertThat(db.identities()).isEqualTo(pods);
        db.deleteAndWait("Background");
        assertThat(db.set().setSpec().onDelete()).isFalse();
    }

    @Test
    void scalesDownWithoutTouchingTheOtherPods() {
        var pods = running(replicas(3));
        PlanStatus plan = db.edit(replicas(2)).awaitReady().plan;
        assertThat(plan.restarts()).isZero();
        assertThat(plan.changes()).extracting(Change::detail).containsExactly("stops db-2");
        assertThat(db.replacedSince(pods)).containsExactly("db-2");
        assertRestarts(0, 0, 0);
    }
}
