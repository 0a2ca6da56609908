package io.steadyset.cli.command;

import io.steadyset.api.Keys;
import io.steadyset.api.MigrationStatus;
import io.steadyset.api.Move;
import io.steadyset.api.Status;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.kube.Settings;
import io.steadyset.migration.Volume;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.model.Write;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/**
 * What the chart runs before it is uninstalled. Without the operator, a pod that is down for a move would stay down. So no migration may
 * stop a further pod, and those that have stopped one are waited for, as recreates are.
 */
@Command(name = "prepare-removal", hidden = true)
final class PrepareRemovalCommand extends PluginCommand {
    /** Helm waits for five minutes. */
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    /** If the uninstall fails, the migrations go on after this. */
    private static final Duration PAUSE = Duration.ofMinutes(10);

    private final jakarta.enterprise.inject.Instance<Settings> settings;

    PrepareRemovalCommand(jakarta.enterprise.inject.Instance<Settings> settings) {
        this.settings = settings;
    }

    @Override
    public Integer call() {
        Connection connection = connect();
        Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        await("", Duration.ofDays(1), () -> {
            boolean late = Instant.now().isAfter(start.plus(PATIENCE));
            // The operator stores its intent to evict only if the migration is as it has read it.
            List<Stored> unpaused = handled(connection, Kind.MIGRATION)
                    .filter(found -> !new VolumeMigration(found.json()).finished()
                            && !new VolumeMigration(found.json()).mayNotStopAt(start.plus(PATIENCE)))
                    .toList();
            unpaused.forEach(migration -> connection.write(Write.annotation(
                    Kind.MIGRATION,
                    migration,
                    Keys.NO_STOP_BEFORE,
                    start.plus(PAUSE).toString())));
            List<String> busy = Stream.concat(
                            Stream.of(Kind.MIGRATION, Kind.CHANGE, Kind.STEADY_SET)
                                    .flatMap(kind -> handled(connection, kind)
                                            .filter(resource -> isBusy(statusOf(resource), late))
                                            .map(resource ->
                                                    kind.title() + " " + resource.namespace() + "/" + resource.name())),
                            swapping(connection))
                    .toList();
            if (late && !busy.isEmpty())
                throw new Failure("without the operator, pods could stay down for " + Names.few(busy)
                        + ". Try again later, or first run: kubectl steadyset uninstall");
            return busy.isEmpty();
        });
        return 0;
    }

    /** @param late whether a pod that has only to become ready is no longer waited for */
    private static boolean isBusy(Status status, boolean late) {
        Move move = status instanceof MigrationStatus migration ? migration.migration.move : null;
        if (move != null) return !move.pod.isEmpty() && !(late && move.phase == Move.Phase.Starting);
        return status.committed();
    }

    /** The swap of a migration that was removed by force shows only on its volumes. */
    private Stream<String> swapping(Connection connection) {
        return connection.api().metadataIfAllowed(Kind.VOLUME, "").stream()
                .filter(volume -> !volume.annotation(Keys.SWAP).isEmpty()
                        && settings.get()
                                .watches(new Volume(volume.json()).record().namespace()))
                .map(volume -> "PersistentVolume " + volume.name());
    }

    private Stream<Stored> handled(Connection connection, Kind kind) {
        return settings.get().watched().stream()
                .flatMap(namespace -> list(connection, kind, namespace).stream())
                .filter(resource -> settings.get().handled().matches(resource.labels()));
    }

    /** The plugin's uninstall has removed the roles. */
    private static List<Stored> list(Connection connection, Kind kind, String namespace) {
        try {
            return connection.list(kind, namespace);
        } catch (ApiError e) {
            if (!e.unauthorised()) throw e;
            return List.of();
        }
    }
}
