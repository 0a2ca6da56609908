package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.SimulatedKubelet;
import io.steadyset.testing.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class VolumesCommandIT extends Scenario {
    private void create(String name, SimulatedKubelet kubelet, int replicas) {
        db.apply(asStatefulSet(steadySet(name, kubelet.hosts(), replicas(replicas))));
        db.sibling(name).awaitSetSettled();
    }

    /** The plugin goes on without a kubelet that takes a few seconds. */
    private String measured(ApiProxy proxy, String usage, String... arguments) {
        AtomicReference<String> output = new AtomicReference<>();
        Wait.eventually(() -> {
            output.set(db.plugin(proxy.kubeconfig, "", arguments).orThrow());
            assertThat(output.get()).contains(usage);
        });
        return output.get();
    }

    @Test
    void showsEachClaimTheFullestFirstWithCommandsThatMendTheFindings() {
        SimulatedKubelet kubelet = new SimulatedKubelet(CLUSTER, db.namespace());
        create("db", kubelet, 3);
        create("gone-away", kubelet, 1);
        Wait.until("the claims are bound", () -> db.claims().stream().allMatch(Claim::bound));
        db.restore(db.claim("data-db-0"), "data-db-20240101");
        db.restore(db.claim("data-db-0"), "data-db-0-abc-previous");
        db.kubectl("annotate", "pvc", "data-db-0-abc-previous", Keys.PREVIOUS_OF + "=data-db-0");
        db.kubectl("label", "pvc", "data-db-0-abc-previous", Keys.STATEFUL_SET + "=db");
        db.kubectl("scale", "statefulset/db", "--replicas=2");
        db.kubectl("delete", "statefulset/gone-away");
        db.modify(Kind.CLAIM, "data-db-0", with("/spec/resources/requests/storage", "2Gi"));
        Wait.until("the pods have gone", () -> db.all(Kind.POD).size() == 2);
        db.awaitCapacities("2Gi", "1Gi", "1Gi", "1Gi", "1Gi", "1Gi");
        kubelet.use(db, "data-db-0", 512);
        kubelet.use(db, "data-db-1", 973);

        String text;
        JsonNode json;
        try (ApiProxy proxy = ApiProxy.toKubelets(CLUSTER, List.of(kubelet))) {
            text = measured(proxy, "95%", "volumes");
            json = Json.parse(measured(proxy, "536870912", "volumes", "db", "-o", "json"));
            assertThat(measured(proxy, "95%", "status", "db"))
                    .contains("[##########]  95%", "kubectl steadyset volumes");
        }
        assertThat(text.lines().limit(8).map(line -> line.replaceAll(" +", " ")))
                .containsExactly(
                        "CLAIM STATEFULSET CLASS CAPACITY USED USE STATE DIFFERS",
                        "data-db-1 db online 1Gi 973.0 MiB [##########] 95% InUse",
                        "data-db-0 db online 2Gi 512.0 MiB [###.......] 25% InUse template has 1Gi",
                        "data-db-0-abc-previous db online 1Gi - - Previous",
                        "data-db-2 db online 1Gi - - ScaledAway",
                        "data-gone-away-0 gone-away online 1Gi - - Orphaned",
                        "",
                        "5 claims with 6.0 GiB; 1.5 GiB used on the 2 measured; 3.0 GiB in 3 leftovers.");

        assertThat(json.path("items")).hasSize(4);
        assertThat(Json.text(json.at("/items/1")))
                .isEqualTo(
                        Json.text(
                                yaml(
                                        "{namespace: " + db.namespace()
                                                + ", statefulSet: db, name: data-db-0, state: InUse, storageClass: online, capacityBytes: 2147483648, usedBytes: 536870912, differs: true, differences: [template has 1Gi]}")));

        db.kubectl("create", "serviceaccount", "viewer");
        db.kubectl(
                "create",
                "rolebinding",
                "viewer",
                "--clusterrole=view",
                "--serviceaccount=" + db.namespace() + ":viewer");
        Path viewer = CLUSTER.kubeconfigOf(db.namespace(), "viewer");
        Wait.eventually(() -> assertThat(db.plugin(viewer, "", "volumes").orThrow())
                .contains("data-db-1", "Orphaned", "you may not get nodes/proxy")
                .doesNotContain("95%"));

        List<List<String>> commands = text.lines()
                .filter(line -> line.startsWith("  kubectl "))
                .map(line -> List.of(
                        line.strip().replace(" -n " + db.namespace(), "").split(" ", -1)))
                .toList();
        assertThat(commands).hasSize(4);
        for (List<String> words : commands) {
            if (words.get(1).equals("steadyset"))
                runPlugin("", words.subList(2, words.size()).toArray(String[]::new))
                        .orThrow();
            else db.kubectl(words.subList(1, words.size()).toArray(String[]::new));
        }
        assertThat(runPlugin("", "volumes").orThrow())
                .contains("2 claims with 4.0 GiB", "no answer from the kubelet of " + kubelet.node)
                .doesNotContain("kubectl");
        assertClaims("data-db-0", "data-db-1", "data-db-20240101");
        assertThat(runPlugin("", "volumes", "other").output()).contains("there is no StatefulSet other");
    }

    @Test
    void tellsWhyAPodIsUnreadyAndThatItsLogSpeaksOfAFullDisk() {
        db.apply(asStatefulSet(steadySet(
                "db",
                replicas(1),
                image("crashing"),
                with("/template/metadata/annotations", "{log: 'write /data/x: No space left on device'}"))));
        Wait.eventually(() -> assertThat(runPlugin("", "status", "db").orThrow())
                .contains("app: CrashLoopBackOff", "no space is left")
                .doesNotContain("/data/x"));
        Wait.eventually(() -> assertThat(runPlugin("", "volumes").orThrow())
                .contains("perhaps full", "resize -n " + db.namespace() + " db --volume data 2Gi"));
    }

    @Test
    void proposesNoDeletionWhileTheSetIsAbsent() {
        running(replicas(1));
        db.orphanByHand();
        assertThat(runPlugin("", "volumes").orThrow()).contains("InUse").doesNotContain("delete");
        db.deletePod("db-0");
        assertThat(runPlugin("", "volumes").orThrow()).contains("InUse").doesNotContain("delete");
    }
}
