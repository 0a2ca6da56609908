package io.steadyset.operator;

import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.Status;
import io.steadyset.kube.Events;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Resource;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.step.Report;
import java.util.Optional;
import java.util.Set;

/** Makes the Events of one resource. Each is a task for the {@link Outbox}. */
record News(Events events, Resource resource, Report report) {
    private static final Set<String> WAITS = Set.of(Activity.AwaitingApproval.name(), Activity.Queued.name());

    Runnable of(EventReason reason, String message) {
        // A recreated set has none of the old set's Events, so it is told why.
        boolean toSet = reason == EventReason.Recreated
                || (isAutomatic() && (reason.isWarning() || reason == EventReason.ReplacingPod));
        return () -> send(reason.isWarning(), reason.name(), message, toSet);
    }

    /** The Event for a condition that has turned true, or has a new cause. */
    Optional<Runnable> of(Status.Condition now, Status before) {
        boolean stalls = now.type().equals("Stalled");
        boolean restartPending = now.type().equals("RestartPending");
        boolean unpublished = restartPending && report.unpublished();
        if (!now.isTrue()
                || before.condition(now.type())
                        .filter(old -> old.reason().equals(now.reason())
                                && (!(stalls || unpublished) || old.message().equals(now.message())))
                        .isPresent()) return Optional.empty();
        if (restartPending || Set.of("ClaimsOversized", "ClaimsOutdated").contains(now.type())) {
            boolean warning = unpublished || !restartPending;
            return Optional.of(() -> send(warning, now.type(), now.message(), warning && isAutomatic()));
        }
        boolean warning = stalls || now.reason().equals(Activity.DisruptionBudget.name());
        return warning || WAITS.contains(now.reason())
                ? Optional.of(() -> send(warning, now.reason(), now.message(), isAutomatic()))
                : Optional.empty();
    }

    /** Nobody asked for an automatic change, so nobody looks at it. What a person has to know goes to its set too. */
    private boolean isAutomatic() {
        return resource instanceof StatefulSetChange change && change.automatic();
    }

    private void send(boolean warning, String reason, String message, boolean toSet) {
        events.send(Keys.API_VERSION, resource.kind().title(), resource, warning, reason, message);
        LiveSet set = report.set();
        if (toSet && set != null)
            events.copyToSet(set, warning, reason, resource.kind().title() + " " + resource.name() + ": " + message);
    }
}
