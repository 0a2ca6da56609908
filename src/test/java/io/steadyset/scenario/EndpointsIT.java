package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.kube.Writer;
import io.steadyset.model.Kind;
import io.steadyset.model.Write;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.SimulatedNodes;
import io.steadyset.testing.Wait;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which pods a Service has while their labels or their serviceName change. */
class EndpointsIT extends LabelledScenario {
    private static final String HEADLESS =
            "{clusterIP: None, selector: {app: db}, ports: [{name: sql, port: 80, targetPort: sql}]}";
    private static final Consumer<ObjectNode> PORT =
            with("/template/spec/containers/0/ports", "[{name: sql, containerPort: 5432}]");
    private static final Consumer<ObjectNode> RENAMED =
            with("/selector/matchLabels", "{name: db}").andThen(with("/template/metadata/labels", "{name: db}"));

    private void assertEndpoints(String service, String... pods) {
        Wait.eventually(() -> assertThat(db.endpoints(service)).as(service).containsExactlyInAnyOrder(pods));
    }

    private void makeUnready(String pod) {
        db.kubectl("annotate", "pod/" + pod, SimulatedNodes.DEAD + "=yes");
    }

    @Test
    void newLabelsAreAddedAheadOfEverythingAndOldOnesStayForAnOldService() {
        db.apply(service("old", "{selector: {app: db}, ports: [{port: 80}]}"));
        var pods = install(Writer.APPLY, manual(labelled(replicas(3))));
        makeUnready("db-1");
        hold();
        db.apply(service("new", "{selector: {name: db}, ports: [{port: 80}]}"));
        send(Writer.APPLY, manual(labelled(replicas(3), RENAMED)));
        assertEndpoints("new", "db-0", "db-2");
        assertThat(db.pods()).allMatch(pod -> pod.label("name").equals("db"));

        release();
        assertThat(db.set().setSpec().selector().query()).isEqualTo("name=db");
        assertThat(db.endpoints("old")).containsExactlyInAnyOrder("db-0", "db-2");
        assertThat(db.identities()).isEqualTo(pods);
        Wait.eventually(() -> assertThat(db.pods())
                .allMatch(pod -> pod.annotation(Keys.EARLY_LABELS).isEmpty()));
    }

    @Test
    void aWithdrawalTakesTheEarlyLabelsBack() {
        install(Writer.APPLY, labelled());
        hold();
        send(Writer.APPLY, labelled(RENAMED));
        Wait.eventually(
                () -> assertThat(db.pods()).allMatch(pod -> pod.label("name").equals("db")));
        send(Writer.APPLY, labelled());
        Wait.eventually(() -> assertThat(db.pods())
                .allMatch(pod -> pod.label("name").isEmpty()
                        && pod.annotation(Keys.EARLY_LABELS).isEmpty()));
    }

    @Test
    void aServiceHasThePodsEvenByALabelThatTheLiveSelectorForbids() {
        var pods = install(Writer.APPLY, labelled(PORT));
        hold();
        send(Writer.APPLY, labelled(PORT, app("b")));
        db.apply(service("new", "{selector: {app: b}, ports: [{port: 80, targetPort: sql}]}"));
        assertEndpoints("new", "db-0", "db-1");
        assertThat(db.ownSlices())
                .hasSize(2)
                .allMatch(slice -> slice.at("/ports/0/port").asInt() == 5432);

        release();
        Wait.eventually(() -> assertThat(db.ownSlices()).isEmpty());
        assertEndpoints("new", "db-0", "db-1");
        assertKept(db, pods);
    }

    @ParameterizedTest
    @ValueSource(strings = {"labelled", "SteadySet", "StatefulSetChange"})
    void newNamesFollowReadinessAndGoWithTheLastOldPod(String kind) {
        db.apply(service("peers", HEADLESS));
        switch (kind) {
            case "labelled" -> {
                install(Writer.APPLY, labelled(PORT));
                send(Writer.APPLY, labelled(PORT, serviceName("peers")));
                db.awaitCarriedOut();
            }
            case "SteadySet" -> {
                running(PORT);
                db.edit(serviceName("peers")).awaitReady();
            }
            default -> {
                runningPlain(steadySet("db", PORT));
                db.createChange("one", yaml("patch: {serviceName: peers}"));
                db.awaitChange("one", "Complete");
            }
        }
        assertThat(db.endpoints("peers")).contains("db-0.peers", "db-1.peers");
        assertThat(db.all(kind.equals("SteadySet") ? Kind.STEADY_SET : Kind.CHANGE)
                        .get(0)
                        .condition("RestartPending")
                        .path("message")
                        .asText())
                .contains(
                        "<pod>.peers resolves already",
                        kind.equals("SteadySet") ? "<pod>.db resolves until then" : "<pod>.db does not resolve");
        db.kubectl("delete", "stschange", "--all");
        assertStarts(1);

        makeUnready("db-1");
        assertEndpoints("peers", "db-0", "db-0.peers");
        db.kubectl("patch", "service/peers", "-p", "{\"spec\": {\"publishNotReadyAddresses\": true}}");
        assertEndpoints("peers", "db-0", "db-0.peers", "db-1", "db-1.peers");

        db.pods().forEach(pod -> CLUSTER.api.write(new Write.Evicted(pod)));
        assertEndpoints("peers", "db-0.peers", "db-1.peers");
        Wait.eventually(() -> assertThat(db.ownSlices()).isEmpty());
    }

    @Test
    void aNewProcessFindsTheSlicesOfASetThatNoResourceStandsFor() {
        db.apply(service("peers", HEADLESS));
        ObjectNode own = yaml(OWN_OPERATOR + ": " + db.namespace());
        ObjectNode manifest = steadySet("db", PORT);
        manifest.withObject("/metadata").set("labels", own);
        runningPlain(manifest);
        try (OperatorProcess operator = ownOperator()) {
            db.createChange("one", yaml("patch: {serviceName: peers}"), own);
            db.awaitChange("one", "Complete");
            db.kubectl("delete", "stschange/one");
            operator.close();
            makeUnready("db-1");
            db.delete(Kind.POD, "db-0", "Background");
            Wait.eventually(() -> assertThat(db.ownSlices()).hasSize(1));
            operator.start();
            assertEndpoints("peers", "db-0.peers");
        }
    }

    @Test
    void saysWhatDoesNotResolveWithoutThePermission() {
        db.kubectl("create", "serviceaccount", "limited");
        Consumer<String> bind = role -> db.kubectl(
                "create",
                "rolebinding",
                role,
                "--clusterrole=" + role,
                "--serviceaccount=" + db.namespace() + ":limited");
        bind.accept("steadyset");
        try (OperatorProcess operator = new OperatorProcess(
                CLUSTER.kubeconfigOf(db.namespace(), "limited"), Map.of("STEADYSET_NAMESPACES", db.namespace()))) {
            operator.awaitHealthy();
            createOwn(db, steadySet("db")).awaitReady();
            db.edit(serviceName("peers")).awaitReady();
            assertThat(db.condition("RestartPending").message())
                    .contains("<pod>.peers does not resolve", "steadyset-endpointslices");
            assertEvent("Warning RestartPending");

            bind.accept("steadyset-endpointslices");
            Wait.eventually(() ->
                    assertThat(db.condition("RestartPending").message()).contains("<pod>.peers resolves already"));
            assertThat(db.endpoints("peers")).contains("db-0.peers", "db-1.peers");
        }
    }

    @Test
    void aServiceKeepsThePodsByANewValueThoughNoPodIsReplaced() {
        var own = with("/updateStrategy", "{type: OnDelete}");
        var pods = install(Writer.APPLY, labelled(own, with("/template/metadata/labels/tier", "old")));
        db.apply(service("client", "{selector: {tier: new}, ports: [{port: 80}]}"));
        send(
                Writer.APPLY,
                labelled(own, with("/template/metadata/labels/tier", "new"), serviceName("peers"), image("app:2")));
        db.awaitCarriedOut();
        Wait.eventually(() -> assertThat(db.pods())
                .allMatch(pod -> pod.label("tier").equals("new")
                        && pod.annotation(Keys.EARLY_LABELS).isEmpty()));
        assertEndpoints("client", "db-0", "db-1");
        assertThat(db.identities()).isEqualTo(pods);
    }
}
