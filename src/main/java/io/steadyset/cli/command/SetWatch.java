package io.steadyset.cli.command;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.cli.output.Screen;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetName;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.Stored;
import io.steadyset.set.Settling;
import io.steadyset.set.plan.HeldRollout;
import io.steadyset.step.Progress;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Follows a set until it has all that was asked of it, and shows each new thing that it waits for. */
final class SetWatch {
    private final Connection connection;
    private final String name;
    private final Screen screen;
    private final Set<String> seenOpen = new HashSet<>();
    private String shown = "";
    private boolean awaitsWindow;

    SetWatch(Connection connection, String name, Screen screen) {
        this.connection = connection;
        this.name = name;
        this.screen = screen;
    }

    /** Throws a {@link Failure} for what no wait will end. */
    boolean isDone() {
        awaitsWindow = false;
        Optional<String> left = connection
                .find(Kind.STEADY_SET, name)
                .map(this::leftOfSteadySet)
                .orElseGet(this::leftOfPlain)
                .or(this::leftOfMigrations);
        left.filter(text -> !text.equals(shown)).ifPresent(screen::line);
        shown = left.orElse("");
        return left.isEmpty();
    }

    /** As of the last look. */
    boolean awaitsWindow() {
        return awaitsWindow;
    }

    /** An edit of the set itself, such as a restart, leaves the SteadySet's generation as it is. */
    private Optional<String> leftOfSteadySet(Stored resource) {
        return leftOf(resource)
                .or(() -> Optional.ofNullable(connection.observer().set(SetName.of(resource)))
                        .flatMap(this::leftOfPods));
    }

    private Optional<String> leftOfPods(LiveSet set) {
        Snapshot snapshot = connection.observer().pods(set);
        Progress pods = Settling.of(set, snapshot);
        if (!pods.settled()) return Optional.of(pods.message());
        return HeldRollout.outdated(
                        set, snapshot, connection.observer().options(set).restarts())
                .stream()
                .findFirst()
                .map(pod -> pod.name() + " still to be replaced");
    }

    private Optional<String> leftOf(Stored resource) {
        if (!StatusView.isObserved(resource)) return Optional.of("waiting for the operator");
        String message = resource.anyCondition("Ready").path("message").asText();
        boolean asks = resource.hasReason("Ready", Activity.AwaitingApproval);
        awaitsWindow |= resource.hasReason("Ready", Activity.WaitingForWindow);
        if (resource.isTrue("Failed")
                || resource.hasReason("Stalled", Reason.RolledBack)
                || (asks && ApproveCommand.awaits(resource))) throw new Failure(message);
        // The part that needs no approval is still under way, and is what the condition speaks of.
        if (ApproveCommand.awaits(resource))
            throw new Failure(
                    resource.status().path("plan").findValuesAsText("approval").get(0)
                            + ". See kubectl steadyset status.");
        return !resource.isTrue("Ready") ? Optional.of(message) : Optional.empty();
    }

    private Optional<String> leftOfMigrations() {
        StatusCommand.migrationsOf(connection, name).forEach(migration -> seenOpen.add(migration.uid()));
        return connection.list(Kind.MIGRATION, connection.namespace()).stream()
                .filter(migration -> seenOpen.contains(migration.uid()))
                .flatMap(migration -> leftOf(migration).stream())
                .findFirst();
    }

    /** Such a change may still ask for an approval that no longer counts. */
    private static boolean isForAnEarlierEdit(StatefulSetChange change, LiveSet set) {
        return change.followsPolicy()
                && change.hasReason("Ready", Activity.AwaitingApproval)
                && (!set.observed() || !set.updateRevision().equals(change.readStatus().revision));
    }

    /** The changes are read first, so one that ends in between leaves a set that shows it. */
    private Optional<String> leftOfPlain() {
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

        if (changes.stream().anyMatch(change -> isForAnEarlierEdit(change, set)))
            return Optional.of("waiting for the operator");
        Optional<String> pending = PendingChange.on(set).map(PendingChange::id);
        Optional<String> left = changes.stream()
                .filter(change -> !change.terminating())
                .filter(change -> change.followsPolicy()
                        ? !change.finished()
                        : change.automatic()
                                ? pending.equals(Optional.of(change.label(Keys.AUTOMATIC)))
                                : seenOpen.contains(change.uid()))
                // A change that waits for the rollout says less of it than the one that makes it.
                .sorted(Comparator.comparing(change -> !change.followsPolicy()))
                .flatMap(change -> leftOf(change).stream())
                .findFirst();
        if (left.isPresent()) return left;
        if (pending.isPresent()) return Optional.of("waiting for the operator");
        return leftOfPods(set)
                .or(() -> changes.stream()
                        .filter(change -> !change.finished())
                        .findFirst()
                        .map(change -> "waiting for StatefulSetChange " + change.name()));
    }
}
