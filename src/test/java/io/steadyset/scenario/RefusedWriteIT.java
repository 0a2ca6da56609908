package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Size;
import io.steadyset.model.Write;
import io.steadyset.set.strategy.UpdateStrategy;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real admission policies that refuse one of the operator's writes for good. */
class RefusedWriteIT extends Scenario {
    private static final Consumer<ObjectNode> LABEL = with("/template/metadata/labels/version", "two");
    private static final Consumer<ObjectNode> RECREATE = with("/podManagementPolicy", "OrderedReady");

    @Test
    void aServiceHoldsUpNoGrowth() {
        var pods = running();
        ObjectNode probe =
                yaml("{metadata: {name: client, namespace: " + db.namespace() + "}, spec: {clusterIP: None}}");
        deny(
                "CREATE",
                "services",
                "object.metadata.name == 'client'",
                () -> CLUSTER.api.dryRun().create(Kind.SERVICE, probe));
        db.edit(
                with(
                        "/services",
                        "[{metadata: {name: client}, spec: {ports: [{port: 1}]}}, {metadata: {name: other}, spec: {ports: [{port: 1}]}}]"),
                size("2Gi"));
        Wait.eventually(() -> assertThat(db.capacities()).containsOnly("2Gi"));
        db.await(
                "recreated",
                status -> status.recreation == null
                        && db.set().setSpec().claimTemplates().get(0).request().same(Size.of("2Gi")));
        assertThat(db.names(Kind.SERVICE)).contains("other");
        assertHarmless(pods, with("/services", "null"));
    }

    @Test
    void theGuardFinalizer() {
        var pods = running();
        denySet("has(object.metadata.finalizers)", with("/metadata/finalizers", "[example.com/probe]"));
        db.edit(RECREATE);
        assertHarmless(pods, with("/podManagementPolicy", "Parallel"));
    }

    @Test
    void theHoldForAChangeInPlace() {
        var pods = running();
        denySet("object.spec.updateStrategy.type == 'OnDelete'", with("/spec/updateStrategy", "{type: OnDelete}"));
        db.edit(LABEL);
        assertHarmless(pods, with("/template/metadata/labels/version", "null"));
    }

    @Test
    void aPodsRevisionLabel() {
        var pods = running();
        denyPods("object.metadata.labels['%1$s'] != oldObject.metadata.labels['%1$s']".formatted(Pod.REVISION));
        db.edit(LABEL);
        assertHarmless(pods, with("/template/metadata/labels/version", "null"));
    }

    @Test
    void everyUpdateOfThePods() {
        var pods = running();
        denyPods("true");
        db.edit(RECREATE);
        assertHarmless(pods, with("/podManagementPolicy", "Parallel"));
    }

    @Test
    void theLabelThatKeepsThePodsInTheirServices() {
        var pods = running();
        denyPods("true");
        db.edit(app("b"));
        assertHarmless(pods, app("db"));
    }

    @Test
    void anEviction() {
        var pods = running(with("/restarts", "{lastPods: {matchLabels: {role: primary}}}"));
        deny(
                "CREATE",
                "pods/eviction",
                "true",
                () -> CLUSTER.api.dryRun().write(new Write.Evicted(db.pods().get(0))));
        db.edit(image("app:2"));
        assertHarmless(pods, image("app:1"));
    }

    @Test
    void theDeleteOfTheSetIsReportedOnceHoweverOftenItIsTried() {
        running();
        Runnable allow = deny(
                "DELETE",
                "statefulsets",
                "true",
                () -> CLUSTER.api.dryRun(Write.deletionIfUnchanged(Kind.STATEFUL_SET, db.set())));
        db.delete(Kind.STEADY_SET, "db", "Background");
        Wait.eventually(() -> assertThat(db.condition("Stalled").message()).contains("not here"));
        Status.Condition stalled = db.condition("Stalled");
        Wait.throughout(Duration.ofSeconds(3), () -> {
            db.poke();
            assertThat(db.condition("Stalled")).isEqualTo(stalled);
        });
        allow.run();
        Wait.until("it has gone", () -> db.find(Kind.STEADY_SET, "db").isEmpty());
    }

    @Test
    void theCreateForANewSelectorOnceTheOldSetHasGone() {
        var pods = running();
        String old = db.set().uid();
        ObjectNode probe = asStatefulSet(steadySet("probe", app("b")));
        probe.withObject("/metadata").put("namespace", db.namespace());
        justBefore(
                write -> write.is("DELETE", "statefulsets"),
                () -> deny(
                        "CREATE",
                        "statefulsets",
                        "object.metadata.name in ['db', 'probe'] && object.spec.selector.matchLabels.app == 'b'",
                        () -> CLUSTER.api.dryRun().create(Kind.STATEFUL_SET, probe)));
        db.edit(app("b"));
        assertEvent("Warning RecreateRefused");
        db.await("stalled", status -> status.phase == Status.Phase.Stalled && !status.underWay());
        assertThat(db.set().uid()).isNotEqualTo(old);
        assertThat(db.pods())
                .allMatch(pod ->
                        pod.label("app").equals("db") && pod.ownedBy(db.set().uid()));
        assertThat(db.claims()).allMatch(claim -> claim.label("app").equals("db"));
        assertThat(db.endpoints("db")).hasSize(2);
        db.edit(app("db")).awaitReady();
        assertKept(db, pods);
    }

    @Test
    void theCreateButNotItsDryRun() {
        var pods = running();
        String old = db.set().uid();
        ObjectNode probe = asStatefulSet(steadySet("probe", replicas(0), serviceName("peers")));
        probe.withObject("/metadata")
                .put("namespace", db.namespace())
                .put("generateName", "probe-")
                .remove("name");
        Runnable allow = deny(
                "CREATE",
                "statefulsets",
                "!request.dryRun && object.spec.serviceName == 'peers'",
                () -> CLUSTER.api.create(Kind.STATEFUL_SET, probe));
        assertThat(db.edit(serviceName("peers")).awaitStalled(Reason.RequestRefused))
                .contains("not here", "The next attempt");
        assertThat(db.set().uid()).isNotEqualTo(old);

        db.edit(replicas(3));
        Wait.until("the set is scaled up", () -> db.pods().size() == 3);
        Wait.throughout(Duration.ofSeconds(5), db::poke);
        assertThat(PLANE.audit.writes(db))
                .filteredOn(write -> write.matches("create \\S+/statefulsets\\?\\S+ 422"))
                .hasSizeBetween(1, 2);

        allow.run();
        Wait.until("it is tried again", () -> db.status().refusedRecreation == null);
        db.awaitReady();
        assertThat(db.set().setSpec().serviceName()).isEqualTo("peers");
        assertKept(db, pods);
    }

    @ParameterizedTest
    @ValueSource(ints = {404, 409})
    void anAnswerThatUsuallyMeansReadingAgain(int code) {
        try (ApiProxy proxy = new ApiProxy(CLUSTER);
                OperatorProcess operator = ownOperator(proxy.kubeconfig)) {
            createOwn(db, steadySet("db")).awaitReady();
            proxy.control(
                    db,
                    request -> request.method().equals("PUT") && !request.dryRun()
                            ? new ApiProxy.Fate(false, code)
                            : ApiProxy.Fate.PASS);
            assertThat(db.edit(replicas(3)).awaitStalled(Reason.RequestRefused)).contains("the test answers " + code);
            db.edit(replicas(2)).awaitReady();
            assertThat(operator.output()).doesNotContain("ERROR");
        }
    }

    @Test
    void theLoweringOfARequest() {
        running(storageClass("held"));
        db.edit(size("3Gi"));
        Wait.eventually(() -> assertThat(db.requests()).containsOnly("3Gi"));
        deny(
                "UPDATE",
                "persistentvolumeclaims",
                "object.spec != oldObject.spec",
                () -> CLUSTER.api
                        .dryRun()
                        .merge(
                                Kind.CLAIM,
                                db.claim("data-db-0"),
                                yaml("spec: {resources: {requests: {storage: 4Gi}}}")));
        db.edit(size("1Gi")).awaitReady();
        PLANE.audit.awaitReconcile(db);
        List<String> events = db.events();
        Wait.throughout(Duration.ofSeconds(2), () -> PLANE.audit.awaitReconcile(db));
        assertThat(db.events()).isEqualTo(events);
    }

    @Test
    void aRecreateDoesNotStartUnderSomeoneElsesFinalizer() {
        var pods = running();
        db.modify(Kind.STATEFUL_SET, "db", with("/metadata/finalizers", "[example.com/backup]"));
        assertThat(db.edit(size("2Gi"), replicas(3)).awaitStalled(Reason.HeldByFinalizer))
                .contains("example.com/backup", Keys.AWAIT_FINALIZERS);
        Wait.eventually(() -> assertThat(db.pods()).hasSize(3));
        Wait.eventually(() -> assertThat(db.capacities()).containsOnly("2Gi"));
        assertThat(db.set().terminating()).isFalse();
        db.modify(Kind.STATEFUL_SET, "db", with("/metadata/finalizers", "null"));
        db.awaitReady();
        assertKept(db, pods);
    }

    @Test
    void aClaimWhoseEvidenceCannotBeRemovedIsNotScaledAway() {
        running(retention("Retain", "Delete"));
        deny(
                "UPDATE",
                "persistentvolumeclaims",
                "true",
                () -> CLUSTER.api
                        .dryRun()
                        .write(Write.metadata(Kind.CLAIM, db.claim("data-db-1"), yaml("labels: {a: b}"))));
        db.edit(retention("Retain", "Retain"), replicas(1)).awaitStalled(Reason.RequestRefused);
        assertThat(db.set().setSpec().replicas()).isEqualTo(2);
    }

    private void denySet(String when, Consumer<ObjectNode> refused) {
        deny("UPDATE", "statefulsets", when, () -> {
            ObjectNode set = db.set().json();
            refused.accept(set);
            CLUSTER.api.dryRun().replace(Kind.STATEFUL_SET, set);
        });
    }

    private void denyPods(String when) {
        deny(
                "UPDATE",
                "pods",
                when,
                () -> CLUSTER.api
                        .dryRun()
                        .write(Write.metadata(
                                Kind.POD, db.pods().get(0), yaml("labels: {" + Pod.REVISION + ": probe}"))));
    }

    /** The cause is named and nothing changes; a scale-up goes on; and reverting the edit ends it. */
    private void assertHarmless(Map<String, Workload.Identity> pods, Consumer<ObjectNode> revert) {
        assertThat(db.awaitStalled(Reason.RequestRefused)).contains("not here");
        db.edit(replicas(3))
                .await("scaled", status -> status.readyReplicas == 3 && status.phase == Status.Phase.Stalled);
        Wait.throughout(Duration.ofSeconds(2), () -> {});
        PLANE.audit.awaitReconcile(db);
        List<String> events = db.events();
        Status.Condition stalled = db.condition("Stalled");
        Wait.throughout(Duration.ofSeconds(2), () -> {
            db.poke();
            assertThat(db.condition("Stalled")).isEqualTo(stalled);
            assertThat(db.set().terminating() || UpdateStrategy.of(db.set()).mayBeOverride())
                    .isFalse();
        });
        assertThat(db.events()).isEqualTo(events);
        db.edit(revert).awaitReady();
        assertKept(db, pods);
    }

    @Test
    void aServiceThatCannotLeaveTheTemporaryLabelKeepsItsEndpoints() {
        var pods = running();
        Runnable allow = deny(
                "UPDATE",
                "services",
                "'app' in object.spec.selector && object.spec.selector.app == 'b'",
                () -> CLUSTER.api
                        .dryRun()
                        .merge(
                                Kind.SERVICE,
                                db.find(Kind.SERVICE, "db").orElseThrow(),
                                yaml("spec: {selector: {app: b}}")));
        db.edit(app("b")).awaitStalled(Reason.RequestRefused);
        Wait.throughout(Duration.ofSeconds(5), () -> {
            db.poke();
            assertThat(db.endpoints("db")).hasSize(2);
        });
        allow.run();
        db.awaitReady();
        assertKept(db, pods);
    }

    @Test
    void aServiceKeepsNoSetFromBeingCreated() {
        ObjectNode probe = yaml("{metadata: {name: db, namespace: " + db.namespace() + "}, spec: {clusterIP: None}}");
        deny("CREATE", "services", "true", () -> CLUSTER.api.dryRun().create(Kind.SERVICE, probe));
        db.create(steadySet("db"))
                .await("running", status -> status.readyReplicas == 2 && status.phase == Status.Phase.Stalled);
    }
}
