package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.documents;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.operator.Permissions;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Tools;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import io.steadyset.tools.Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstallIT extends Scenario {
    private static final String BASE = "src/main/kubernetes";

    @Test
    void theBundleIsWhatTheBaseGives() throws IOException {
        Map<String, String> committed = new HashMap<>();
        try (var files = Files.newDirectoryStream(Bundle.MANIFESTS)) {
            for (Path file : files) committed.put(file.getFileName().toString(), Files.readString(file));
        }
        assertThat(committed).as("run scripts/bundle").isEqualTo(new Bundle(BASE).files());
        Bundle.chartFiles()
                .forEach((file, text) ->
                        assertThat(file).as("run scripts/bundle").hasContent(text));
        JsonNode csv = yaml(committed.get(Bundle.CSV));
        assertThat(csv.at("/spec/maintainers"))
                .as("OperatorHub wants an address of each")
                .allMatch(maintainer -> maintainer.has("email"));
        String version = csv.at("/spec/version").asText();
        assertThat(Files.readString(Path.of("pom.xml")))
                .contains("<artifactId>steadyset</artifactId>\n  <version>" + version + "</version>");
        assertThat(csv.at("/metadata/name").asText()).isEqualTo("steadyset.v" + version);
        for (String file : List.of("steadyset/Chart.yaml", "post-renderer/plugin.yaml"))
            assertThat(Path.of("src/main/helm", file)).content().contains("\nversion: " + version + "\n");
        assertThat(Path.of("src/main/helm/steadyset/Chart.yaml")).content().contains("\nappVersion: " + version + "\n");
        Json.parse(csv.at("/metadata/annotations/alm-examples").asText()).forEach(db::apply);
        db.sibling("steadyset-sample").awaitReady();
    }

    @Test
    @org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable(named = "STEADYSET_TEST_OLM_CRD", matches = ".+")
    void theBundleFitsTheSchemaOfOlm() {
        db.kubectl("apply", "--server-side", "-f", System.getenv("STEADYSET_TEST_OLM_CRD"));
        Wait.eventually(() -> db.kubectl(
                "create",
                "--validate=strict",
                "--dry-run=server",
                "-f",
                Bundle.MANIFESTS.resolve(Bundle.CSV).toString()));
    }

    @Test
    void theSamplesChangeNoSetThatIsChosenInTheirForms() throws IOException {
        var pods = runningPlain(steadySet("db"));
        JsonNode spec = db.set().spec();
        db.modify(Kind.CLAIM, "data-db-0", with("/spec/resources/requests/storage", "2Gi"));
        db.awaitCapacities("2Gi", "1Gi");
        documents(Files.readString(Path.of("src/main/olm/samples.yaml")).replace("choose-a-statefulset", "db")).stream()
                .skip(1)
                .forEach(db::apply);
        db.awaitChange("steadyset-sample", "Complete");
        db.awaitMigrationAt("steadyset-sample", "AwaitingApproval", "data-db-0");
        assertThat(db.set().spec()).isEqualTo(spec);
        assertThat(db.requests()).containsExactly("2Gi", "1Gi");
        assertKept(db, pods);
    }

    @Test
    void theRolesGrantWhatTheOperatorAsksForAndNoMore() {
        Bundle base = new Bundle(BASE);
        assertThat(granted(base.find("ClusterRole", "steadyset")))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(Permissions.WORKLOADS.stream(), Stream.of(Permissions.FINALIZERS))
                                .toList());
        assertThat(granted(base.find("ClusterRole", "steadyset-endpointslices")))
                .extracting(Permissions.Rule::resource)
                .containsOnly("endpointslices");
        assertThat(granted(base.find("Role", "steadyset-lease")))
                .containsExactlyInAnyOrderElementsOf(Permissions.LEASE);
    }

    private static List<Permissions.Rule> granted(JsonNode role) {
        return role.path("rules")
                .valueStream()
                .flatMap(rule -> Json.texts(rule.path("resources")).stream()
                        .flatMap(resource -> Json.texts(rule.path("verbs")).stream()
                                .map(verb -> new Permissions.Rule(
                                        rule.at("/apiGroups/0").asText(), resource, verb))))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "view, list, '', yes",
        "view, create, '', no",
        "edit, create, '', yes",
        "edit, patch, scale, yes",
        "admin, delete, '', yes",
        "admin, patch, status, no"
    })
    void theUsualRolesCoverSteadySets(String role, String verb, String subresource, String answer) {
        db.kubectl("create", "rolebinding", "someone", "--clusterrole=" + role, "--user=someone");
        Wait.eventually(() -> assertThat(db.tryKubectl("", "auth", "can-i", "get", "steadysets", "--as=someone")
                        .exit())
                .isZero());
        assertThat(db.tryKubectl(
                                "",
                                "auth",
                                "can-i",
                                verb,
                                verb.equals("create") ? "statefulsetchanges" : "steadysets",
                                "--subresource=" + subresource,
                                "--as=someone")
                        .output())
                .startsWith(answer);
    }

    @Test
    void thePodIsRestrictedAndLeavesItsUserToOpenShift() {
        ObjectNode pod =
                (ObjectNode) new Bundle(BASE).find("Deployment", "steadyset").at("/spec/template");
        assertThat(pod.toString()).doesNotContain("runAsUser", "runAsGroup", "fsGroup");
        pod.withObject("/metadata").put("name", "operator").put("namespace", "steadyset-system");
        CLUSTER.api.dryRun().create(Kind.POD, pod);
        pod.withObject("/spec").remove("securityContext");
        assertThatThrownBy(() -> CLUSTER.api.dryRun().create(Kind.POD, pod)).hasMessageContaining("restricted");
    }

    @Test
    void namesAMissingPermissionAndThenWorksInItsNamespacesWithNoClusterRole() {
        Workload second = workload("second");
        Workload unwatched = workload("unwatched");
        db.kubectl("create", "serviceaccount", "limited");
        Consumer<Workload> grant = where -> where.kubectl(
                "create",
                "rolebinding",
                "limited",
                "--clusterrole=steadyset",
                "--serviceaccount=" + db.namespace() + ":limited");
        grant.accept(db);
        try (OperatorProcess operator = new OperatorProcess(
                CLUSTER.kubeconfigOf(db.namespace(), "limited"),
                Map.of("STEADYSET_NAMESPACES", db.namespace() + "," + second.namespace()))) {
            operator.awaitHealthy();
            assertThat(operator.output().lines().filter(line -> line.contains("Missing permission")))
                    .singleElement()
                    .asString()
                    .contains("ERROR", "get steadysets.steadyset.io", "in namespace " + second.namespace());
            grant.accept(second);

            for (Workload workload : List.of(db, second, unwatched)) {
                ObjectNode manifest =
                        steadySet("db", replicas(1), storageClass(workload.equals(db) ? "online" : "fixed"));
                manifest.withObject("/metadata/labels").put(OWN_OPERATOR, "limited");
                workload.create(manifest);
            }
            db.awaitReady();
            second.awaitReady();
            db.edit(size("2Gi")).awaitReady();
            assertThat(db.capacities()).containsOnly("2Gi");
            assertThat(second.edit(size("2Gi")).awaitStalled(Reason.ExpansionNotSupported))
                    .contains("StorageClass fixed");
            assertThat(unwatched.status().observedGeneration).isEqualTo(-1);
            db.deleteAndWait("Background");
            assertThat(db.names(Kind.STATEFUL_SET)).isEmpty();
        }
    }

    /** OLM's key is in the form of SEC 1, and cert-manager's by default in that of PKCS #1. */
    @ParameterizedTest
    @ValueSource(strings = {"ecparam -name prime256v1 -genkey -noout", "genrsa -traditional"})
    void servesAProvidedCertificate(String generate) {
        String openssl = Tools.require("openssl");
        Path folder = Programs.scratch("certificate");
        Programs.run(
                        "",
                        "sh",
                        "-c",
                        "cd \"$1\" && \"$0\" " + generate
                                + " >tls.key && \"$0\" req -x509 -key tls.key -subj /CN=a -addext subjectAltName=IP:127.0.0.1 -out tls.crt",
                        openssl,
                        folder.toString())
                .orThrow();
        assertThat(folder.resolve("tls.key")).content().containsPattern("BEGIN (EC|RSA) PRIVATE KEY");
        int port = Programs.freePort();
        try (OperatorProcess operator = operatorServing(folder, port)) {
            operator.awaitHealthy();
            Programs.run(
                            "",
                            openssl,
                            "s_client",
                            "-connect",
                            "127.0.0.1:" + port,
                            "-CAfile",
                            folder.resolve("tls.crt").toString(),
                            "-verify_return_error")
                    .orThrow();
        }
    }

    @Test
    void namesAnApiServerThatCannotBeReached() throws IOException {
        String server = "https://127.0.0.1:" + Programs.freePort();
        Path kubeconfig = Files.writeString(
                Programs.scratch("unreachable").resolve("kubeconfig"),
                Files.readString(CLUSTER.kubeconfig).replaceFirst("https://127.0.0.1:\\d+", server));
        try (OperatorProcess operator = new OperatorProcess(kubeconfig, Map.of())) {
            assertUnhealthy(operator, "Cannot reach the API server at " + server);
            Wait.throughout(Duration.ofSeconds(6), () -> assertUnhealthy(operator, server));
        }
    }

    @Test
    void worksWithoutItsWebhookConfigurationAndSaysSo() {
        try (ApiProxy proxy = new ApiProxy(CLUSTER)) {
            proxy.controlClusterWide(request -> request.path().contains("webhookconfigurations")
                    ? new ApiProxy.Fate(false, 404)
                    : ApiProxy.Fate.PASS);
            try (OperatorProcess operator = new OperatorProcess(
                    proxy.kubeconfig,
                    Map.of(
                            "STEADYSET_SELECTOR",
                            OWN_OPERATOR + "=" + db.namespace(),
                            "STEADYSET_WEBHOOK_PORT",
                            "" + Programs.freePort()))) {
                createOwn(db, steadySet("db")).awaitReady();
                assertUnhealthy(operator, "The webhook has no certificate");
            }
        }
    }

    @Test
    void aWatchedNamespaceCanBeDeletedAndTheOthersAreServed() {
        Workload doomed = workload("doomed");
        db.kubectl("create", "serviceaccount", "limited");
        String account = "--serviceaccount=" + db.namespace() + ":limited";
        Stream.of(db, doomed)
                .forEach(
                        where -> where.kubectl("create", "rolebinding", "limited", "--clusterrole=steadyset", account));
        Stream.of("cleanup", "namespaces")
                .forEach(role -> db.kubectl(
                        "create",
                        "clusterrolebinding",
                        db.namespace() + role,
                        "--clusterrole=steadyset-" + role,
                        account));
        try (OperatorProcess operator = ownOperator(
                CLUSTER.kubeconfigOf(db.namespace(), "limited"),
                Map.of("STEADYSET_NAMESPACES", doomed.namespace() + "," + db.namespace()))) {
            createOwn(doomed, steadySet("db", replicas(1))).awaitReady();
            // The namespace controller may take the RoleBinding first.
            doomed.kubectl("delete", "rolebinding", "limited");
            doomed.kubectl("delete", "namespace", doomed.namespace(), Wait.TIMEOUT);
            operator.awaitHealthy();
            createOwn(db, steadySet("db", replicas(1))).awaitReady();
            operator.close();
            operator.start();
            operator.awaitHealthy();
            db.edit(size("2Gi")).awaitReady();
            assertThat(db.capacities()).containsOnly("2Gi");
        }
    }

    @Test
    void aCertificateWithNoSubjectStopsOnlyTheWebhook() {
        Path folder = Programs.scratch("certificate");
        Programs.run(
                        "",
                        "sh",
                        "-c",
                        "cd \"$1\" && \"$0\" req -x509 -newkey rsa:2048 -nodes -keyout tls.key -subj / -addext subjectAltName=critical,DNS:a -out tls.crt",
                        Tools.require("openssl"),
                        folder.toString())
                .orThrow();
        try (OperatorProcess operator = operatorServing(folder, Programs.freePort())) {
            createOwn(db, steadySet("db", replicas(1))).awaitReady();
            assertUnhealthy(operator, "The webhook cannot serve its certificate", "commonName");
        }
    }

    @Test
    @org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable(named = "STEADYSET_TEST_OLM_CRD", matches = ".+")
    void uninstallNamesTheClusterServiceVersionThatHasToGoFirst() {
        try (ControlPlane own = new ControlPlane()) {
            Workload home = Workload.inNewNamespace(own.cluster, "operators", "db");
            home.kubectl("apply", "--server-side", "-f", System.getenv("STEADYSET_TEST_OLM_CRD"));
            Wait.eventually(() -> home.kubectl(
                    "create", "-f", Bundle.MANIFESTS.resolve(Bundle.CSV).toString()));
            assertThat(home.plugin(own.cluster.kubeconfig, "", "uninstall").output())
                    .contains("kubectl delete csv -n operators steadyset.v");
            assertThat(own.cluster.api.list(Kind.WEBHOOK, "", "")).isNotEmpty();
        }
    }

    private OperatorProcess operatorServing(Path certificates, int port) {
        return new OperatorProcess(
                CLUSTER.operatorKubeconfig(),
                Map.of(
                        "STEADYSET_SELECTOR",
                        OWN_OPERATOR + "=" + db.namespace(),
                        "STEADYSET_WEBHOOK_PORT",
                        "" + port,
                        "STEADYSET_WEBHOOK_CERTIFICATES",
                        certificates.toString()));
    }

    @Test
    void aStandbyWritesNothingAndAsTheLeaderClearsWhatAMigrationLeftWithItsDefinition() {
        try (ControlPlane own = new ControlPlane()) {
            own.cluster.apply("""
                    apiVersion: coordination.k8s.io/v1
                    kind: Lease
                    metadata: {name: steadyset, namespace: steadyset-system}
                    spec: {holderIdentity: other, leaseDurationSeconds: 15, leaseTransitions: 0,
                      acquireTime: "2100-01-01T00:00:00.000000Z", renewTime: "2100-01-01T00:00:00.000000Z"}
                    """);
            db = Workload.inNewNamespace(own.cluster, "standby", "db");
            var pods = runningPlain(steadySet("db"));
            db.kubectl("label", "namespace", db.namespace(), Keys.ENABLED + "=true");
            db.modify(Kind.POD, "db-0", with("/metadata/finalizers", "[" + Keys.MIGRATION + "]"));
            try (OperatorProcess operator =
                    new OperatorProcess(own.cluster.operatorKubeconfig(), Map.of("STEADYSET_LEASE", "steadyset"))) {
                operator.awaitHealthy();
                Wait.throughout(
                        Duration.ofSeconds(5),
                        () -> assertThat(own.audit.writes(db)).isEmpty());

                db.kubectl("delete", "crd", Kind.MIGRATION.plural() + "." + Keys.GROUP, Wait.TIMEOUT);
                own.cluster
                        .kubectl("", "delete", "lease", "steadyset", "-n", "steadyset-system")
                        .orThrow();
                Wait.until("the set has opted in", () -> db.set().optedIn());
                Wait.until(
                        "the pod is let go", () -> db.pods().get(0).finalizers().isEmpty());
                assertThat(own.audit.writes(db)).isNotEmpty();
                assertKept(db, pods);
            }
        }
    }
}
