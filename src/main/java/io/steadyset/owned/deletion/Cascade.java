package io.steadyset.owned.deletion;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Stored;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.Owner;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.time.Duration;
import java.util.Optional;

/**
 * Decides whether the deletion of a SteadySet deletes the set, and needs no valid spec to do so. In doubt, the set is handed
 * back. That choice is stored first and never revised, because the signs that led to it do not last.
 */
public final class Cascade {
    private static final Duration DISCOVERY_LAG = Duration.ofSeconds(5);

    private Cascade() {}

    public static Next run(ManagedSet set, Step step) {
        Owner owner = set.owner();
        SteadySetStatus status = owner.status();
        LiveSet live = set.live();
        if (status.ending == SteadySetStatus.Ending.HandBack) return Next.IDLE;
        // A set that is not ours was never taken over, and its claims are its own.
        boolean deletes = status.origin != null
                && owner.spec().deletesSet(status.origin)
                && (live == null || (owner.owns(live) && !owner.isReplacedBy(live)))
                && new OrphanMarker(set, step).showsCascade();
        Optional<Boolean> uninstalling =
                deletes ? definitionIsBeingDeleted(owner.resource(), step) : Optional.of(false);
        if (uninstalling.isEmpty())
            return Next.waiting(Activity.Deleting, "making sure that the operator is not being uninstalled");
        if (deletes && !uninstalling.get()) {
            status.ending = SteadySetStatus.Ending.Delete;
        } else {
            status.ending = SteadySetStatus.Ending.HandBack;
            step.store();
        }
        return Next.IDLE;
    }

    /** Uninstalling the operator deletes every SteadySet, and must stop no pod. Empty if it is too early to tell. */
    private static Optional<Boolean> definitionIsBeingDeleted(Stored resource, Step step) {
        try {
            return Optional.of(step.cluster()
                    .find(Kind.CRD, "", "steadysets." + Keys.GROUP)
                    .map(Stored::terminating)
                    .orElse(true));
        } catch (ApiError e) {
            if (e.code() != 403) throw e;
        }
        // Anyone may read discovery, where a kind that is being deleted soon loses the verb create.
        if (step.now().isBefore(resource.deleted().plus(DISCOVERY_LAG))) return Optional.empty();
        return Optional.of(step.cluster()
                .read("apis/" + Keys.API_VERSION)
                .path("resources")
                .valueStream()
                .noneMatch(kind -> kind.path("name").asText().equals("steadysets")
                        && Json.texts(kind.path("verbs")).contains("create")));
    }
}
