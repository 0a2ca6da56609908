package io.steadyset.cli.inventory;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Reading;
import io.steadyset.testing.Manifests;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
    /** Each claim is its size and class, then the percentage in use, or -1 for unknown. The template has 20Gi of the class fast. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "20Gi fast 50, 20Gi fast 79 | ''",
                "20Gi fast 50, 20Gi fast 80 | resize -n ns db --volume data 30Gi",
                "20Gi fast 5, 20Gi fast -1 | ''",
                "20Gi fast 5, 20Gi fast 10 | migrate -n ns db --volume data --size 4Gi",
                "10Gi fast 50, 20Gi fast 50 | resize -n ns db --volume data 20Gi",
                "40Gi fast 20, 20Gi fast 40 | migrate -n ns db --volume data",
                "40Gi fast 60, 20Gi fast 40 | resize -n ns db --volume data 40Gi",
                "40Gi fast -1, 20Gi fast 40 | resize -n ns db --volume data 40Gi",
                "20Gi fixed 50, 20Gi fast 50 | migrate -n ns db --volume data",
                "40Gi fixed 50, 20Gi fast 50 | migrate -n ns db --volume data --size 40Gi",
                "20Gi fixed 90, 60Gi fast 50 | migrate -n ns db --volume data --size 60Gi"
            })
    void proposesOneCommandThatLosesNoRoomThatIsNeeded(String claims, String command) {
        ClaimTemplate template = new ClaimTemplate(yaml(
                "{metadata: {name: data}, spec: {storageClassName: fast, resources: {requests: {storage: 20Gi}}}}"));
        List<Holding> holdings = new ArrayList<>();
        Map<Claim, Reading> usage = new HashMap<>();
        for (String text : claims.split(", ", -1)) {
            String[] words = text.split(" ", -1);
            Claim claim = new Claim(yaml(
                    "{metadata: {name: data-db-%d, namespace: ns}, spec: {storageClassName: %s, resources: {requests: {storage: %3$s}}}, status: {phase: Bound, capacity: {storage: %3$s}}}"
                            .formatted(holdings.size(), words[1], words[0])));
            long bytes = claim.capacity().bytes();
            Reading.of(
                            Json.object()
                                    .put("capacityBytes", bytes)
                                    .put("usedBytes", bytes * Long.parseLong(words[2]) / 100),
                            Instant.EPOCH,
                            Duration.ZERO,
                            false)
                    .ifPresent(reading -> usage.put(claim, reading));
            holdings.add(new Holding(claim, "db", Holding.State.InUse, template, null, false));
        }
        assertThat(new Findings(
                                new Inventory(),
                                claim -> Optional.ofNullable(usage.get(claim)),
                                pod -> false,
                                "fast"::equals)
                        .among(holdings))
                .extracting(Findings.Finding::command)
                .isEqualTo(command.isEmpty() ? List.of() : List.of("kubectl steadyset " + command));
    }

    @Test
    void namesAnOwnerAndProposesNothingWhileAMigrationRuns() {
        Inventory inventory = new Inventory();
        ObjectNode set = Manifests.asStatefulSet(Manifests.steadySet("db", Manifests.size("2Gi")));
        set.set(
                "metadata",
                yaml(
                        "{name: db, namespace: ns, ownerReferences: [{apiVersion: example.com/v1, kind: Cluster, name: main, controller: true}]}"));
        inventory.addSet(set);
        for (String metadata : List.of(
                "name: data-db-0, uid: a",
                "name: old, uid: b, labels: {steadyset.io/statefulset: db}, annotations: {steadyset.io/previous-of: data-db-0}"))
            inventory.addClaim(
                    yaml(
                            "{metadata: {namespace: ns, " + metadata
                                    + "}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}, status: {phase: Bound, capacity: {storage: 1Gi}}}"));
        Findings findings = new Findings(inventory, claim -> Optional.empty(), pod -> false, name -> true);
        assertThat(findings.among(inventory.holdings()))
                .extracting(Findings.Finding::command)
                .containsExactly(
                        "kubectl steadyset resize -n ns db --volume data 2Gi --owner-paused",
                        "kubectl delete pvc -n ns old");
        inventory.addMigration(yaml("{metadata: {namespace: ns}, spec: {statefulSetName: db}}"));
        assertThat(findings.among(inventory.holdings())).isEmpty();
    }
}
