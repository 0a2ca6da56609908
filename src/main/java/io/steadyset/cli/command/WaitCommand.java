package io.steadyset.cli.command;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.Stored;
import io.steadyset.set.Settling;
import io.steadyset.step.Progress;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        description =
                "Waits until a StatefulSet has all that was asked of it, through any later edits, and its pods are updated and ready.",
        footer = "%nExits with 2 on the timeout, and at once if a change has failed or waits for approval.")
final class WaitCommand extends PluginCommand {
    @Parameters(paramLabel = "NAME", converter = ResourceName.class, description = "A StatefulSet or a SteadySet.")
    String name = "";

    @Option(names = "--timeout", defaultValue = "30m", description = "How long to wait. The default is 30m.")
    Duration timeout = Duration.ZERO;

    private final Set<String> seenOpen = new HashSet<>();
    private String shown = "";

    @Override
    public Integer call() {
        Connection connection = connect();
        await(name + "; see kubectl steadyset status " + name, timeout, () -> {
            Optional<String> left = connection
                    .find(Kind.STEADY_SET, name)
                    .map(WaitCommand::leftOf)
                    .orElseGet(() -> leftOfPlain(connection))
                    .or(() -> leftOfMigrations(connection));
            left.filter(text -> !text.equals(shown)).ifPresent(screen()::line);
            shown = left.orElse("");
            return left.isEmpty();
        });
        screen().verdict(name + " is as it was asked to be.", true);
        return 0;
    }

    private static Optional<String> leftOf(Stored resource) {
        if (!StatusView.isObserved(resource)) return Optional.of("waiting for the operator");
        String message = resource.anyCondition("Ready").path("message").asText();
        boolean asks = resource.hasReason("Ready", Activity.AwaitingApproval);
        if (resource.isTrue("Failed") || (asks && ApproveCommand.awaits(resource))) throw new Failure(message);
        // The part that needs no approval is still under way, and is what the condition speaks of.
        if (ApproveCommand.awaits(resource))
            throw new Failure(
                    resource.status().path("plan").findValuesAsText("approval").get(0)
                            + ". See kubectl steadyset status.");
        return !resource.isTrue("Ready") ? Optional.of(message) : Optional.empty();
    }

    private Optional<String> leftOfMigrations(Connection connection) {
        StatusCommand.migrationsOf(connection, name).forEach(migration -> seenOpen.add(migration.uid()));
        return connection.list(Kind.MIGRATION, connection.namespace()).stream()
                .filter(migration -> seenOpen.contains(migration.uid()))
                .flatMap(migration -> leftOf(migration).stream())
                .findFirst();
    }

    /** The changes are read first, so one that ends in between leaves a set that shows it. */
    private Optional<String> leftOfPlain(Connection connection) {
        List<StatefulSetChange> changes = connection.list(Kind.CHANGE, connection.namespace()).stream()
                .map(change -> new StatefulSetChange(change.json()))
                .filter(change -> change.setName().equals(name))
                .toList();
        changes.stream().filter(change -> !change.finished()).forEach(change -> seenOpen.add(change.uid()));
        if (changes.stream().allMatch(StatefulSetChange::finished)) connection.require(Kind.STATEFUL_SET, name);
        LiveSet set = connection
                .find(Kind.STATEFUL_SET, name)
                .map(found -> new LiveSet(found.json()))
                .orElse(null);
        if (set == null || set.terminating()) return Optional.of("waiting for the StatefulSet to be recreated");

        Optional<String> pending = PendingChange.on(set).map(PendingChange::id);
        Optional<String> left = changes.stream()
                .filter(change -> !change.terminating())
                .filter(change -> change.automatic()
                        ? pending.equals(Optional.of(change.label(Keys.AUTOMATIC)))
                        : seenOpen.contains(change.uid()))
                .flatMap(change -> leftOf(change).stream())
                .findFirst();
        if (left.isPresent()) return left;
        if (pending.isPresent()) return Optional.of("waiting for the operator");
        Progress pods = Settling.of(set, connection.observer().pods(set));
        if (!pods.settled()) return Optional.of(pods.message());
        return changes.stream()
                .filter(change -> !change.finished())
                .findFirst()
                .map(change -> "waiting for StatefulSetChange " + change.name());
    }
}
