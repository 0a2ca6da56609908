package io.steadyset.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Activity;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.cli.output.Screen;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.OneOff;
import io.steadyset.model.Resource;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Shows pods, claims, the operation under way and what is blocking it.")
final class StatusCommand extends PluginCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            converter = ResourceName.class,
            description =
                    "A SteadySet, StatefulSetPolicy, StatefulSetChange, VolumeMigration, VolumeAutoscaler or StatefulSet. Without it, a line for each StatefulSet.")
    @Nullable
    String name;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "List in all namespaces.")
    boolean everywhere;

    @Option(
            names = {"-w", "--watch"},
            description = "Show it again whenever it changes.")
    boolean watch;

    @Option(
            names = {"-o", "--output"},
            description = "json or yaml: the resources themselves.")
    Screen.@Nullable Format output;

    private Object shown = "";

    @Override
    public Integer call() {
        if (everywhere && name != null) throw new Failure("a name cannot be looked up in all namespaces");
        Connection connection = connect();
        if (name == null && !connection.isInstalled()) throw new Failure("SteadySet is not installed on this cluster");
        await("", Duration.ofDays(365), () -> {
            show(connection);
            return !watch;
        });
        return 0;
    }

    private void show(Connection connection) {
        List<Stored> resources = name != null
                ? List.of(findAny(connection, name))
                : Stream.of(Kind.STEADY_SET, Kind.CHANGE, Kind.MIGRATION, Kind.AUTOSCALER, Kind.POLICY)
                        .flatMap(kind -> connection.list(kind, everywhere ? "" : connection.namespace()).stream())
                        .toList();
        if (output != null) {
            resources.forEach(
                    resource -> resource.json().withObject("/metadata").remove("managedFields"));
            JsonNode data = name != null
                    ? resources.get(0).json()
                    : Json.object()
                            .put("apiVersion", "v1")
                            .put("kind", "List")
                            .set("items", Json.array(resources.stream().map(Stored::json)));
            if (!data.equals(shown)) screen().data(data, output);
            shown = data;
            return;
        }
        List<String> lines = name != null
                ? new StatusView(connection).details(resources.get(0))
                : new Overview(connection.list(Kind.STATEFUL_SET, everywhere ? "" : connection.namespace()), resources)
                        .lines();
        if (lines.equals(shown)) return;
        if (!shown.equals("")) screen().line("");
        lines.forEach(screen()::line);
        shown = lines;
    }

    /** The set's migrations that have not ended. */
    static List<VolumeMigration> migrationsOf(Connection connection, String set) {
        return connection.list(Kind.MIGRATION, connection.namespace()).stream()
                .map(found -> new VolumeMigration(found.json()))
                .filter(migration -> migration.setName().equals(set) && !migration.finished())
                .toList();
    }

    /** A StatefulSet is shown through the change or migration that is under way on it, or else its latest. */
    static Stored find(Connection connection, String name) {
        return lookUp(connection, name).orElseGet(() -> connection.require(Kind.STATEFUL_SET, name));
    }

    /** An autoscaler or a policy is often named after its set, which then comes first. */
    private static Stored findAny(Connection connection, String name) {
        return lookUp(connection, name)
                .or(() -> connection.find(Kind.AUTOSCALER, name))
                .or(() -> connection.find(Kind.POLICY, name))
                .orElseGet(() -> connection.require(Kind.STATEFUL_SET, name));
    }

    private static Optional<Stored> lookUp(Connection connection, String name) {
        return connection
                .find(Kind.STEADY_SET, name)
                .or(() -> connection.find(Kind.CHANGE, name))
                .or(() -> connection.find(Kind.MIGRATION, name))
                .or(() -> Stream.of(Kind.CHANGE, Kind.MIGRATION)
                        .flatMap(kind -> connection.list(kind, connection.namespace()).stream())
                        .map(each -> (OneOff) Resource.of(each).orElseThrow())
                        .filter(each -> each.setName().equals(name))
                        // The set's own lines tell of its stuck pods, and
                        // such a change must not hide one that has failed.
                        .filter(each -> !(each instanceof StatefulSetChange change
                                && change.automatic()
                                && change.replacesStuckPods()))
                        .max(Comparator.comparing((OneOff each) -> each instanceof StatefulSetChange change
                                        && change.followsPolicy()
                                        && !change.finished()
                                        && !change.hasReason("Ready", Activity.Queued)
                                        && !change.hasReason("Ready", Activity.Migrating))
                                .thenComparing(each -> each.started() && each.inLine())
                                .thenComparing(ApproveCommand::awaits)
                                .thenComparing(Stored::created)
                                .thenComparing(Stored::name)))
                .or(() -> connection.find(Kind.STATEFUL_SET, name));
    }
}
