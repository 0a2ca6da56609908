package io.steadyset.operation.deletion;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Status;
import io.steadyset.api.Status.Origin;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Journal;
import io.steadyset.operation.Progress;
import io.steadyset.plan.Ownership;
import io.steadyset.plan.ServicePlanner;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the marks of {@link Ownership} on a SteadySet's set and Services, ahead of any plan and even while it is
 * paused, since a deletion goes by them. That is also how a SteadySet that was restored from a backup gets back what was
 * its own.
 */
public record Owners(Api api, Journal journal) {
    /** The reason of the Event that a hand-back leaves for a SteadySet that is being replaced. */
    static final String ORPHANED = "Orphaned";

    static final Duration SUCCESSION = Duration.ofMinutes(5);

    /**
     * Empty if there is nothing to write.
     *
     * @param failing whether the last reconciles have failed too, so that an error is unlikely to pass by itself
     */
    public Optional<Progress> mark(@Nullable LiveSet set, boolean failing) {
        Stored resource = journal.resource();
        Status status = journal.status();
        if (status.namespaceUid == null)
            status.namespaceUid = api.get(Kind.NAMESPACE, "", resource.namespace())
                    .map(Stored.Any::new)
                    .map(Stored::uid)
                    .orElse(null);
        // A set that was stored with no origin has the label alone.
        LiveSet own = set != null
                        && (Ownership.owns(resource, set)
                                || (!set.label(Keys.OWNER).isEmpty()
                                        && set.annotation(Keys.ORIGIN).isEmpty()))
                ? set
                : null;
        if (status.origin == null && set != null && own == null) {
            if (replacesCreatorOf(set)) status.origin = Origin.Created;
        } else if (status.origin == null) {
            status.origin = earlierOrigin(own).orElse(null);
            if (status.origin != null) status.leftovers = true;
        }
        Origin origin = status.origin;
        if (origin == null || (set != null && own == null)) return Optional.empty();
        try {
            if (origin == Origin.TakenOver) noteTakeover();
            if (own != null) return markSet(own, origin);
            markServices(
                    Keys.OWNER + "," + Keys.OWNER + "!=" + resource.uid(),
                    service -> Ownership.owns(resource, service),
                    origin);
            return Optional.empty();
        } catch (ApiError e) {
            // The plan has the marks too, and reports the error without holding up the rest.
            if (e.refusedOnItsMerits() || (failing && !e.outdated())) return Optional.empty();
            throw e;
        }
    }

    private Optional<Origin> earlierOrigin(@Nullable LiveSet set) {
        Stored resource = journal.resource();
        if (set != null)
            return Ownership.origin(resource, set)
                    .or(() -> Optional.of(set.ownedBy(resource.uid()) ? Origin.Created : Origin.TakenOver));
        return Ownership.origin(resource, resource)
                .or(() -> ServicePlanner.names(resource).stream()
                        .flatMap(name -> api.get(Kind.SERVICE, resource.namespace(), name).stream())
                        .flatMap(service -> Ownership.origin(resource, new Stored.Any(service)).stream())
                        .findFirst());
    }

    /** The set goes last, since its label is what finds the rest. */
    private Optional<Progress> markSet(LiveSet set, Origin origin) {
        Stored resource = journal.resource();
        if (marked(set, origin).equals(set.json())) return Optional.empty();
        String former = set.label(Keys.OWNER);
        if (!former.equals(resource.uid())) journal.status().leftovers = true;
        journal.commit();
        markServices(Keys.OWNER + "=" + former, any -> true, origin);
        if (!former.equals(resource.uid())) new OrphanMarker(api, journal).remove(former);
        Dependents.write(api, Target.replaced(Kind.STATEFUL_SET, marked(set, origin)));
        return Optional.of(Progress.acted("Updating", "marking the StatefulSet as the SteadySet's"));
    }

    private void markServices(String labels, Predicate<Stored> ours, Origin origin) {
        api.list(Kind.SERVICE, journal.resource().namespace(), labels).stream()
                .map(Stored.Any::new)
                .filter(service ->
                        ours.test(service) && !marked(service, origin).equals(service.json()))
                .forEach(service -> Dependents.write(api, Target.replaced(Kind.SERVICE, marked(service, origin))));
    }

    private ObjectNode marked(Stored object, Origin origin) {
        ObjectNode copy = object.json().deepCopy();
        Ownership.mark(copy, journal.resource(), origin, journal.status().namespaceUid);
        return copy;
    }

    /** A backup may have the SteadySet without its status or its set, which would then count as created. */
    private void noteTakeover() {
        String text = Ownership.text(journal.resource(), Origin.TakenOver);
        try {
            if (!journal.resource().annotation(Keys.ORIGIN).equals(text)) journal.annotate(Keys.ORIGIN, text);
        } catch (ApiError e) {
            if (!e.refusedOnItsMerits()) throw e;
            journal.tryAgainLater();
        }
    }

    /** {@code kubectl replace --force --cascade=orphan} hands the set back, which leaves nothing on it. */
    private boolean replacesCreatorOf(LiveSet set) {
        Stored resource = journal.resource();
        String fields = "involvedObject.kind=SteadySet,involvedObject.name=" + resource.name() + ",reason=" + ORPHANED;
        return api.read(Kind.EVENT.path(resource.namespace()) + "?fieldSelector=" + Names.encode(fields))
                .path("items")
                .valueStream()
                .map(event -> new Stored.Any(Json.copy(event)).created())
                .anyMatch(handedBack -> !handedBack.isBefore(set.created())
                        && handedBack.plus(SUCCESSION).isAfter(resource.created()));
    }
}
