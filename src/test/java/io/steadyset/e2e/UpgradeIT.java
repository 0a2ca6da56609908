package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.documents;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.testing.Helm;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Published charts, each rendered before and after an upgrade for which its users are told to delete the StatefulSet. */
@EnabledIfEnvironmentVariable(named = "STEADYSET_E2E_UPGRADES", matches = ".+")
@org.junit.jupiter.api.Order(6)
class UpgradeIT extends KustomizeInstall {
    private static final Duration LONGEST_GAP = Duration.ofSeconds(3);

    /** Several installs at once would starve a small node, and the gaps would measure that. */
    private static final java.util.concurrent.locks.Lock UPGRADING = new java.util.concurrent.locks.ReentrantLock(true);

    static Stream<Arguments> pairs() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(System.getenv("STEADYSET_E2E_UPGRADES")))) {
            return files.filter(file -> file.toString().endsWith(".before.yaml")).sorted().toList().stream()
                    .flatMap(before -> LabelledSetIT.helms().stream().map(helm -> Arguments.of(before, helm)));
        }
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void endsAsAFreshInstallWithNoOutage(Path file, String program) throws IOException {
        List<ObjectNode> before = documents(Files.readString(file));
        List<ObjectNode> after =
                documents(Files.readString(Path.of(file.toString().replace(".before.", ".after."))));
        Map<Workload, ObjectNode> sets =
                ofKind(after, "StatefulSet").collect(Collectors.toMap(set -> db.sibling(set.name()), Stored::json));
        Helm helm = new Helm(program, db);
        String atomic = helm.atomic();
        ServiceGaps gaps;
        UPGRADING.lock();
        try {
            helm.upgrade(before, "--wait").orThrow();
            sets.keySet().forEach(Workload::awaitSetSettled);
            gaps = new ServiceGaps(
                    db, sets.values().stream().map(set -> new LiveSet(set)).toList());
            helm.upgrade(after, "--wait", atomic).orThrow();
            Wait.throughout(LONGEST_GAP, () -> {});
        } finally {
            UPGRADING.unlock();
        }
        try (gaps) {
            sets.forEach(this::awaitUpgraded);
        }
        System.out.println("Upgrade: " + file.getFileName() + " " + atomic + ", longest gap " + gaps.longest());
        assertThat(gaps.longest().getValue()).as(gaps.longest().getKey()).isLessThanOrEqualTo(LONGEST_GAP);
        assertThat(gaps.instances())
                .isNotEmpty()
                .allSatisfy((pod, seen) -> assertThat(seen).as(pod).hasSizeLessThanOrEqualTo(2));

        Supplier<Object> state = () -> List.of(
                db.names(Kind.CHANGE),
                sets.keySet().stream()
                        .map(set -> List.of(
                                set.set().uid(),
                                set.set().generation(),
                                set.set().annotation(Keys.WANTED),
                                set.identities()))
                        .toList());
        Object upgraded = state.get();
        assertThat(helm.upgrade(after, "--wait", atomic).orThrow()).doesNotContain("SteadySet");
        assertThat(state.get()).isEqualTo(upgraded);
    }

    private void awaitUpgraded(Workload set, ObjectNode manifest) {
        if (new SetSpec(manifest.path("spec")).onDelete()) {
            Wait.until(
                    "it has ended, or waits for approval",
                    () -> set.all(Kind.CHANGE).stream()
                            .anyMatch(change -> Set.of("Ready", "AwaitingApproval")
                                    .contains(change.status().path("phase").asText())));
            Stored change = set.all(Kind.CHANGE).get(0);
            if (change.condition("Complete").isMissingNode()) {
                assertThat(set.pods())
                        .allMatch(pod -> pod.created().isBefore(change.created().plusSeconds(1)));
                set.kubectl(
                        "annotate",
                        "stschange/" + change.name(),
                        Keys.APPROVE + "=" + change.status().at("/plan/id").asText());
            }
        }
        set.awaitCarriedOut();
        assertThat(set.set().spec()).isEqualTo(set.freshSpec(manifest));
        if (!set.set().setSpec().onDelete()) set.awaitSetSettled();
    }

    private static Stream<Stored> ofKind(List<ObjectNode> objects, String kind) {
        return objects.stream()
                .filter(object -> object.path("kind").asText().equals(kind))
                .map(Stored.Any::new);
    }

    @Test
    void newDnsNamesResolveWithoutARestart() {
        Function<String, List<ObjectNode>> chart = name -> {
            ObjectNode set = asStatefulSet(busybox(serviceName(name)));
            set.withObject("/metadata/labels").put(Keys.ENABLED, "true");
            return List.of(
                    set,
                    yaml("{apiVersion: v1, kind: Service, metadata: {name: " + name
                            + "}, spec: {clusterIP: None, selector: {app: db}}}"));
        };
        Helm helm = new Helm(LabelledSetIT.helms().get(0), db);
        helm.upgrade(chart.apply("old"), "--wait").orThrow();
        db.awaitSetSettled();
        var pods = db.identities();
        helm.upgrade(chart.apply("new")).orThrow();
        Wait.eventually(
                () -> assertThat(exec(db, "db-0", "nslookup -type=a db-1.new." + db.namespace() + ".svc.cluster.local"))
                        .contains(db.pods().get(1).status().path("podIP").asText()));
        db.awaitCarriedOut();
        assertThat(db.identities()).isEqualTo(pods);
    }
}
