package io.steadyset.operation.deletion;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Status.Origin;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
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
public final class Owners implements Operation {
    /** The reason of the Event that a hand-back leaves for a SteadySet that is being replaced. */
    static final String ORPHANED = "Orphaned";

    static final Duration SUCCESSION = Duration.ofMinutes(5);

    @Override
    public Step next(View view) {
        Stored resource = view.resource();
        LiveSet set = view.set();
        String namespaceUid = Optional.ofNullable(view.status().namespaceUid)
                .or(() -> view.cluster()
                        .get(Kind.NAMESPACE, "", resource.namespace())
                        .map(Stored::uid))
                .orElse(null);
        // A set that was stored with no origin has the label alone.
        boolean foreign = set != null
                && !Ownership.owns(resource, set)
                && (set.label(Keys.OWNER).isEmpty()
                        || !set.annotation(Keys.ORIGIN).isEmpty());
        Origin origin = Optional.ofNullable(view.status().origin)
                .or(() -> foreign ? creatorReplaced(view) : earlierOrigin(view))
                .orElse(null);
        boolean restored = view.status().origin == null && origin != null && !foreign;
        Step noted = Step.begin().edit(status -> {
            status.namespaceUid = namespaceUid;
            status.origin = origin;
            if (restored) status.leftovers = true;
        });
        return origin == null || foreign ? noted : noted.then(new Marks(view, origin, namespaceUid).write());
    }

    private static Optional<Origin> earlierOrigin(View view) {
        Stored resource = view.resource();
        LiveSet set = view.set();
        if (set != null)
            return Ownership.origin(resource, set)
                    .or(() -> Optional.of(set.ownedBy(resource.uid()) ? Origin.Created : Origin.TakenOver));
        return Ownership.origin(resource, resource)
                .or(() -> ServicePlanner.names(resource).stream()
                        .flatMap(name -> view.cluster().get(Kind.SERVICE, resource.namespace(), name).stream())
                        .flatMap(service -> Ownership.origin(resource, service).stream())
                        .findFirst());
    }

    /** {@code kubectl replace --force --cascade=orphan} hands the set back, which leaves nothing on it. */
    private static Optional<Origin> creatorReplaced(View view) {
        Stored resource = view.resource();
        String fields = "involvedObject.kind=SteadySet,involvedObject.name=" + resource.name() + ",reason=" + ORPHANED;
        return view.cluster()
                .read(Kind.EVENT.path(resource.namespace()) + "?fieldSelector=" + Names.encode(fields))
                .path("items")
                .valueStream()
                .map(event -> new Stored.Any(Json.copy(event)).created())
                .filter(handedBack -> !handedBack.isBefore(view.presentSet().created())
                        && handedBack.plus(SUCCESSION).isAfter(resource.created()))
                .findFirst()
                .map(any -> Origin.Created);
    }

    private record Marks(View view, Origin origin, @Nullable String namespaceUid) {
        Step write() {
            Stored resource = view.resource();
            LiveSet set = view.set();
            Step marks = set != null
                    ? onSet(set)
                    : onServices(
                            Keys.OWNER + "," + Keys.OWNER + "!=" + resource.uid(),
                            service -> Ownership.owns(resource, service));
            return takeoverNote().then(marks).ifFailed(any -> true, this::failed);
        }

        /** The plan's update of the set carries the same marks, so a lasting error is reported there. */
        private Step failed(ApiError error) {
            return error.refusedOnItsMerits() || (view.recent().failing() && !error.outdated())
                    ? Step.begin().blocked(Lock.NOTHING)
                    : Step.ABORT;
        }

        /** The set goes last, since its label is what finds the rest. */
        private Step onSet(LiveSet set) {
            if (marked(set).equals(set.json())) return Step.IDLE;
            String former = set.label(Keys.OWNER);
            boolean inherited = !former.equals(view.resource().uid());
            return (inherited ? Step.begin().edit(status -> status.leftovers = true) : Step.begin())
                    .store(null, this::failed)
                    .then(onServices(Keys.OWNER + "=" + former, any -> true))
                    .then(inherited ? OrphanMarker.remove(view, former) : Step.IDLE)
                    .write(Target.replaced(Kind.STATEFUL_SET, marked(set)))
                    .acted("Updating", "marking the StatefulSet as the SteadySet's");
        }

        private Step onServices(String labels, Predicate<Stored> ours) {
            return Step.begin()
                    .write(view.cluster().list(Kind.SERVICE, view.resource().namespace(), labels).stream()
                            .filter(service ->
                                    ours.test(service) && !marked(service).equals(service.json()))
                            .map(service -> Target.replaced(Kind.SERVICE, marked(service)))
                            .toList());
        }

        private ObjectNode marked(Stored object) {
            ObjectNode copy = object.json().deepCopy();
            Ownership.mark(copy, view.resource(), origin, namespaceUid);
            return copy;
        }

        /** A backup may have the SteadySet without its status or its set, which would then count as created. */
        private Step takeoverNote() {
            String text = Ownership.text(view.resource(), Origin.TakenOver);
            if (origin != Origin.TakenOver
                    || view.stored().annotation(Keys.ORIGIN).equals(text)) return Step.IDLE;
            return Step.begin()
                    .write(Target.metadata(
                            view.kind(),
                            view.stored(),
                            "annotations",
                            Json.object().put(Keys.ORIGIN, text)))
                    .ifRefused(error -> Step.begin().tryAgainLater());
        }
    }
}
