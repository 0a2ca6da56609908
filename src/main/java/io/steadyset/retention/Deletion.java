package io.steadyset.retention;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.api.RolloutStatus;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.ApiError;
import io.steadyset.cluster.Journal;
import io.steadyset.cluster.Kind;
import io.steadyset.cluster.Step;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Ownership;
import io.steadyset.plan.ServicePlanner;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Snapshot;
import io.steadyset.plan.Stored;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Ends a SteadySet, by deleting its StatefulSet or by handing it back. It needs no valid spec. In
 * doubt it hands back, and every claim is kept either way.
 */
public record Deletion(Api api, Journal journal) {
    private static final String REASON = "Deleting";
    private static final Duration DISCOVERY_LAG = Duration.ofSeconds(5);

    /** Settled once the finalizer may go. */
    public Step advance(Snapshot snapshot) {
        Stored resource = journal.resource();
        LiveSet set = snapshot.set() != null && Ownership.owns(resource, snapshot.set()) ? snapshot.set() : null;
        Witness witness = new Witness(api, resource);
        boolean deletes = new Options(resource.spec()).deletesSet(journal.status().origin)
                && (set == null || set.ownedBy(resource.uid()))
                && !resource.finalizers().contains("orphan")
                && !witness.sawOrphaning();
        if (deletes) {
            Optional<Boolean> uninstalling = definitionIsBeingDeleted();
            if (uninstalling.isEmpty())
                return Step.waiting(REASON, "making sure that the operator is not being uninstalled");
            deletes = !uninstalling.get();
        }

        if (set != null && (deletes || set.terminating())) {
            ClaimOwners.strip(api, snapshot, set);
            if (!set.terminating()) api.delete(Kind.STATEFUL_SET, set, "Foreground");
            if (deletes) return Step.waiting(REASON, "waiting for the StatefulSet and its pods to go");
        }
        for (Stored service : snapshot.services()) {

            if (!Ownership.owns(resource, service) || service.terminating()) continue;
            if (deletes && !ServicePlanner.appliedOver(service) && service.ownedBy(resource.uid()))
                api.delete(Kind.SERVICE, service, "Background");
            else api.replace(Kind.SERVICE, Ownership.released(service, resource));
        }
        if (set != null && !set.terminating()) handBack(set, resource);
        witness.remove();
        return Step.SETTLED;
    }

    /** A foreground deletion does not wait for us, so the references go as soon as the policy is Orphan, paused or not. */
    public Step disown(Snapshot snapshot, LiveSet set) {
        String uid = journal.resource().uid();
        snapshot.services().stream()
                .filter(service -> service.ownedBy(uid))
                .forEach(service -> api.replace(Kind.SERVICE, unreferenced(service)));
        api.replace(Kind.STATEFUL_SET, unreferenced(set));
        return Step.acted("Updating", "removing the owner references");
    }

    private ObjectNode unreferenced(Stored object) {
        ObjectNode copy = object.json().deepCopy();
        Ownership.mark(copy, journal.resource(), false);
        return copy;
    }

    private void handBack(LiveSet set, Stored resource) {
        ObjectNode plain = Ownership.released(set, resource);
        Json.put(plain.withObject("/spec"), SetSpec.RETENTION, resource.spec().path(SetSpec.RETENTION));
        RolloutStatus held = journal.status().rollout;
        if (held != null) plain.withObject("/spec").set("updateStrategy", held.strategy());
        api.replace(Kind.STATEFUL_SET, plain);
        if (held != null)
            journal.warn(
                    "HandedBackMidRollout",
                    "Not every pod was replaced. If a volume was being added, delete the remaining pods lowest ordinal first.");
        journal.announce("HandedBack", "StatefulSet " + set.name() + " goes on running as a plain StatefulSet");
    }

    /** Uninstalling the operator deletes every SteadySet, and must stop no pod. Empty if it is too early to tell. */
    private Optional<Boolean> definitionIsBeingDeleted() {
        try {
            return Optional.of(api.get(Kind.CRD, "", "steadysets." + Keys.GROUP)
                    .map(Stored.Any::new)
                    .map(Stored::terminating)
                    .orElse(true));
        } catch (ApiError e) {
            if (e.code() != 403) throw e;
        }
        // Anyone may read discovery, where a kind that is being deleted soon loses the verb create.
        Instant deleted = Instant.parse(
                journal.resource().metadata().path("deletionTimestamp").asText());
        if (journal.now().isBefore(deleted.plus(DISCOVERY_LAG))) return Optional.empty();
        return Optional.of(api.send("GET", "apis/" + Keys.API_VERSION, Api.JSON, null)
                .path("resources")
                .valueStream()
                .noneMatch(kind -> kind.path("name").asText().equals("steadysets")
                        && Json.texts(kind.path("verbs")).contains("create")));
    }
}
