package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.Keys;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.testing.Helm;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import io.steadyset.tools.Bundle;
import java.io.File;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Installs, upgrades and uninstalls the chart beside running sets. */
@org.junit.jupiter.api.Order(2)
@EnabledIfEnvironmentVariable(named = "STEADYSET_E2E_HELM", matches = ".+")
class ChartIT extends Installed {
    @Test
    void servesANamespaceUnderAnotherNameAndLeavesItsPodsRunning() {
        requireNoInstallation();
        Workload home = newWorkload();
        Workload db = newWorkload();
        String[] programs = System.getenv("STEADYSET_E2E_HELM").split(File.pathSeparator, -1);
        Helm helm = new Helm(programs[programs.length - 1], home);
        String image = new Bundle(kustomization())
                .find("Deployment", "steadyset")
                .at("/spec/template/spec/containers/0/image")
                .asText();
        Consumer<String> upgrade = values -> helm.run(
                        "upgrade",
                        "--install",
                        "ops",
                        "src/main/helm/steadyset",
                        "--wait",
                        "--set",
                        "image.repository=%s,image.tag=%s,watchNamespaces={%s},env.STEADYSET_QUIET_PERIOD=1s,%s"
                                .formatted(
                                        image.substring(0, image.lastIndexOf(':')),
                                        image.substring(image.lastIndexOf(':') + 1),
                                        db.namespace(),
                                        values))
                .orThrow();
        try {
            db.apply(asStatefulSet(busybox()));
            upgrade.accept("webhook.port=10250");
            db.kubectl("label", "namespace", db.namespace(), Keys.ENABLED + "=true");
            db.awaitSetSettled();
            var pods = db.identities();
            db.awaitWebhook();
            upgrade.accept("webhook.port=10250,replicas=2");

            Wait.eventually(() -> db.apply(asStatefulSet(busybox(size("2Gi")))));
            db.awaitCarriedOut();
            assertThat(mebibytes(db, "db-0")).isGreaterThan(1800);

            assertThat(db.identities()).isEqualTo(pods);

            home.createChange("theirs", yaml("patch: {serviceName: peers}"));
            assertThat(home.tryKubectl(
                                    "---\n{apiVersion: steadyset.io/v1alpha1, kind: StatefulSetChange, metadata: {name: theirs, labels: {a: b}}}",
                                    "apply",
                                    "--server-side",
                                    "--validate=false",
                                    "-f",
                                    "-",
                                    "--as=system:serviceaccount:" + home.namespace() + ":ops-steadyset")
                            .output())
                    .contains("does not watch that namespace");
            home.kubectl("delete", "statefulsetchange/theirs");

            db.createMigration("move", "allowRestarts: true, to: {size: 1Gi}");
            Wait.until("a pod is down", () -> db.pods().stream().anyMatch(Pod::keepsName));
            helm.run("uninstall", "ops", "--wait").orThrow();
            db.awaitSetSettled();
            assertThat(db.replacedSince(pods)).containsExactly("db-1");
            assertThat(mebibytes(db, "db-1")).isLessThanOrEqualTo(1024);
            var afterwards = db.identities();
            assertThat(CLUSTER.api.get(Kind.CRD, "", CRD)).isPresent();
            db.plugin(CLUSTER.kubeconfig, "", "uninstall").orThrow();
            assertThat(db.set().optedIn()).isFalse();
            assertThat(db.identities()).isEqualTo(afterwards);
        } finally {
            helm.run("uninstall", "ops", "--ignore-not-found");
            db.plugin(CLUSTER.kubeconfig, "", "uninstall");
            List.of(home, db).forEach(workload -> removeNamespace(workload.namespace()));
            Wait.until(
                    "the CRDs have gone",
                    () -> CLUSTER.api.get(Kind.CRD, "", CRD).isEmpty());
        }
    }
}
