package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import io.steadyset.testing.WriteGate;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeletionIT extends Scenario {

    @ParameterizedTest
    @ValueSource(strings = {"Background", "Foreground"})
    void deletesASetThatItCreatedAndKeepsTheClaims(String cascade) {
        running();
        db.deleteAndWait(cascade);
        assertDeleted();
        Wait.eventually(() -> assertThat(OPERATOR.scrape().text()).doesNotContain("\"" + db.namespace() + "\""));
    }

    @ParameterizedTest
    @CsvSource({"Orphan, Background", "Orphan, Foreground", "Delete, Orphan"})
    void handsBack(String policy, String cascade) {
        var pods = running(with("/deletionPolicy", policy));
        db.deleteAndWait(cascade);
        assertHandedBack(pods);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Background", "Foreground", "Orphan"})
    void endsAsAskedWhenDeletedWhileTheSetIsAbsent(String cascade) {
        var pods = running();
        justBefore(WriteGate.Write::createsTheSet, () -> deleteAndLetTheCollectorFinish(cascade));
        db.edit(with("/podManagementPolicy", "OrderedReady")).awaitGone();
        if (cascade.equals("Orphan")) assertHandedBack(pods);
        else assertDeleted();
    }

    @Test
    void handsBackWhenOrphanedWhileASetThatWasDeletedByHandComesBack() {
        var pods = running();
        justBefore(WriteGate.Write::createsTheSet, () -> deleteAndLetTheCollectorFinish("Orphan"));
        db.delete(Kind.STATEFUL_SET, "db", "Orphan");
        db.awaitGone();
        assertHandedBack(pods);
    }

    @Test
    void keepsThePodsWhenTheirSetComesBackOnlyAfterTheResourceHasGone() {
        var pods = running();
        justBefore(WriteGate.Write::createsTheSet, this::releaseWithoutTheOperator);
        db.delete(Kind.STATEFUL_SET, "db", "Orphan");
        db.awaitGone();
        assertLeftBehind(pods);
    }

    @Test
    void keepsThePodsWhenATakeoverLandsOnlyAfterTheResourceHasGone() {
        var pods = runningPlain(steadySet("db"));
        justBefore(write -> write.is("UPDATE", "statefulsets"), this::releaseWithoutTheOperator);
        db.create(steadySet("db", with("/deletionPolicy", "Delete"))).awaitGone();
        Wait.until("the takeover has landed", () -> !db.set().label(Keys.OWNER).isEmpty());
        assertLeftBehind(pods);
    }

    @Test
    void deletesASetThatCameBackJustAsTheSpecTurnedInvalid() {
        running();
        justBefore(WriteGate.Write::createsTheSet, () -> db.edit(with("/template/spec/containers", "oops")));
        db.delete(Kind.STATEFUL_SET, "db", "Orphan");
        db.awaitStalled(Reason.InvalidSpec);
        db.deleteAndWait("Background");
        assertDeleted();
    }

    @Test
    void saysSoWhenASetThatHasJustComeBackIsHandedBackOnOnDelete() {
        running(with("/updateStrategy", "{rollingUpdate: {partition: 1}}"));
        db.edit(image("app:2")).awaitReady();
        var pods = db.identities();
        justBefore(WriteGate.Write::createsTheSet, () -> deleteAndLetTheCollectorFinish("Orphan"));
        db.orphanByHand().edit(image("app:1"), with("/updateStrategy", "null"), with("/paused", "null"));
        db.awaitGone();
        assertEvent("Warning HandedBackOnDelete");
        assertThat(db.set().setSpec().onDelete()).isTrue();
        assertThat(db.identities()).isEqualTo(pods);
    }

    @Test
    void growsVolumesThoughTheOwnerReferenceKeepsFailing() {
        var pods = running();
        GATE.control(db, write -> !write.is("UPDATE", "statefulsets"));
        db.modify(Kind.STATEFUL_SET, "db", with("/metadata/ownerReferences", "null"));
        db.edit(size("2Gi"));
        Wait.eventually(() -> assertThat(db.capacities()).containsOnly("2Gi"));
        assertThat(db.set().owners()).isEmpty();
        GATE.open(db);
        db.awaitReady();
        assertThat(db.set().ownedBy(db.resource().uid())).isTrue();
        assertKept(db, pods);
    }

    @Test
    void handsBackWhenOrphanedWhileTheSetGainsItsOwnerReference() {
        var pods = runningPlain(steadySet("db", serviceName("elsewhere")));
        db.kubectl("create", "service", "clusterip", "db", "--clusterip=None");
        justBefore(write -> write.is("UPDATE", "statefulsets"), () -> {
            // The collector sees revisions in order, so once it has taken this one it knows the marker.
            CLUSTER.api.create(Kind.REVISION, yaml("""
                    apiVersion: apps/v1
                    kind: ControllerRevision
                    metadata: {name: probe, namespace: %s, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: none, uid: none}]}
                    revision: 0
                    data: {}
                    """.formatted(db.namespace())));
            Wait.until(
                    "the collector has caught up",
                    () -> db.find(Kind.REVISION, "probe").isEmpty());
            deleteAndLetTheCollectorFinish("Orphan");
        });
        db.create(steadySet("db", serviceName("elsewhere"), with("/deletionPolicy", "Delete")))
                .awaitGone();
        assertHandedBack(pods);
    }

    @Test
    void keepsTheClaimsWhenOrphanedWithNeitherASetNorAnOperator() {
        try (OperatorProcess operator = ownOperator()) {
            createOwn(db, steadySet("db", with("/deletionPolicy", "Orphan"), retention("Delete", "Retain")))
                    .awaitReady();
            operator.close();
            db.edit(with("/deletionPolicy", "Delete")).delete(Kind.STATEFUL_SET, "db", "Background");
            Wait.until("the pods are gone", () -> db.pods().isEmpty());
            deleteAndLetTheCollectorFinish("Orphan");
            operator.start();
            db.awaitGone();
        }
        assertClaims("data-db-0", "data-db-1");
    }

    @Test
    void finishesAnInPlaceUpdateBeforeItHandsBackThoughARoleIsMissingForAMoment() {
        try (ApiProxy proxy = new ApiProxy(CLUSTER);
                OperatorProcess operator = ownOperator(proxy.kubeconfig)) {
            createOwn(db, steadySet("db")).awaitReady();
            var pods = db.identities();
            AtomicInteger patches = new AtomicInteger();
            proxy.control(db, request -> {
                if (!request.writes() || request.dryRun() || !request.path().contains("/pods/"))
                    return ApiProxy.Fate.PASS;
                if (patches.incrementAndGet() == 1) deleteAndLetTheCollectorFinish("Orphan");
                return patches.get() <= 2 ? new ApiProxy.Fate(false, 403) : ApiProxy.Fate.PASS;
            });
            db.edit(with("/template/metadata/labels/version", "two")).awaitGone();
            assertHandedBack(pods);
            assertThat(db.pods()).allMatch(pod -> pod.label("version").equals("two"));
            assertThat(operator.output()).doesNotContain("ERROR " + db.namespace() + "/");
        }
    }

    @Test
    void endsWithAnInvalidSpec() {
        running();
        db.edit(with("/template/spec/containers", "oops")).awaitStalled(Reason.InvalidSpec);
        db.deleteAndWait("Background");
        assertDeleted();
    }

    @Test
    void letsTheNamespaceGoInTheMiddleOfARecreate() {
        running();
        justBefore(
                write -> write.is("DELETE", "statefulsets"),
                () -> CLUSTER.client.namespaces().withName(db.namespace()).delete());
        db.edit(serviceName("peers"));
        Wait.until(
                "the namespace is gone",
                () -> CLUSTER.client.namespaces().withName(db.namespace()).get() == null);
    }

    @Test
    void handsBackWhenTheDefinitionIsDeleted() {
        try (ControlPlane own = new ControlPlane();
                OperatorProcess operator = new OperatorProcess(own.cluster.operatorKubeconfig(), Map.of())) {
            operator.awaitHealthy();
            db = Workload.inNewNamespace(own.cluster, "uninstall", "db");
            // The same cluster shows what happens on OpenShift, which is known by this API group.
            own.cluster.apply("""
                    apiVersion: apiextensions.k8s.io/v1
                    kind: CustomResourceDefinition
                    metadata: {name: securitycontextconstraints.security.openshift.io}
                    spec:
                      group: security.openshift.io
                      scope: Cluster
                      names: {kind: SecurityContextConstraints, plural: securitycontextconstraints}
                      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
                    """);
            Wait.until(
                    "the group is served", () -> own.cluster.client.raw("/apis").contains("security.openshift.io"));
            var pods = running(with("/dataVolume", "{mountPath: /data}"), retention("Delete", "Delete"));
            assertThat(db.set().spec().toString()).doesNotContain("fsGroup");
            db.kubectl("delete", "crd", "steadysets.steadyset.io", Wait.TIMEOUT);
            assertHandedBack(pods);
            assertClaims("data-db-0", "data-db-1");
            assertUnhealthy(operator, "The CRD steadysets.steadyset.io is not installed");
        }
    }

    /** A CRD with no resources goes at once, so an operator that restarts during an uninstall finds only some. */
    @ParameterizedTest
    @EnumSource(names = {"STEADY_SET", "CHANGE", "MIGRATION"})
    void endsAnUninstallThatHasOnlyOneDefinitionLeftWhenItStarts(Kind left) {
        try (ControlPlane own = new ControlPlane();
                OperatorProcess operator = new OperatorProcess(own.cluster.operatorKubeconfig(), Map.of())) {
            operator.awaitHealthy();
            db = Workload.inNewNamespace(own.cluster, "uninstall", "db");
            var pods = left == Kind.STEADY_SET ? running() : runningPlain(steadySet("db"));
            if (left == Kind.CHANGE) {
                ObjectNode patch = steadySet("db", volume("queue")).withObject("/spec");
                db.createChange("one", Json.object().set("patch", patch.retain("template", SetSpec.CLAIM_TEMPLATES)));
                Wait.until("it waits", () -> db.change("one").hasReason("Ready", Activity.AwaitingApproval));
            }
            if (left == Kind.MIGRATION)
                db.createMigration("one", "to: {size: 500Mi}").awaitMigrationAt("one", "AwaitingApproval", "");
            operator.close();
            Kind.OURS.forEach(kind -> db.kubectl(
                    "delete", "crd", kind.plural() + "." + Keys.GROUP, kind == left ? "--wait=false" : Wait.TIMEOUT));
            assertThat(db.all(left))
                    .singleElement()
                    .matches(resource -> resource.finalizers().contains(Keys.FINALIZER));

            operator.start();
            Wait.eventually(
                    () -> assertThat(own.cluster.api.list(Kind.CRD, "", "")).isEmpty());
            assertThat(db.set().owners()).isEmpty();
            assertKept(db, pods);
            assertThat(operator.get("/q/health")
                            .then()
                            .statusCode(503)
                            .extract()
                            .asString())
                    .contains("are not installed");
            assertThat(operator.output()).contains("are not installed").doesNotContain("Exception");

            own.cluster.install(Path.of("src/main/kubernetes"));
            operator.awaitHealthy();
            db.sibling("next").create(steadySet("next")).awaitReady();
            db.createChange("two", yaml("storage: {data: 2Gi}"));
            db.awaitChange("two", "Complete");
        }
    }

    @Test
    void honoursOrphanWhilePausedEvenUnderAForegroundDeletion() {
        var pods = running();
        db.edit(with("/paused", "true"), with("/deletionPolicy", "Orphan"));
        db.deleteAndWait("Foreground");
        assertHandedBack(pods);
    }

    @ParameterizedTest
    @CsvSource({"UPDATE, persistentvolumeclaims", "UPDATE, pods/resize", "CREATE, pods/eviction"})
    void endsInTheMiddleOfAnyOperation(String operation, String resource) {
        assumeTrue(Kubernetes.resizesPods() || !resource.endsWith("resize"));
        running(cpu("100m"), retention("Delete", "Retain"));
        justBefore(write -> write.is(operation, resource), () -> db.delete(Kind.STEADY_SET, "db", "Background"));
        db.edit(size("2Gi"), resource.endsWith("eviction") ? volume("queue") : cpu("200m"))
                .awaitGone();
        assertThat(db.pods()).isEmpty();
        // A claim that is made just as the set goes may never be seen with its pod, and is then kept.
        Wait.eventually(() -> assertThat(db.names(Kind.CLAIM))
                .allMatch(name -> name.startsWith("queue-"))
                .isSubsetOf(db.claimsSaidToStay()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Background", "Foreground"})
    void leavesEverythingRunningWhenTheOperatorGoesAndThenItsFinalizer(String cascade) {
        try (OperatorProcess operator = ownOperator()) {
            ObjectNode manifest = steadySet("db", retention("Delete", "Delete"));
            createOwn(db, manifest).awaitReady();
            var pods = db.identities();
            operator.close();
            deleteAndLetTheCollectorFinish(cascade);
            db.modify(Kind.STEADY_SET, "db", with("/metadata/finalizers", "null"));
            assertLeftBehind(pods);
            assertThat(db.endpoints("db")).hasSize(2);
            assertClaims("data-db-0", "data-db-1");

            operator.start();
            assertThat(createOwn(db, manifest).awaitReady().origin).isEqualTo(SteadySetStatus.Origin.Created);
            assertThat(db.all(Kind.SERVICE))
                    .singleElement()
                    .matches(service -> service.ownedBy(db.resource().uid()));
            assertKept(db, pods);
        }
    }

    @Test
    void deletesTheSetAfterAForegroundDeletionThatItDidNotSee() {
        try (OperatorProcess operator = ownOperator()) {
            createOwn(db, steadySet("db")).awaitReady();
            var pods = db.identities();
            operator.close();
            deleteAndLetTheCollectorFinish("Foreground");
            assertKept(db, pods);
            operator.start();
            db.awaitGone();
        }
        assertDeleted();
    }

    @Test
    void takesNoOrphanCascadeForAForegroundOneAfterItsMarkerWasDeleted() {
        try (OperatorProcess operator = ownOperator()) {
            createOwn(db, steadySet("db")).awaitReady();
            var pods = db.identities();
            String marker = "steadyset-" + db.resource().uid();
            db.delete(Kind.REVISION, marker, "Background");
            Wait.until(
                    "the witness is back", () -> db.find(Kind.REVISION, marker).isPresent());
            operator.close();
            deleteAndLetTheCollectorFinish("Orphan");
            operator.start();
            db.awaitGone();
            assertHandedBack(pods);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void givesTheSecondOwnerToWhatWasStoredWithOne(boolean paused) {
        try (OperatorProcess operator = ownOperator()) {
            createOwn(db, steadySet("db", with("/paused", "false"))).awaitReady();
            db.edit(with("/paused", "" + paused)).awaitReady();
            var pods = db.identities();
            operator.close();
            for (Kind kind : List.of(Kind.STATEFUL_SET, Kind.SERVICE))
                db.modify(kind, "db", object -> {
                    object.withArray("/metadata/ownerReferences").remove(1);
                    object.withObject("/metadata/annotations").remove(Keys.ORIGIN);
                });
            db.modify(
                    Kind.REVISION,
                    "steadyset-" + db.resource().uid(),
                    with("/metadata/ownerReferences/0/blockOwnerDeletion", "null"));
            CLUSTER.api.replaceStatus(
                    Kind.STEADY_SET,
                    db.resource(),
                    Json.copy(db.resource().status()).without(List.of("uid", "namespaceUid", "orphanMarker")));

            operator.start();
            Wait.eventually(() -> assertThat(db.ownerKinds()).containsExactly("SteadySet", "Namespace"));
            db.awaitReady();
            operator.close();
            // The collector takes references away only while the
            // foreground deletion lasts, and the marker makes it last.
            String marker = "steadyset-" + db.resource().uid();
            db.modify(Kind.REVISION, marker, with("/metadata/finalizers", "[example.com/hold]"));
            db.delete(Kind.STEADY_SET, "db", "Foreground");
            Wait.eventually(
                    () -> assertThat(db.find(Kind.SERVICE, "db").orElseThrow().owners())
                            .hasSize(1));
            assertLeftBehind(pods);
            db.modify(Kind.REVISION, marker, with("/metadata/finalizers", "null"));
            Wait.until("the collector is done", () -> db.resource().finalizers().equals(List.of(Keys.FINALIZER)));
            assertLeftBehind(pods);
            operator.start();
            db.awaitGone();
        }
        assertDeleted();
    }

    /** Nobody has handed it back, and the garbage collector has had its turn. */
    private void assertLeftBehind(Map<String, Workload.Identity> pods) {
        Wait.eventually(() -> assertThat(db.ownerKinds()).containsExactly("Namespace"));
        assertKept(db, pods);
    }

    private void deleteAndLetTheCollectorFinish(String cascade) {
        db.delete(Kind.STEADY_SET, "db", cascade);
        Wait.until("the collector is done", () -> db.resource().finalizers().equals(List.of(Keys.FINALIZER)));
    }

    /** What the plugin does when the operator is slow, and a new leader when the old one's write is still in flight. */
    private void releaseWithoutTheOperator() {
        deleteAndLetTheCollectorFinish("Orphan");
        db.modify(Kind.STEADY_SET, "db", with("/metadata/finalizers", "null"));
    }

    private void assertDeleted() {
        Wait.eventually(() -> assertThat(Stream.of(Kind.STATEFUL_SET, Kind.POD, Kind.SERVICE, Kind.REVISION)
                        .flatMap(kind -> db.names(kind).stream()))
                .isEmpty());
        assertThat(db.claims()).hasSize(2).noneMatch(Claim::terminating);
    }

    private void assertHandedBack(Map<String, Workload.Identity> pods) {
        assertThat(db.set().setSpec().onDelete()).isFalse();
        for (Stored object : List.of(db.set(), db.find(Kind.SERVICE, "db").orElseThrow())) {
            assertThat(Json.copy(object.metadata()).without("managedFields").toString())
                    .doesNotContain("steadyset.io");
        }
        assertThat(db.names(Kind.REVISION)).allMatch(name -> name.startsWith("db-"));
        assertKept(db, pods);
    }
}
