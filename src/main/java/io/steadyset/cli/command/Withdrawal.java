package io.steadyset.cli.command;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.kube.Writer;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes back what has been asked of a plain StatefulSet and has not begun. */
record Withdrawal(Connection connection, String setName) {
    /** The changes that wait for their turn, for approval, or for a recreate or a rollout that cannot begin. */
    List<StatefulSetChange> waiting() {
        return changes()
                .filter(change -> !change.terminating()
                        && (change.inLine()
                                || (change.replacesStuckPods()
                                        && !change.automatic()
                                        && change.hasReason("Ready", Activity.Queued))))
                .filter(change -> !change.underWay()
                        || ApproveCommand.awaits(change)
                        || change.hasReason("Stalled", Reason.PodsCannotBeCreated)
                        || recreation(change)
                                .filter(state -> !state.committed())
                                .isPresent())
                .toList();
    }

    private Stream<StatefulSetChange> changes() {
        return connection.list(Kind.CHANGE, connection.namespace()).stream()
                .map(change -> new StatefulSetChange(change.json()))
                .filter(change -> change.setName().equals(setName));
    }

    /** The operator would make an automatic one again, so its pending change goes first. */
    void of(StatefulSetChange change) {
        if (change.automatic()) pendingChange(held -> held.id().equals(change.label(Keys.AUTOMATIC)));

        try {
            new Writer(connection.api()).write(Write.deletion(Kind.CHANGE, change));
        } catch (ApiError e) {
            if (!e.outdated()) throw e;
        }
    }

    /** Returns the fields that it was still to change. */
    List<String> pendingChange(Predicate<PendingChange> which) {
        List<String> fields = new ArrayList<>();
        PluginCommand.await("the recreate of " + setName + " to end", Duration.ofSeconds(30), () -> {
            LiveSet set = connection
                    .find(Kind.STATEFUL_SET, setName)
                    .map(found -> new LiveSet(found.json()))
                    .orElse(null);
            // A set that is being recreated comes back with its pending change.
            if (set == null)
                return changes()
                                .noneMatch(change -> recreation(change)
                                        .map(RecreationStatus::saved)
                                        .isPresent())
                        && connection.find(Kind.STATEFUL_SET, setName).isEmpty();
            PendingChange held = PendingChange.on(set).filter(which).orElse(null);
            if (held == null) return true;
            if (set.midRecreate()) return false;
            if (held.outstanding(set.setSpec()).isEmpty()) return true;
            connection.write(Write.patchIfUnchanged(Kind.STATEFUL_SET, set, PendingChange.removal(set)));
            fields.addAll(held.outstanding(set.setSpec()));
            return true;
        });
        return fields;
    }

    private static Optional<RecreationStatus> recreation(StatefulSetChange change) {
        return Optional.ofNullable(change.readStatus().recreation);
    }
}
