package io.steadyset.owned.deletion;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Ownership;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.Owner;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.StatusNotStored;
import io.steadyset.step.Step;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Keeps the marks of {@link Ownership} on a SteadySet's set and Services. A deletion goes by these marks, so this runs ahead of
 * any plan, and during a pause. It is also how a SteadySet that was restored from a backup gets back what was its own.
 */
public record Owners(ManagedSet set, Step step, Owner owner) {
    /** How long after a hand-back a new SteadySet counts as the replacement of the old one. */
    static final Duration SUCCESSION = Duration.ofMinutes(5);

    public static Next run(ManagedSet set, Step step) {
        return new Owners(set, step, set.owner()).keep();
    }

    private Next keep() {
        SteadySetStatus status = owner.status();
        boolean foreign = set.live() != null && owner.isForeign(set.present());
        if (status.namespaceUid == null)
            status.namespaceUid = step.cluster()
                    .find(Kind.NAMESPACE, "", set.name().namespace())
                    .map(Stored::uid)
                    .orElse(null);
        if (status.origin == null) {
            status.origin = (foreign ? creatorReplaced() : earlierOrigin()).orElse(null);
            if (status.origin != null && !foreign) status.leftovers = true;
        }
        SteadySetStatus.Origin origin = status.origin;
        if (origin == null || foreign) return Next.IDLE;
        try {
            noteTakeover(origin);
            if (set.live() != null) return markSet(set.present(), origin);
            markServices(Keys.OWNER + "," + Keys.OWNER + "!=" + owner.resource().uid(), owner::owns, origin);
            return Next.IDLE;
        } catch (ApiError e) {
            return failed(e);
        } catch (StatusNotStored e) {
            return failed(e.error());
        }
    }

    /** The plan's update of the set carries the same marks, so a lasting error is reported there. */
    private Next failed(ApiError error) {
        if (error.refusedOnItsMerits() || (step.failing() && !error.outdated())) return new Next.Blocked(Lock.NOTHING);
        throw error;
    }

    private Optional<SteadySetStatus.Origin> earlierOrigin() {
        SteadySet resource = owner.resource();
        LiveSet live = set.live();
        if (live != null)
            return Ownership.origin(resource, live)
                    .or(() -> Optional.of(
                            live.ownedBy(resource.uid())
                                    ? SteadySetStatus.Origin.Created
                                    : SteadySetStatus.Origin.TakenOver));
        return Ownership.origin(resource, resource)
                .or(() -> resource.serviceNames().stream()
                        .flatMap(name -> step.cluster().find(Kind.SERVICE, resource.namespace(), name).stream())
                        .flatMap(service -> Ownership.origin(resource, service).stream())
                        .findFirst());
    }

    /** {@code kubectl replace --force --cascade=orphan} hands the set back, which leaves nothing on the set but an Event. */
    private Optional<SteadySetStatus.Origin> creatorReplaced() {
        Stored resource = owner.resource();
        String fields = "involvedObject.kind=SteadySet,involvedObject.name=" + resource.name() + ",reason="
                + EventReason.Orphaned;
        return step.cluster()
                .read(Kind.EVENT.path(resource.namespace()) + "?fieldSelector=" + Names.encode(fields))
                .path("items")
                .valueStream()
                .map(event -> new Stored.Any(Json.copy(event)).created())
                .filter(handedBack -> !handedBack.isBefore(set.present().created())
                        && handedBack.plus(SUCCESSION).isAfter(resource.created()))
                .findFirst()
                .map(any -> SteadySetStatus.Origin.Created);
    }

    /** The set is marked last, since its label is what finds the rest. */
    private Next markSet(LiveSet live, SteadySetStatus.Origin origin) {
        if (owner.marked(live, origin).equals(live.json())) return Next.IDLE;
        String former = live.label(Keys.OWNER);
        boolean inherited = !former.equals(owner.resource().uid());
        if (inherited) owner.status().leftovers = true;
        step.store();
        markServices(Keys.OWNER + "=" + former, any -> true, origin);
        if (inherited) new OrphanMarker(set, step).remove(former);
        StatefulSetDependent.follow(set, step);
        return Next.acted(Activity.Updating, "marking the StatefulSet as the SteadySet's");
    }

    private void markServices(String labels, Predicate<Stored> ours, SteadySetStatus.Origin origin) {
        for (Stored service : step.cluster().findAll(Kind.SERVICE, set.name().namespace(), labels)) {
            ObjectNode marked = owner.marked(service, origin);
            if (ours.test(service) && !marked.equals(service.json())) step.write(Write.replaced(Kind.SERVICE, marked));
        }
    }

    /** A backup may have the SteadySet without its status or its set. Without this note, the set would then count as created. */
    private void noteTakeover(SteadySetStatus.Origin origin) {
        Stored resource = owner.resource();
        String text = Ownership.text(resource, origin);
        if (origin != SteadySetStatus.Origin.TakenOver
                || resource.annotation(Keys.ORIGIN).equals(text)) return;
        if (step.tryWrite(Write.metadataIfUnchanged(
                        Kind.STEADY_SET, resource, "annotations", Json.object().put(Keys.ORIGIN, text)))
                .isPresent()) step.tryAgainLater();
    }
}
