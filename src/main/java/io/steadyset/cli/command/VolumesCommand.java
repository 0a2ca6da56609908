package io.steadyset.cli.command;

import io.steadyset.cli.inventory.Findings;
import io.steadyset.cli.inventory.Holding;
import io.steadyset.cli.inventory.Inventory;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.kubeconfig.ProxiedUsage;
import io.steadyset.cli.output.Failure;
import io.steadyset.cli.output.Screen;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.StorageClasses;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "volumes",
        description =
                "Shows every claim of every StatefulSet, the fullest first, and what to do about each finding. Writes nothing.")
final class VolumesCommand extends PluginCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            converter = ResourceName.class,
            description = "A StatefulSet or a SteadySet. The default is all.")
    @Nullable
    String name;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "List in all namespaces.")
    boolean everywhere;

    @Option(
            names = {"-o", "--output"},
            description = "json or yaml.")
    Screen.@Nullable Format output;

    @Override
    public Integer call() {
        if (everywhere && name != null) throw new Failure("a name cannot be looked up in all namespaces");
        Connection connection = connect();
        Api api = connection.api();
        Inventory inventory = read(connection);
        List<Holding> found = inventory.holdings().stream()
                .filter(holding -> name == null || holding.set().equals(name))
                .toList();
        if (name != null && found.isEmpty() && !inventory.hasSet(connection.namespace(), name))
            throw new Failure("there is no StatefulSet " + name + " in namespace " + connection.namespace());
        ProxiedUsage usage = ProxiedUsage.of(api, found.stream().flatMap(holding -> Stream.ofNullable(holding.pod())));
        Set<String> full = ProxiedUsage.outOfSpace(
                api,
                found.stream()
                        .filter(holding -> usage.of(holding.claim()).isEmpty())
                        .flatMap(holding -> Stream.ofNullable(holding.pod())));
        StorageClasses classes = new StorageClasses(connection.observer()::storageClass);
        Findings findings = new Findings(
                inventory,
                usage::of,
                pod -> full.contains(pod.uid()),
                className -> classes.named(className).mayExpand());

        Map<String, Double> fullness = found.stream()
                .collect(Collectors.toMap(holding -> holding.claim().uid(), findings::fullness));
        List<Holding> holdings = found.stream()
                .sorted(Comparator.comparing((Holding holding) ->
                                -fullness.getOrDefault(holding.claim().uid(), 0.0))
                        .thenComparing(holding -> holding.claim().namespace())
                        .thenComparing(holding -> holding.claim().name()))
                .toList();
        VolumesView view = new VolumesView(holdings, usage, findings.among(holdings));
        if (output == null) view.lines(everywhere).forEach(screen()::line);
        else {
            screen().data(view.data(), output);
            if (!usage.gap().isEmpty()) warn(usage.gap());
        }
        return 0;
    }

    private Inventory read(Connection connection) {
        String where = everywhere ? "" : connection.namespace();
        Inventory inventory = new Inventory();
        // Claims first: a set or a pod that is made meanwhile is
        // then seen too, and its claim is not taken for a leftover.
        connection.api().forEach(Kind.CLAIM, where, inventory::addClaim);
        connection.api().forEach(Kind.POD, where, inventory::addPod);
        connection.api().forEach(Kind.STATEFUL_SET, where, inventory::addSet);
        try {
            connection.api().forEach(Kind.STEADY_SET, where, inventory::addSet);
            connection.api().forEach(Kind.MIGRATION, where, inventory::addMigration);
        } catch (ApiError e) {
            if (e.code() != 404 && e.code() != 403) throw e;
        }
        return inventory;
    }
}
