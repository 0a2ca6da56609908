package io.steadyset.retention;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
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

    private void handBack(LiveSet set, Stored resource) {
        ObjectNode plain = Ownership.released(set, resource);
        Json.put(plain.withObject("/spec"), SetSpec.RETENTION, resource.spec().path(SetSpec.RETENTION));
        api.replace(Kind.STATEFUL_SET, plain);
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
