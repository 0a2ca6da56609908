package io.steadyset.operation.deletion;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.api.RolloutStatus;
import io.steadyset.api.Status;
import io.steadyset.api.Status.Ending;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Journal;
import io.steadyset.operation.Progress;
import io.steadyset.operation.drain.Drain;
import io.steadyset.operation.drain.DrainMark;
import io.steadyset.operation.retention.ClaimOwners;
import io.steadyset.operation.retention.Retention;
import io.steadyset.plan.ClusterIp;
import io.steadyset.plan.Ownership;
import io.steadyset.plan.ServicePlanner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Ends a SteadySet, and needs no valid spec to do so. Either it drains the pods, deletes the
 * StatefulSet and applies the retention policy, or it hands the set back. In doubt it hands back, and
 * that choice is stored first and never revised: the signs that led to it do not last.
 */
public record Deletion(Api api, Journal journal, Drain drain) {
    private static final String REASON = "Deleting";
    private static final Duration DISCOVERY_LAG = Duration.ofSeconds(5);

    /** Settled once the finalizer may go. */
    public Progress advance(Snapshot snapshot) {
        Stored resource = journal.resource();
        Status status = journal.status();
        LiveSet set = snapshot.set() != null && Ownership.owns(resource, snapshot.set()) ? snapshot.set() : null;
        OrphanMarker marker = new OrphanMarker(api, journal);
        if (status.ending != Ending.HandBack) {
            // A set that is not ours was never taken over, and its claims are its own.
            boolean deletes = status.origin != null
                    && new Options(resource.spec()).deletesSet(status.origin)
                    && (snapshot.set() == null || set != null)
                    && !(set != null && isAnothers(set))
                    && marker.showsCascade(set);
            Optional<Boolean> uninstalling = deletes ? definitionIsBeingDeleted() : Optional.of(false);
            if (uninstalling.isEmpty())
                return Progress.waiting(REASON, "making sure that the operator is not being uninstalled");
            status.ending = deletes && !uninstalling.get() ? Ending.Delete : Ending.HandBack;
            if (status.ending == Ending.HandBack) journal.commit();
        }
        Optional<Progress> next = status.ending == Ending.Delete ? delete(set, snapshot) : handBack(set, snapshot);
        if (next.isPresent()) return next.get();

        for (Stored service : snapshot.services()) {
            if (!Ownership.owns(resource, service) || service.terminating()) continue;
            if (status.ending == Ending.Delete && !ServicePlanner.appliedOver(service))
                Dependents.write(api, Target.absent(Kind.SERVICE, service));
            else
                Dependents.write(
                        api, Target.replaced(Kind.SERVICE, Ownership.released(ClusterIp.restored(service), resource)));
        }
        marker.remove();
        return Progress.SETTLED;
    }

    private Optional<Progress> delete(@Nullable LiveSet set, Snapshot snapshot) {
        Retention retention = new Retention(api, journal);
        Status status = journal.status();
        if (set != null) Retention.note(status, set.setSpec());
        if (status.lastKnown == null) return Optional.empty();
        SetSpec last = SetSpec.last(status.lastKnown);
        if (set != null && retention.noteMounts(snapshot, set, any -> true))
            return Optional.of(Progress.acted(REASON, "marking the claims"));
        retention.voidOutdatedDrainMarks(snapshot, last);
        if (set != null) ClaimOwners.strip(api, snapshot, set);
        if (set != null && !set.terminating()) {
            Optional<Progress> draining =
                    drain.advance(set.setSpec().ordinals().boxed().toList(), set, snapshot);
            if (draining.isPresent()) return draining;
            journal.commit();
            Dependents.write(api, Target.absent(Kind.STATEFUL_SET, set));
        }
        status.drain = null;
        // Pods that someone orphaned by hand are not going anywhere, and one on a lost node may never. Their claims
        // stay.
        if ((set != null && !set.terminating())
                || snapshot.pods().stream()
                        .anyMatch(pod -> (pod.terminating() || pod.controlled()) && !pod.failsToStop(journal.now()))) {
            return Optional.of(Progress.waiting(REASON, "waiting for the StatefulSet and its pods to go"));
        }
        retention.afterDeletion(snapshot, last);
        return Optional.empty();
    }

    private Optional<Progress> handBack(@Nullable LiveSet set, Snapshot snapshot) {
        if (set == null || set.terminating()) return Optional.empty();
        Optional<Progress> cancelling = drain.advance(List.of(), set, snapshot);
        if (cancelling.isPresent()) return cancelling;

        Stored resource = journal.resource();
        ObjectNode plain = Ownership.released(set, resource);
        ObjectNode spec = plain.withObject("/spec");
        if (!isAnothers(set)) Json.put(spec, SetSpec.RETENTION, resource.spec().path(SetSpec.RETENTION));
        // Kubernetes would delete the claims of a pod that is still stopping, drained or not.
        if (spec.has(SetSpec.RETENTION)
                && snapshot.claims().stream()
                        .anyMatch(claim -> DrainMark.of(claim).equals(DrainMark.KEEP)
                                && !set.setSpec().hasOrdinal(claim.ordinal())
                                && snapshot.podMounting(claim).isPresent())) {
            spec.withObjectProperty(SetSpec.RETENTION).put("whenScaled", "Retain");
            journal.warn(
                    "ClaimsKept",
                    "The StatefulSet is handed back with whenScaled: Retain, because an undrained pod is still stopping.");
        }
        // A deletion that turned into a hand-back may have drained pods away already.
        if (!isAnothers(set) && new Options(resource.spec()).drain().isPresent())
            spec.put(
                    "replicas",
                    Math.max(
                            set.setSpec().replicas(),
                            resource.spec().path("replicas").asInt()));
        RolloutStatus held = journal.status().rollout;
        if (held != null) spec.set("updateStrategy", held.strategy());
        Dependents.write(api, Target.replaced(Kind.STATEFUL_SET, plain));
        if (held != null)
            journal.warn(
                    "HandedBackMidRollout",
                    "Not every pod was replaced. If a volume was being added, delete the remaining pods lowest ordinal first.");
        // The spec's strategy could roll the pods to a template that the spec has left behind.
        if (new SetSpec(spec).onDelete() && !new SetSpec(Json.copy(resource.spec())).onDelete())
            journal.warn(
                    "HandedBackOnDelete",
                    "The StatefulSet is left on updateStrategy OnDelete. Check its pod template, then set the strategy that you want.");
        journal.announce("HandedBack", "StatefulSet " + set.name() + " goes on running as a plain StatefulSet");
        if (journal.status().origin == Status.Origin.Created && !resource.spec().has("deletionPolicy"))
            journal.announce(
                    Owners.ORPHANED,
                    "A SteadySet of this name that is created within " + Owners.SUCCESSION.toMinutes()
                            + " minutes counts as having created the StatefulSet");
        return Optional.empty();
    }

    /** Whether a tool has put its own StatefulSet in the SteadySet's place. That manifest then says what the set is to be. */
    private boolean isAnothers(LiveSet set) {
        return journal.status().origin == Status.Origin.Created && Ownership.isInstalledByAnother(set);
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
        Instant deleted = journal.resource().deleted();
        if (journal.now().isBefore(deleted.plus(DISCOVERY_LAG))) return Optional.empty();
        return Optional.of(api.read("apis/" + Keys.API_VERSION)
                .path("resources")
                .valueStream()
                .noneMatch(kind -> kind.path("name").asText().equals("steadysets")
                        && Json.texts(kind.path("verbs")).contains("create")));
    }
}
