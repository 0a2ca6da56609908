package io.steadyset.cli;

import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.dependent.Dependents;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Target;
import io.steadyset.pending.PendingChange;
import io.steadyset.plan.ChangeRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes back what has been asked of a plain StatefulSet and has not begun. */
record Withdrawal(Connection connection, String setName) {
    /** The changes that wait for their turn, for approval, or for a recreate or a rollout that cannot begin. */
    List<ChangeRequest> waiting() {
        return changes()
                .filter(change -> !change.terminating() && !change.finished() && !change.applied())
                .filter(change -> !change.underWay()
                        || ApproveCommand.awaits(change)
                        || change.condition("Stalled").path("reason").asText().equals(Reason.PodsCannotBeCreated.name())
                        || change.status().at("/recreation/phase").asText().equals("Preparing"))
                .toList();
    }

    private Stream<ChangeRequest> changes() {
        return connection.list(Kind.CHANGE, connection.namespace()).stream()
                .map(change -> new ChangeRequest(change.json()))
                .filter(change -> change.setName().equals(setName));
    }

    /** The operator would make an automatic one again, so its pending change goes first. */
    void of(ChangeRequest change) {
        if (change.automatic()) pendingChange(held -> held.id().equals(change.label(Keys.AUTOMATIC)));

        try {
            Dependents.write(connection.api(), new Target.Absent(Kind.CHANGE, change, "Background", false));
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
                                .noneMatch(change ->
                                        change.status().at("/recreation").has("saved"))
                        && connection.find(Kind.STATEFUL_SET, setName).isEmpty();
            PendingChange held = PendingChange.on(set).filter(which).orElse(null);
            if (held == null) return true;
            if (set.midRecreate()) return false;
            if (held.outstanding(set.setSpec()).isEmpty()) return true;
            connection.write(Target.patch(Kind.STATEFUL_SET, set, PendingChange.removal(set)));
            fields.addAll(held.outstanding(set.setSpec()));
            return true;
        });
        return fields;
    }
}
