package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.SimulatedStorage;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputIT extends Scenario {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "/template/spec/containers/0/imagePullPolice | Always | InvalidSpec | imagePullPolice",
                "/template/spec/containers/0/ports | [{containerPort: http}] | InvalidSpec | containerPort",
                "/replica | 3 | InvalidSpec | spec.replica",
                "/template/metadata/labels | {app: other} | InvalidSpec | spec.template.metadata.labels",
                "/volumeClaimTemplates/0/spec/resources/requests/storage | 2GB | InvalidSpec | volumeClaimTemplates[data].spec.resources.requests.storage",
                "/volumeClaimTemplates/0/spec/resources | {} | InvalidSpec | storage",
                "/services | [{metadata: {name: client}, spec: {ports: [{port: 99999}]}}] | InvalidSpec | services[client]",
                "/volumeClaimTemplates/0/spec/storageClassName | absent | StorageClassNotFound | no StorageClass absent",
                "/volumeClaimTemplates/0/spec/volumeMode | Block | ClaimFieldImmutable | volumeMode"
            })
    void touchesNothingUntilTheSpecIsCorrected(String pointer, String value, Reason reason, String mention) {
        var pods = running(replicas(1));
        JsonNode good = db.resource().spec();
        String version = db.set().resourceVersion();
        assertThat(db.edit(with(pointer, value)).awaitStalled(reason)).contains(mention);
        assertEvent("Warning " + reason);
        assertThat(db.set().resourceVersion()).isEqualTo(version);

        db.edit(spec -> spec.removeAll().setAll((ObjectNode) good)).awaitReady();
        assertKept(db, pods);
    }

    @Test
    void warnsOfAProblemThoughKilledBetweenItsStatusAndItsEvent() {
        try (ApiProxy proxy = new ApiProxy(CLUSTER);
                OperatorProcess operator = ownOperator(proxy.kubeconfig)) {
            AtomicBoolean sent = new AtomicBoolean();
            proxy.control(db, request -> {
                if (!request.path().endsWith("/events")) return ApiProxy.Fate.PASS;
                sent.set(true);
                return ApiProxy.Fate.DROP;
            });
            createOwn(db, steadySet("db", storageClass("absent"))).awaitStalled(Reason.StorageClassNotFound);
            Wait.until("the Event is lost", sent::get);
            operator.close();
            assertThat(db.events()).isEmpty();

            proxy.control(db, request -> ApiProxy.Fate.PASS);
            operator.start();
            assertEvent("Warning StorageClassNotFound");
            assertNoWrites(db);
            assertThat(db.events()).hasSize(1);
        }
    }

    @Test
    void doesNotLoopOnAnInvalidSpec() {
        db.create(steadySet("db", with("/template/spec/contaners", "[]"))).awaitStalled(Reason.InvalidSpec);
        assertNoWrites(db);
        assertThat(db.names(Kind.STATEFUL_SET)).isEmpty();
    }

    @Test
    void goesOnWithTheRestOfAnEditThatIsPartlyRefused() {
        running();
        db.edit(storageClass("absent"), size("2Gi"), replicas(3)).awaitStalled(Reason.StorageClassNotFound);
        Wait.eventually(() -> assertThat(db.capacities()).containsExactly("2Gi", "2Gi", "2Gi"));
        assertThat(db.claims()).extracting(Claim::storageClass).containsOnly("online");
    }

    @Test
    void createsNothingUntilTheClassExists() {
        assertThat(db.create(steadySet("db", storageClass(db.namespace()))).awaitStalled(Reason.StorageClassNotFound))
                .contains("storageClassName", db.namespace());
        assertNoWrites(db);
        assertThat(Stream.of(Kind.STATEFUL_SET, Kind.SERVICE, Kind.CLAIM).flatMap(kind -> db.names(kind).stream()))
                .isEmpty();
        SimulatedStorage.defineClass(CLUSTER, db.namespace(), true);
        db.awaitReady();
    }

    @Test
    void leavesASetThatHasAnotherOwner() {
        db.kubectl("create", "configmap", "boss");
        ObjectNode plain = steadySet("db");
        with(
                        "/metadata/ownerReferences",
                        "[{apiVersion: v1, kind: ConfigMap, name: boss, uid: "
                                + db.kubectl("get", "configmap/boss", "-o=jsonpath={.metadata.uid}") + "}]")
                .accept(plain);
        var pods = runningPlain(plain);
        String version = db.set().resourceVersion();
        assertThat(db.create(steadySet("db", size("2Gi"))).awaitStalled(Reason.NameConflict))
                .contains("metadata.name", "ConfigMap boss");
        assertNoWrites(db);
        assertThat(db.set().resourceVersion()).isEqualTo(version);

        db.modify(Kind.STATEFUL_SET, "db", with("/metadata/ownerReferences", "null"));
        db.awaitReady();
        assertKept(db, pods);
    }

    @Test
    void leavesAListedServiceThatIsSomeoneElses() {
        db.kubectl("create", "service", "clusterip", "client", "--tcp=80");
        db.create(steadySet("db", with("/services", "[{metadata: {name: client}, spec: {ports: [{port: 5432}]}}]")));
        assertThat(db.awaitStalled(Reason.NameConflict)).contains("services[client]");
        db.delete(Kind.SERVICE, "client", "Background");
        db.awaitReady();
    }

    @Test
    void namesAQuotaThatKeepsPodsFromBeingCreated() {
        db.kubectl("create", "quota", "q", "--hard=requests.storage=1Gi");
        Wait.until(
                "the quota is counted",
                () -> !CLUSTER.client
                        .resourceQuotas()
                        .inNamespace(db.namespace())
                        .withName("q")
                        .get()
                        .getStatus()
                        .getUsed()
                        .isEmpty());
        assertThat(db.create(steadySet("db")).awaitStalled(Reason.QuotaExceeded))
                .contains("replicas", "exceeded quota");
        db.kubectl("delete", "quota", "q");
        db.awaitReady();
    }

    @Test
    void refusesWhatItCanAtApplyTime() {
        assertThatThrownBy(() -> db.create(steadySet("n".repeat(53)))).hasMessageContaining("at most 52 characters");
        assertThatThrownBy(() -> db.create(steadySet("db", replicas(1001)))).hasMessageContaining("1000");
        assertThatThrownBy(() -> db.create(steadySet("db", with("/replicas", "three"))))
                .hasMessageContaining("spec.replicas");
        assertThatThrownBy(() -> db.create(steadySet("db", with("/deletionPolicy", "Keep"))))
                .hasMessageContaining("Orphan");
        db.sibling("n".repeat(52))
                .create(steadySet("n".repeat(52), replicas(1)))
                .edit(size("2Gi"), serviceName("peers"))
                .awaitReady();
    }

    @Test
    void refusesASpecPastTheLimitsAndServesTheOthers() {
        Workload large = db.sibling("large")
                .create(steadySet("large", with("/template/spec/containers/0/args", "[" + "x".repeat(140_000) + "]")));
        String deep = Json.text(steadySet("deep", with("/template/x", "DEEP")))
                .replace("\"DEEP\"", "{\"a\":".repeat(1500) + "1" + "}".repeat(1500));
        db.tryKubectl(deep, "create", "-o", "name", "-f", "-").orThrow();

        assertThat(large.awaitStalled(Reason.InvalidSpec)).contains("limit is 131072");
        assertThat(db.sibling("deep").awaitStalled(Reason.InvalidSpec)).contains("nested");
        running();
        db.sibling("deep").deleteAndWait("Background");
    }
}
