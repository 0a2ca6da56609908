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
import io.steadyset.kube.DirectStep;
import io.steadyset.migration.ClusterStorage;
import io.steadyset.migration.Downtime;
import io.steadyset.migration.MigrationPlan;
import io.steadyset.migration.Placement;
import io.steadyset.migration.Quotas;
import io.steadyset.migration.Rehearsal;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Reading;
import io.steadyset.model.Snapshot;
import io.steadyset.model.VolumeMigration;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows what a migration would move, whether it fits, and which pods stop. It makes reads and dry runs only. */
public record MigrationPreview(Connection connection, Screen screen) {

    /** A claim that only has to grow, and can, needs no restart. The request is narrowed to the other ordinals. */
    private MigrationPlan withoutGrowth(VolumeMigration request, Snapshot snapshot) {
        MigrationPlan plan = Forecast.planOf(connection, request, snapshot);
        if (request.source() != MigrationSpec.Source.Copy
                || request.readSpec().placement() != null
                || !plan.problems().isEmpty()) return plan;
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
            screen.verdict(
                    Placement.of(request)
                                    .map(wanted -> "No volume keeps its pod from moving " + wanted)
                                    .orElse("No claim needs a new volume")
                            + ", so nothing moves.",
                    true);
            return plan;
        }
        boolean copies = request.source() == MigrationSpec.Source.Copy;
        Map<String, Reading> used = copies ? usage(snapshot) : Map.of();
        List<List<String>> rows =
                new ArrayList<>(List.of(List.of("CLAIM", "FROM", "TO", "USED", "FITS", "STOPS", "DOWN", "NOTE")));
        List<String> tooFull = new ArrayList<>();
        for (int index = 0; index < plan.items().size(); index++) {
            Change change = plan.changes().get(index);
            Reading reading = used.get(change.field());
            ClaimTemplate target = plan.items().get(index).target();
            boolean fits = reading == null || MigrationPlan.fits(reading.leastData(), target);
            if (!fits) tooFull.add(change.field());
            rows.add(List.of(
                    change.field(),
                    requireNonNull(change.from()),
                    requireNonNull(change.to()),
                    reading == null ? "-" : Names.bytes(reading.used()),
                    !copies
                            ? "-"
                            : !fits
                                    ? "no"
                                    : reading != null && MigrationPlan.fits(reading.used(), target) ? "yes" : "unknown",
                    change.pods().isEmpty() ? "no pod" : change.pods().get(0),
                    snapshot.podMounting(plan.items().get(index).claim())
                            .map(pod -> timeDown(request, snapshot, pod, plan, used))
                            .orElse("-"),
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
        Rehearsal rehearsal = Rehearsal.of(
                request,
                snapshot,
                plan,
                new DirectStep(connection.cluster(), Clock.systemUTC(), (reason, message) -> {}));
        rehearsal.notes.forEach(screen::line);
        request.maxDowntime()
                .filter(most -> most.compareTo(Downtime.ofRestart(snapshot.pods())) < 0
                        && !snapshot.pods().isEmpty())
                .ifPresent(
                        most -> screen.line("It would stall, since even a restart takes longer than --max-downtime."));
        if (!rehearsal.problems.isEmpty()) {
            rehearsal.problems.stream().skip(1).map(Problem::message).forEach(screen::line);
            throw new Failure(rehearsal.problems.iterator().next().message());
        }
        if (copies)
            screen.line(
                    "DOWN is rough, and grows with the size of the files that change. Before each stop, the migration measures that and the room on the new file system.");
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

    /** From no file that changes to all of them. */
    private static String timeDown(
            VolumeMigration request, Snapshot snapshot, Pod pod, MigrationPlan plan, Map<String, Reading> used) {
        Duration least = Downtime.ofRestart(snapshot.pods());
        Duration most = least;
        for (MigrationPlan.Item item : plan.items()) {
            if (request.source() != MigrationSpec.Source.Copy
                    || !pod.mounts(item.claim().name())) continue;
            Reading reading = used.get(item.claim().name());
            long bytes = reading == null ? item.claim().capacity().bytes() : reading.used();
            long files = reading == null ? 0 : reading.inodesUsed();
            boolean live = request.readsLive(item.claim());
            Duration all = live ? Downtime.ofRereading(bytes, files) : Downtime.ofCopying(bytes, files);
            least = least.plus(live || reading == null ? Downtime.ofRereading(0, files) : all);
            most = most.plus(all);
        }
        return Stream.of(least, most)
                .map(time -> Names.seconds(time.toSeconds()))
                .distinct()
                .collect(Collectors.joining(" to "));
    }

    /** By claim, as far as the user may ask the kubelets. */
    private Map<String, Reading> usage(Snapshot snapshot) {
        ProxiedUsage usage = ProxiedUsage.of(connection.api(), snapshot.pods().stream());
        Map<String, Reading> used = new HashMap<>();
        snapshot.claims().forEach(claim -> usage.of(claim).ifPresent(reading -> used.put(claim.name(), reading)));
        return used;
    }
}
