package io.steadyset.operation.deletion;

import io.steadyset.api.Keys;
import io.steadyset.api.Status;
import io.steadyset.api.Status.Ending;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Stored;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.Ownership;
import java.time.Duration;
import java.util.Optional;

/**
 * Decides what the deletion of a SteadySet means, and needs no valid spec to do so. In doubt it hands the set back, and
 * that choice is stored first and never revised: the signs that led to it do not last.
 */
public final class Cascade implements Operation {
    static final String REASON = "Deleting";
    private static final Duration DISCOVERY_LAG = Duration.ofSeconds(5);

    @Override
    public Step next(View view) {
        Status.Origin origin = view.status().origin;
        LiveSet set = view.set();
        if (view.status().ending == Ending.HandBack) return Step.IDLE;
        // A set that is not ours was never taken over, and its claims are its own.
        boolean deletes = origin != null
                && view.options().deletesSet(origin)
                && (set == null || (Ownership.owns(view.resource(), set) && !isAnothers(view, set)))
                && OrphanMarker.showsCascade(view);
        Optional<Boolean> uninstalling = deletes ? definitionIsBeingDeleted(view) : Optional.of(false);
        if (uninstalling.isEmpty())
            return Step.begin().waiting(REASON, "making sure that the operator is not being uninstalled");
        return deletes && !uninstalling.get()
                ? Step.begin().edit(status -> status.ending = Ending.Delete)
                : Step.begin().edit(status -> status.ending = Ending.HandBack).store();
    }

    /** Whether a tool has put its own StatefulSet in the SteadySet's place. That manifest then says what the set is to be. */
    static boolean isAnothers(View view, LiveSet set) {
        return view.status().origin == Status.Origin.Created && Ownership.isInstalledByAnother(set);
    }

    /** Uninstalling the operator deletes every SteadySet, and must stop no pod. Empty if it is too early to tell. */
    private static Optional<Boolean> definitionIsBeingDeleted(View view) {
        try {
            return Optional.of(view.cluster()
                    .get(Kind.CRD, "", "steadysets." + Keys.GROUP)
                    .map(Stored::terminating)
                    .orElse(true));
        } catch (ApiError e) {
            if (e.code() != 403) throw e;
        }
        // Anyone may read discovery, where a kind that is being deleted soon loses the verb create.
        if (view.now().isBefore(view.resource().deleted().plus(DISCOVERY_LAG))) return Optional.empty();
        return Optional.of(view.cluster()
                .read("apis/" + Keys.API_VERSION)
                .path("resources")
                .valueStream()
                .noneMatch(kind -> kind.path("name").asText().equals("steadysets")
                        && Json.texts(kind.path("verbs")).contains("create")));
    }
}
