package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A real kubelet measures, and real file systems fill and grow. */
@org.junit.jupiter.api.Order(3)
class FillingVolumesIT extends KustomizeInstall {
    private static final String SOURCE = "the source of usage";
    private static final List<String> READ_NODES = List.of("steadyset-usage", "steadyset-migration");

    private Map<String, Workload.Identity> start(String size, String script) {
        db.apply(asStatefulSet(busybox(
                replicas(1),
                size(size),
                with(
                        "/template/spec/securityContext",
                        "{runAsNonRoot: true, runAsUser: 1000650000, fsGroup: 1000650000, seccompProfile: {type: RuntimeDefault}}"),
                with(
                        "/template/spec/containers/0/securityContext",
                        "{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}"),
                with("/template/spec/containers/0/command", Json.text(List.of("sh", "-c", script))))));
        Wait.until("its pod has started", () -> db.pods().get(0).running());
        return db.identities();
    }

    @Test
    @ResourceLock(value = SOURCE, mode = ResourceAccessMode.READ)
    void aWriterOfTwelveMebibytesASecondNeverSeesItsVolumeFull() {
        int seconds = Integer.getInteger("fill.seconds", 300);
        db.autoscale("maxSize: 50Gi");
        var pods = start(
                "1Gi",
                "start=$(date +%s); for i in $(seq " + seconds
                        + "); do dd if=/dev/zero of=/data/$i bs=1M count=12 conv=fsync 2>/dev/null || exit 1;"
                        + " df -P /data | awk 'NR == 2 {print $5 + 0}'; while [ $(date +%s) -lt $((start + i)) ]; do sleep 0.1; done; done; echo done; sleep 86400");
        for (int part = 1; part <= seconds; part += 60) {
            int lines = Math.min(seconds + 1, part + 60);
            Wait.until(
                    "it has written for " + lines + " s, or has failed",
                    () -> db.pods().get(0).restartCount() > 0
                            || db.kubectl("logs", "db-0").lines().count() >= lines);
        }
        assertThat(db.identities()).isEqualTo(pods);
        int fullest = db.kubectl("logs", "db-0")
                .lines()
                .filter(line -> !line.equals("done"))
                .mapToInt(Integer::parseInt)
                .max()
                .orElseThrow();
        System.out.println("The writer saw its volume at most " + fullest + "% full");
        assertThat(fullest).isLessThan(100);
        Wait.eventually(
                () -> assertThat(db.plugin(CLUSTER.kubeconfig, "", "volumes").orThrow())
                        .containsPattern("data-db-0 .* \\d+Gi .*\\[#+\\.+\\] .* InUse +autoscaled"));
        assertThat(Long.parseLong(exec(db, "db-0", "du -sm /data | cut -f1")))
                .isGreaterThanOrEqualTo(12L * seconds)
                .isGreaterThan(1024);
        assertThat(db.events(Kind.AUTOSCALER))
                .noneMatch(event -> event.startsWith("Warning"))
                .filteredOn(event -> event.startsWith("Normal Growing"))
                .first()
                .asString()
                .contains("from 1Gi to", "at the present rate");
    }

    @Test
    @ResourceLock(value = SOURCE, mode = ResourceAccessMode.READ)
    void aPodThatAlreadyCrashesOnAFullDiskGetsRoom() {
        db.kubectl("label", "namespace", db.namespace(), "pod-security.kubernetes.io/enforce=restricted");
        String uid = start(
                        "512Mi",
                        "dd if=/dev/zero of=/data/fill bs=1M count=600 seek=$(($(stat -c %s /data/fill || echo 0) / 1048576)) conv=notrunc && sleep 86400")
                .get("db-0")
                .uid();
        Wait.until(
                "it keeps crashing",
                () -> db.pods().get(0).crashing() && db.pods().get(0).restartCount() >= 2);
        Wait.eventually(() -> assertThat(
                        db.plugin(CLUSTER.kubeconfig, "", "status", "db").orThrow())
                .contains("exit code 1", "kubectl steadyset volumes"));
        db.autoscale("maxSize: 10Gi").awaitCapacities("2Gi");
        Wait.eventually(() -> assertThat(mebibytes(db, "db-0")).isGreaterThan(1800));
        assertThat(db.identities().get("db-0").uid()).isEqualTo(uid);
        assertThat(db.events(Kind.AUTOSCALER)).anyMatch(event -> event.startsWith("Normal Measuring"));

        db.kubectl("delete", "statefulset/db");
        Wait.eventually(() -> assertThat(db.names(Kind.POD)).isEmpty());
    }

    /** Prometheus runs beside the test, which therefore has to run on the node. */
    @Test
    @ResourceLock(SOURCE)
    @EnabledIfEnvironmentVariable(named = "STEADYSET_E2E_PROMETHEUS", matches = ".+")
    void growsByWhatPrometheusHasScrapedWithNoRightToAskAKubelet() throws IOException {
        db.kubectl("create", "serviceaccount", "scraper");
        db.kubectl("create", "clusterrole", db.namespace(), "--verb=get", "--resource=nodes/metrics");
        db.kubectl(
                "create",
                "clusterrolebinding",
                db.namespace(),
                "--clusterrole=" + db.namespace(),
                "--serviceaccount=" + db.namespace() + ":scraper");
        JsonNode config = Json.parse(Files.readString(CLUSTER.kubeconfigOf(db.namespace(), "scraper")));
        var pods = start("512Mi", "dd if=/dev/zero of=/data/fill bs=1M count=380; sleep 86400");
        List<String> nodes = CLUSTER.api.list(Kind.NODE, "", "").stream()
                .map(node -> node.at("/status/addresses/0/address").asText())
                .toList();
        Path folder = Programs.scratch("prometheus");
        Files.write(
                folder.resolve("ca.crt"),
                config.at("/clusters/0/cluster/certificate-authority-data").binaryValue());
        Files.writeString(
                folder.resolve("prometheus.yml"),
                "scrape_configs: [{job_name: kubelet, scheme: https, scrape_interval: 2s, tls_config: {ca_file: ca.crt}, authorization: {credentials: '%s'}, static_configs: [{targets: %s}]}]"
                        .formatted(
                                config.at("/users/0/user/token").asText(),
                                Json.text(nodes.stream()
                                        .map(node -> node + ":10250")
                                        .toList())));
        String address = nodes.get(0) + ":" + Programs.freePort();
        Process prometheus = Programs.start(
                folder.resolve("prometheus.log"),
                Map.of(),
                List.of(
                        System.getenv("STEADYSET_E2E_PROMETHEUS"),
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=data",
                        "--web.listen-address=" + address));
        try {
            READ_NODES.forEach(role -> db.kubectl("delete", "clusterrolebinding", role));
            // A kubelet remembers for five minutes whom it has let in, so
            // only a process that has yet to read the Node is kept out.
            OPERATOR.kubectl("delete", "pods", "--all");
            db.autoscale("maxSize: 10Gi")
                    .awaitAutoscaler("UsageUnknown", "steadyset-usage", "STEADYSET_PROMETHEUS_URL");
            OPERATOR.kubectl("set", "env", "deployment/steadyset", "STEADYSET_PROMETHEUS_URL=http://" + address);
            db.awaitCapacities("2Gi");
            assertThat(mebibytes(db, "db-0")).isGreaterThan(1800);
            assertThat(db.identities()).isEqualTo(pods);
        } finally {
            prometheus.destroyForcibly();
            db.kubectl("delete", "clusterrole,clusterrolebinding", db.namespace());
            READ_NODES.forEach(role -> db.kubectl(
                    "create",
                    "clusterrolebinding",
                    role,
                    "--clusterrole=" + role,
                    "--serviceaccount=steadyset-system:steadyset"));
            OPERATOR.kubectl("set", "env", "deployment/steadyset", "STEADYSET_PROMETHEUS_URL-");
            OPERATOR.kubectl("rollout", "status", "deployment/steadyset", Wait.TIMEOUT);
        }
    }
}
