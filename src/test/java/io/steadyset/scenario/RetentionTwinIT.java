package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.steadySet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.testing.Backup;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A SteadySet and a plain StatefulSet go through the same random history. No claim that the plain one keeps may be deleted. */
class RetentionTwinIT extends Scenario {
    private static final int STEPS = Integer.getInteger("twins.steps", 12);
    private static final int MOST = 4;

    /** The step that made each claim, by its UID. */
    private final Map<String, String> known = new HashMap<>();

    private final Map<String, Claim> backups = new HashMap<>();
    private final List<String> log = new ArrayList<>();
    private Workload plain;

    static IntStream seeds() {
        int first = Integer.getInteger("twins.seed", 0);
        return IntStream.range(first, first + Integer.getInteger("twins.count", 3));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void deletesNoClaimThatAPlainSetKeeps(int seed) {
        Random random = new Random(seed * 7919L);
        plain = workload("plain");
        Supplier<String> policy = () -> random.nextInt(3) == 0 ? "Retain" : "Delete";
        ObjectNode manifest = steadySet("db", retention(policy.get(), policy.get()));
        boolean exists = false;
        for (int step = 0; step < STEPS; step++) {
            int choice = exists ? random.nextInt(11) : -1;
            if (choice < 6) {
                if (choice >= 0 && choice < 4)
                    replicas(random.nextInt(MOST + 1)).accept(manifest.withObject("/spec"));
                if (choice >= 3) retention(policy.get(), policy.get()).accept(manifest.withObject("/spec"));
                log.add(Json.copy(manifest.path("spec"))
                        .retain("replicas", SetSpec.RETENTION)
                        .toString());
                apply(manifest);
                exists = true;
            } else if (choice < 9) {
                String name = "data-db-" + (choice == 6 ? 20240101 + step : random.nextInt(MOST + 1));
                if (Stream.of(db, plain).anyMatch(side -> side.names(Kind.CLAIM).contains(name))) continue;
                log.add("restore " + name);
                for (Workload side : List.of(db, plain))
                    side.restore(
                            backups.getOrDefault(side.namespace() + name, backups.get(side.namespace() + "data-db-0")),
                            name);
                apply(manifest);
            } else if (choice == 10) {
                boolean withStatus = random.nextBoolean();
                log.add("restore all, " + (withStatus ? "with" : "without") + " status");
                db = restored(db, withStatus);
                plain = restored(plain, false);
                Wait.until(
                        "the set has its owner",
                        () -> db.set().ownedBy(db.resource().uid()));
                apply(manifest);
            } else {
                String cascade = random.nextBoolean() ? "Background" : "Foreground";
                log.add("delete " + cascade);
                db.deleteAndWait(cascade);
                plain.delete(Kind.STATEFUL_SET, "db", "Background");
                exists = false;
            }
            compare();
        }
    }

    private Workload restored(Workload side, boolean withStatus) {
        Workload copy = workload("restored");
        Backup.of(side).restoreTo(copy, withStatus);
        for (Claim claim : side.claims()) known.put(copy.claim(claim.name()).uid(), known.get(claim.uid()));
        backups.put(copy.namespace() + "data-db-0", backups.get(side.namespace() + "data-db-0"));
        return copy;
    }

    private void apply(ObjectNode manifest) {
        db.apply(manifest);
        plain.apply(asStatefulSet(manifest));
        db.awaitReady();
        plain.awaitSetSettled();
    }

    private void compare() {
        Wait.until("the garbage collector is done", () -> {
            Set<String> alive = Stream.of(Kind.POD, Kind.STATEFUL_SET)
                    .flatMap(kind -> plain.all(kind).stream())
                    .map(Stored::uid)
                    .collect(Collectors.toSet());
            return Stream.of(db, plain)
                            .flatMap(side -> Stream.concat(side.claims().stream(), side.pods().stream()))
                            .noneMatch(Stored::terminating)
                    && Stream.concat(plain.claims().stream(), plain.pods().stream())
                            .flatMap(object -> object.owners().stream())
                            .allMatch(owner -> alive.contains(owner.path("uid").asText()));
        });
        Map<String, String> kept = claimsOf(plain);
        Map<String, String> ours = claimsOf(db);
        // A claim that only we have kept is older than the plain set's of that name.
        kept.forEach((name, made) -> assertThat(ours.get(name))
                .as("%s after %s", name, log)
                .isNotNull()
                .isLessThanOrEqualTo(made));
    }

    private Map<String, String> claimsOf(Workload side) {
        side.claims().forEach(claim -> backups.put(side.namespace() + claim.name(), claim));
        return side.claims().stream()
                .collect(Collectors.toMap(
                        Claim::name,
                        claim -> known.computeIfAbsent(claim.uid(), any -> "step %04d".formatted(log.size()))));
    }
}
