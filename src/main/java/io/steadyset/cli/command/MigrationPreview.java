package io.steadyset.cli.command;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Change;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.RestartOptions;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.kubeconfig.ProxiedUsage;
import io.steadyset.cli.manifest.Forecast;
import io.steadyset.cli.manifest.RestartNotes;
import io.steadyset.cli.output.Failure;
import io.steadyset.cli.output.Screen;
import io.steadyset.migration.ClusterStorage;
import io.steadyset.migration.MigrationPlan;
import io.steadyset.migration.Quotas;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Snapshot;
import io.steadyset.model.VolumeMigration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows what a migration would move, whether it fits, and which pods stop. It makes reads only. */
public record MigrationPreview(Connection connection, Screen screen) {

    /** A claim that only has to grow, and can, needs no restart. The request is narrowed to the other ordinals. */
    private MigrationPlan withoutGrowth(VolumeMigration request, Snapshot snapshot) {
        MigrationPlan plan = Forecast.planOf(connection, request, snapshot);
        if (request.source() != MigrationSpec.Source.Copy || !plan.problems().isEmpty()) return plan;
        ClusterStorage storage = new ClusterStorage(connection.cluster(), request.set());
        List<Integer> moving = plan.items().stream()
                .filter(item -> MigrationPlan.differs(item.claim(), item.target(), storage))
                .map(item -> item.claim().ordinal())
                .toList();
        if (moving.size() == plan.items().size()) return plan;
        if (moving.isEmpty()) return MigrationPlan.NONE;
        request.json().withObject("/spec").set("ordinals", Json.tree(new TreeSet<>(moving)));
        return Forecast.planOf(connection, request, snapshot);
    }

    /** Fails if the operator would refuse it. */
    MigrationPlan show(VolumeMigration request, LiveSet set) {
        Snapshot snapshot = connection.observer().podsAndClaims(set);
        MigrationPlan plan = withoutGrowth(request, snapshot);
        if (!plan.problems().isEmpty()) throw new Failure(plan.problems().get(0).message());
        if (request.source() == MigrationSpec.Source.Empty && !plan.items().isEmpty())
            MigrationPlan.againstEmptying(snapshot, plan.items().get(0).claim().ordinal(), Instant.now())
                    .ifPresent(problem -> {
                        throw new Failure(problem.message());
                    });
        if (plan.items().isEmpty()) {
            screen.verdict("No claim needs a new volume, so nothing moves.", true);
            return plan;
        }
        boolean copies = request.source() == MigrationSpec.Source.Copy;
        Map<String, Long> used = copies ? usage(snapshot) : Map.of();
        List<List<String>> rows =
                new ArrayList<>(List.of(List.of("CLAIM", "FROM", "TO", "USED", "FITS", "STOPS", "NOTE")));
        List<String> tooFull = new ArrayList<>();
        for (int index = 0; index < plan.items().size(); index++) {
            Change change = plan.changes().get(index);
            Long bytes = used.get(change.field());
            boolean fits = bytes == null
                    || MigrationPlan.fits(bytes, plan.items().get(index).target());
            if (!fits) tooFull.add(change.field());
            rows.add(List.of(
                    change.field(),
                    requireNonNull(change.from()),
                    requireNonNull(change.to()),
                    bytes == null ? "-" : Names.bytes(bytes),
                    !copies ? "-" : bytes == null ? "unknown" : fits ? "yes" : "no",
                    change.pods().isEmpty() ? "no pod" : change.pods().get(0),
                    Stream.of(change.detail(), change.approval())
                            .flatMap(Stream::ofNullable)
                            .collect(Collectors.joining("; "))));
        }
        Screen.table(rows).forEach(screen::line);
        if (copies && plan.changes().stream().anyMatch(change -> !used.containsKey(change.field())))
            screen.line("Where the use is unknown, the migration measures it.");
        if (!tooFull.isEmpty())
            throw new Failure(Names.few(tooFull) + " would have no tenth to spare; choose a larger size");
        Quotas.lacking(connection.api().listIfAllowed(Kind.QUOTA, set.namespace()), plan.items())
                .ifPresent(problem -> {
                    throw new Failure(problem.message());
                });
        if (copies) screen.line("Before any pod stops, it also checks the room that is left on the new file system.");
        RestartOptions restarts = connection.observer().options(set).restarts();
        if (restarts.guardsStops())
            RestartNotes.of(
                            connection,
                            set,
                            restarts,
                            plan.changes().stream()
                                    .flatMap(change -> change.pods().stream())
                                    .toList())
                    .forEach(screen::line);
        long pods = plan.changes().stream()
                .flatMap(change -> change.pods().stream())
                .distinct()
                .count();
        screen.verdict(
                (pods == 0
                                ? "No pod restarts."
                                : pods == 1 ? "1 pod restarts." : pods + " pods restart, one at a time.")
                        + (request.keepPrevious().isPresent()
                                ? " The old volumes stay for "
                                        + request.readSpec().keepPrevious() + "."
                                : " The old volumes stay."),
                pods == 0);
        return plan;
    }

    /** By claim, as far as the user may ask the kubelets. */
    private Map<String, Long> usage(Snapshot snapshot) {
        ProxiedUsage usage = ProxiedUsage.of(connection.api(), snapshot.pods().stream());
        Map<String, Long> used = new HashMap<>();
        snapshot.claims()
                .forEach(claim -> usage.of(claim).ifPresent(reading -> used.put(claim.name(), reading.used())));
        return used;
    }
}
