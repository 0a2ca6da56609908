package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.SetSpec;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.SimulatedStorage;
import io.steadyset.testing.Wait;
import io.steadyset.testing.WriteGate;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatefulSetChangeIT extends Scenario {
    private static final String QUEUE =
            "{patch: {volumeClaimTemplates: " + steadySet("db", volume("queue")).at("/spec/volumeClaimTemplates")
                    + ", template: " + steadySet("db", volume("queue")).at("/spec/template") + "}}";

    private void change(String name, String spec) {
        db.createChange(name, yaml(spec));
    }

    /** All of the set's metadata that is not the server's own bookkeeping. */
    private JsonNode marks() {
        ObjectNode metadata = Json.copy(db.set().metadata());
        metadata.set("managers", Json.tree(new TreeSet<>(metadata.findValuesAsText("manager"))));
        metadata.set("retention", db.set().spec().path(SetSpec.RETENTION));
        return metadata.remove(List.of("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{storage: {data: 2Gi}}",
                "{patch: {serviceName: peers, podManagementPolicy: OrderedReady}}",
                "{patch: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}}}}"
            })
    void changesTheSetAndLeavesNothingOfOurs(String spec) {
        ObjectNode manifest = steadySet("db", retention("Delete", "Delete"));
        with("/metadata/labels", "{team: a}")
                .andThen(with("/metadata/annotations", "{note: b}"))
                .accept(manifest);
        var pods = runningPlain(manifest);
        JsonNode marks = marks();
        String uid = db.set().uid();
        change("one", spec);

        assertThat(db.awaitChange("one", "Complete")
                        .status()
                        .path("restartsAvoided")
                        .asInt())
                .isEqualTo(2);
        assertThat(db.set().uid()).isNotEqualTo(uid);
        assertThat(Json.patched(db.set().spec(), yaml(spec).path("patch")))
                .isEqualTo(db.set().spec());
        assertThat(db.capacities()).containsOnly(spec.contains("2Gi") ? "2Gi" : "1Gi");
        assertThat(marks()).isEqualTo(marks);
        assertThat(db.names(Kind.SERVICE)).isEmpty();
        assertKept(db, pods);
        Wait.eventually(() ->
                assertThat(db.claims()).allMatch(claim -> claim.ownedBy(db.set().uid()) && !claim.terminating()));
        assertMetric(2, "steadyset_pod_restarts_avoided_total", "kind=\"StatefulSetChange\"");
    }

    @Test
    void growsTheClaimOfAPodThatCannotBeCreated() {
        var pods = runningPlain(steadySet("db"));
        Runnable allow = deny(
                "CREATE",
                "pods",
                "object.metadata.name == 'db-2'",
                () -> db.kubectl("run", "db-2", "--image=app:1", "--dry-run=server"));
        db.kubectl("scale", "statefulset", "db", "--replicas=3");
        Wait.eventually(() -> assertThat(db.claims()).hasSize(3).allMatch(claim -> claim.bound()));
        change("one", "{storage: {data: 2Gi}}");

        db.awaitChange("one", "Complete");
        assertThat(db.requests()).containsExactly("2Gi", "2Gi", "2Gi");
        assertThat(db.identities()).isEqualTo(pods);

        allow.run();
        assertKept(db, pods);
        Wait.eventually(() -> assertThat(db.capacities()).containsOnly("2Gi"));
    }

    @Test
    void addsAVolumeOnApproval() {
        var pods = runningPlain(steadySet("db"));
        JsonNode marks = marks();
        change("one", QUEUE);
        Wait.until(
                "it waits",
                () -> db.change("one").status().path("phase").asText().equals("AwaitingApproval"));
        assertKept(db, pods);
        db.kubectl(
                "annotate",
                "stschange/one",
                Keys.APPROVE + "=" + db.change("one").status().at("/plan/id").asText());
        db.awaitChange("one", "Complete");
        assertThat(db.pods()).hasSize(2).allMatch(pod -> pod.mounts("queue-" + pod.name()));
        assertThat(db.set().setSpec().onDelete()).isFalse();
        assertThat(marks()).isEqualTo(marks);
        assertMetric(2, "steadyset_pod_restarts_total");
    }

    @Test
    void runsChangesOneAfterAnotherAndBeforeATakeover() {
        var pods = runningPlain(steadySet("db", storageClass("held")));
        change("z-first", "{storage: {data: 2Gi}}");
        Wait.until(
                "only the driver is left to do",
                () -> db.change("z-first")
                        .anyCondition("Ready")
                        .path("message")
                        .asText()
                        .contains("storage driver"));
        change("a-second", "{patch: {serviceName: peers}}");
        db.create(steadySet("db", storageClass("held")))
                .await(
                        "queued",
                        status ->
                                status.condition("Ready").orElseThrow().reason().equals("Queued"));
        db.deleteAndWait("Background");
        Wait.eventually(() -> assertThat(db.change("a-second")
                        .anyCondition("Ready")
                        .path("message")
                        .asText())
                .contains("z-first"));
        assertThat(db.set().setSpec().serviceName()).isEqualTo("db");

        SimulatedStorage.RELEASED.add(db.namespace());
        db.awaitChange("a-second", "Complete");
        assertThat(db.capacities()).containsOnly("2Gi");
        assertKept(db, pods);
    }

    @Test
    void refusesASetWithAnOwnerUnlessThatIsPausedAndKeepsOwnerAndFinalizer() {
        db.kubectl("create", "configmap", "boss");
        ObjectNode manifest = steadySet("db");
        with(
                        "/metadata/ownerReferences",
                        "[{apiVersion: v1, kind: ConfigMap, name: boss, controller: true, blockOwnerDeletion: true, uid: "
                                + db.kubectl("get", "configmap/boss", "-o=jsonpath={.metadata.uid}") + "}]")
                .andThen(Manifests.awaitedFinalizer())
                .accept(manifest);
        var pods = runningPlain(manifest);
        JsonNode marks = marks();
        change("hasty", "{storage: {data: 2Gi}}");
        assertThat(db.awaitChange("hasty", "Failed")
                        .condition("Failed")
                        .path("message")
                        .asText())
                .contains("ConfigMap boss", "ownerPaused");

        change("careful", "{storage: {data: 2Gi}, ownerPaused: true}");
        Wait.until(
                "only its own finalizer holds the set",
                () -> db.set().terminating() && db.set().finalizers().size() == 1);
        db.modify(Kind.STATEFUL_SET, "db", with("/metadata/finalizers", "null"));
        db.awaitChange("careful", "Complete");
        assertThat(Json.copy(marks()).<JsonNode>without("managers"))
                .isEqualTo(Json.copy(marks).without("managers"));
        assertKept(db, pods);
    }

    @Test
    void failsWithTheCauseAndTouchesNothing() {
        change("absent", "{storage: {data: 2Gi}}");
        assertFailed("absent", Reason.StatefulSetNotFound, "db");
        runningPlain(steadySet("db", replicas(1), storageClass("fixed")));
        String version = db.set().resourceVersion();
        change("fixed", "{storage: {data: 2Gi}, patch: {serviceName: peers}}");
        change("misspelt", "{storage: {dat: 2Gi}}");
        change("unit", "{storage: {data: 2GB}}");
        change("mutable", "{patch: {replicas: 3}}");
        change("image", "{patch: {template: {metadata: {labels: {a: b}}}}}");
        assertFailed("fixed", Reason.ExpansionNotSupported, "StorageClass fixed");
        assertFailed("misspelt", Reason.InvalidSpec, "storage[dat]");
        assertFailed("unit", Reason.InvalidSpec, "not a quantity");
        assertFailed("mutable", Reason.InvalidSpec, "patch.replicas");
        assertFailed("image", Reason.InvalidSpec, "patch.template");
        assertThat(db.set().resourceVersion()).isEqualTo(version);
        assertThat(db.tryKubectl(
                                "",
                                "patch",
                                "stschange/image",
                                "--type=merge",
                                "-p",
                                "{\"spec\": {\"patch\": {\"serviceName\": \"x\"}}}")
                        .output())
                .contains("immutable");

        db.create(steadySet("db", replicas(1), storageClass("fixed"))).awaitReady();
        change("owned", "{patch: {serviceName: peers}, ownerPaused: true}");
        assertFailed("owned", Reason.NameConflict, "belongs to a SteadySet");
        Wait.until(
                "it is recorded",
                () -> db.change("owned").annotation(Keys.RECORD).contains("Failed"));
        assertNoWrites(db);
    }

    @Test
    void leavesALaterEditOfTheTemplateAlone() {
        runningPlain(steadySet("db"));
        db.kubectl("create", "pdb", "all", "--selector=app=db", "--min-available=2");
        change("one", QUEUE.replaceFirst("\\{", "{allowRestarts: true, "));
        Wait.until(
                "it is held up",
                () -> db.change("one")
                        .anyCondition("Ready")
                        .path("reason")
                        .asText()
                        .equals("DisruptionBudget"));
        db.kubectl("set", "image", "statefulset/db", "app=app:3");
        db.kubectl("delete", "pdb", "all");
        db.awaitChange("one", "Complete");
        assertThat(db.pods())
                .hasSize(2)
                .allMatch(pod -> pod.spec().at("/containers/0/image").asText().equals("app:3"));
    }

    private void assertFailed(String name, Reason reason, String mention) {
        JsonNode failed = db.awaitChange(name, "Failed").condition("Failed");
        assertThat(failed.path("reason").asText()).isEqualTo(reason.name());
        assertThat(failed.path("message").asText()).contains(mention);
    }

    @Test
    void failsAsSupersededWhenSomeoneElseCreatesTheSet() {
        var pods = runningPlain(steadySet("db"));
        justBefore(WriteGate.Write::createsTheSet, () -> db.create(asStatefulSet(steadySet("db"))));
        change("one", "{patch: {serviceName: peers}}");
        assertFailed("one", Reason.Superseded, "someone else");
        assertKept(db, pods);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void leavesARunningSetWhenDeletedHalfWay(boolean addsVolume) {
        var pods = runningPlain(steadySet("db"));
        JsonNode marks = marks();
        AtomicBoolean deleted = new AtomicBoolean();
        justBefore(WriteGate.Write::createsTheSet, () -> {
            db.delete(Kind.CHANGE, "one", "Foreground");
            deleted.set(true);
        });
        change(
                "one",
                addsVolume ? QUEUE.replaceFirst("\\{", "{allowRestarts: true, ") : "{patch: {serviceName: peers}}");
        Wait.until(
                "it has gone",
                () -> deleted.get() && db.find(Kind.CHANGE, "one").isEmpty());
        db.awaitSetSettled();
        assertThat(db.set().setSpec().onDelete()).isFalse();
        assertThat(marks()).isEqualTo(marks);
        assertThat(db.replacedSince(pods)).hasSize(addsVolume ? 2 : 0);
    }

    @Test
    void finishesARecreateWhoseStatusIsRefusedJustAfterTheDelete() {
        var pods = runningPlain(steadySet("db"));
        try (ApiProxy proxy = new ApiProxy(CLUSTER);
                OperatorProcess operator = ownOperator(proxy.kubeconfig)) {
            AtomicBoolean justDeleted = new AtomicBoolean();
            proxy.control(
                    db,
                    request -> justDeleted.getAndSet(request.method().equals("DELETE") && !request.dryRun())
                            ? ApiProxy.Fate.DENY
                            : ApiProxy.Fate.PASS);
            db.createChange(
                    "one",
                    yaml("patch: {podManagementPolicy: OrderedReady}"),
                    Json.object().put(OWN_OPERATOR, db.namespace()));
            db.awaitChange("one", "Complete");
            assertThat(operator.output()).contains("not here");
        }
        assertKept(db, pods);
    }
}
