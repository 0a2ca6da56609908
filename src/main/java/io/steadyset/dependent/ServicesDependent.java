package io.steadyset.dependent;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.SelectorChangeStatus;
import io.steadyset.api.SteadySetSpec;
import io.steadyset.api.SteadySetStatus.Origin;
import io.steadyset.labelled.pending.FieldOwners;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ownership;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.Applied;
import io.steadyset.set.plan.Owner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which Services a SteadySet should have now: the headless one, and those under {@code services}. A Service that someone else
 * has made or applied is theirs.
 */
public enum ServicesDependent implements Dependent<ManagedSet, Stored> {
    INSTANCE;

    @Override
    public List<Desired<Stored>> desired(ManagedSet set) {
        if (set.mandate().owner().isEmpty()) return List.of();
        Owner owner = set.owner();
        Stream<Stored> ours = set.snapshot().services().stream().filter(owner::owns);
        return switch (set.goal()) {
            case FOLLOW_PLAN -> planned(set).desired();
            // A deletion cannot count on a valid spec, so it ends a
            // change of selector at the labels that the pods have.
            case KEEP ->
                owner.resource().terminating() && set.live() != null
                        ? ours.filter(ServicesDependent::selectsTemporaryLabel)
                                .map(service -> Desired.present(
                                        selecting(service, set.present().setSpec())))
                                .toList()
                        : List.of();
            case DELETE ->
                ours.map(service -> appliedOver(service) ? released(service, owner) : Desired.absent(service))
                        .toList();
            case HAND_BACK -> ours.map(service -> released(service, owner)).toList();
            case LEAVE, LEAVE_CHANGED -> List.of();
        };
    }

    public static ForSpec planned(ManagedSet set) {
        return new ForSpec(
                set.owner(),
                requireNonNull(set.plan().origin()),
                set.snapshot(),
                requireNonNull(set.plan().from()),
                set.target().setSpec().serviceName());
    }

    /**
     * The Services for a spec. The planner lists their differences before there is a plan.
     *
     * @param from has the labels that the pods have now
     */
    public record ForSpec(Owner owner, Origin origin, Snapshot snapshot, SetSpec from, String serviceName) {
        public List<Desired<Stored>> desired() {
            return names().stream().flatMap(name -> desired(name).stream()).toList();
        }

        private Optional<Desired<Stored>> desired(String name) {
            Stored live = snapshot.service(name).orElse(null);
            if (live != null && isSomeoneElses(live)) return Optional.empty();
            if (live != null && appliedOver(live))
                return present(ClusterIp.next(live).orElseGet(() -> handedOver(live)));
            Optional<SteadySetSpec.Service> listed = listed(name);
            if (listed.isPresent())
                return present(service(
                        name, live, Json.copy(listed.get().spec()), listed.get().metadata()));
            if (name.equals(serviceName) || (live != null && givesDnsNames(name)))
                return present(service(name, live, headless(live), null));
            return Optional.ofNullable(live).map(Desired::absent);
        }

        /** The entries under {@code services} that differ from a Service of someone else's. */
        public List<String> conflicts() {
            return names().stream()
                    .filter(name -> snapshot.service(name)
                            .filter(this::isSomeoneElses)
                            .flatMap(live ->
                                    listed(name).filter(entry -> !covers(live.spec(), Json.copy(entry.spec()))))
                            .isPresent())
                    .toList();
        }

        /** The field of the SteadySet that a Service stands for, or stood for. */
        public String field(Desired<Stored> desired) {
            String name = desired.object().name();
            boolean wasListed = desired.exists()
                    ? !name.equals(serviceName)
                            && snapshot.service(name)
                                    .filter(ServicesDependent::appliedOver)
                                    .isPresent()
                    : Applied.on(desired.object()).json().has("spec");
            return listed(name).isPresent() || wasListed ? "services[" + name + "]" : "serviceName";
        }

        public boolean matches(Desired<Stored> desired) {
            return snapshot.service(desired.object().name())
                    .filter(live -> INSTANCE.matches(live, desired))
                    .isPresent();
        }

        private Set<String> names() {
            Set<String> names = new TreeSet<>();
            owner.spec()
                    .services()
                    .forEach(service -> names.add(service.metadata().name()));
            snapshot.services().forEach(service -> names.add(service.name()));
            if (!serviceName.isEmpty()) names.add(serviceName);
            return names;
        }

        private Optional<SteadySetSpec.Service> listed(String name) {
            return owner.spec().services().stream()
                    .filter(service -> service.metadata().name().equals(name))
                    .reduce((first, last) -> last);
        }

        /** A Service that the operator made for these pods and handed back is ours again, if nobody has written it since. */
        private boolean isSomeoneElses(Stored service) {
            List<String> writers = service.metadata()
                    .path("managedFields")
                    .valueStream()
                    .filter(entry -> entry.path("fieldsV1").has("f:spec"))
                    .map(entry -> entry.path("manager").asText())
                    .toList();
            boolean handedBack = writers.equals(List.of(Keys.FIELD_MANAGER))
                    && service.label(Keys.OWNER).isEmpty()
                    && service.owners().isEmpty()
                    && !appliedOver(service)
                    && Selector.serves(service, from.podLabels());
            return !owner.owns(service) && !handedBack;
        }

        /** A pod keeps its DNS name under the Service that it was created with. */
        private boolean givesDnsNames(String name) {
            LiveSet set = snapshot.set();
            return (set != null && set.setSpec().serviceName().equals(name))
                    || snapshot.pods().stream().anyMatch(pod -> pod.subdomain().equals(name));
        }

        /** A Service that is there keeps its ports and its cluster IP, which cannot be taken away. */
        private static ObjectNode headless(@Nullable Stored live) {
            return live == null
                    ? Json.object().put("clusterIP", "None")
                    : Json.copy(live.spec()).without("selector");
        }

        /** The API server keeps the cluster IP and the node ports that an update leaves out. */
        private ObjectNode service(
                String name, @Nullable Stored live, ObjectNode spec, SteadySetSpec.@Nullable Metadata listed) {
            if (!spec.has("selector") && !spec.path("type").asText().equals("ExternalName"))
                spec.set("selector", Json.tree(from.serviceSelector()));
            if (spec.path("selector") instanceof ObjectNode selector) followPods(selector);
            ObjectNode service = live == null
                    ? Json.object().put("apiVersion", "v1").put("kind", "Service")
                    : live.json().deepCopy();
            service.withObject("/metadata")
                    .put("name", name)
                    .put("namespace", owner.resource().namespace());
            Applied applied = Applied.on(new Stored.Any(service));
            applied.merge(service, "labels", listed == null ? Map.of() : listed.labels());
            applied.merge(service, "annotations", listed == null ? Map.of() : listed.annotations());
            // The digest shows any edit of the entry, also in the fields that matches does not compare.
            if (listed != null) applied.json().put("spec", Json.digest(spec));
            applied.writeTo(service);
            return owner.marked(new Stored.Any(service), origin).set("spec", spec);
        }

        /** A selector that is written for the pods' next labels would match no pod until they have those. */
        private void followPods(ObjectNode selector) {
            SelectorChangeStatus change = owner.status().selectorChange;
            if (change != null
                    && change.phase() == SelectorChangeStatus.Phase.Bridged
                    && change.keys().stream().anyMatch(selector::has))
                selector.remove(change.keys()).put(Keys.BRIDGE, owner.resource().uid());
            SetSpec next = owner.resource().setSpec();
            Json.mergePatch(Json.tree(from.podLabels()), next.template().at("/metadata/labels"))
                    .forEachEntry((key, value) -> {
                        if (value.equals(selector.get(key)) && !from.selector().equals(next.selector())) {
                            selector.remove(key);
                            from.serviceSelector().forEach(selector::put);
                        }
                    });
        }

        /** The defaults that the operator owns would make the applier's next edit of them a conflict. */
        private ObjectNode handedOver(Stored service) {
            ObjectNode released = Ownership.released(service, owner.resource());
            released.withObject("/metadata").set("managedFields", FieldOwners.withoutOurs(service));
            return released;
        }

        private static Optional<Desired<Stored>> present(ObjectNode service) {
            return Optional.of(Desired.present(new Stored.Any(service)));
        }
    }

    /** Only the main fields of the spec are compared, since the server may drop others. */
    @Override
    public boolean matches(Stored actual, Desired<Stored> desired) {
        Stored wanted = desired.object();
        return actual.terminating()
                || (desired.exists()
                        && actual.metadata().equals(wanted.metadata())
                        && covers(actual.spec(), Json.copy(wanted.spec()).retain("type", "selector", "ports"))
                        && actual.spec().path("selector").size()
                                == wanted.spec().path("selector").size());
    }

    /** Whether {@code live} has all that {@code wanted} says. The server drops or replaces zero values. */
    private static boolean covers(JsonNode live, JsonNode wanted) {
        if (wanted.isArray())
            return wanted.isEmpty()
                    || (live.size() == wanted.size()
                            && IntStream.range(0, wanted.size())
                                    .allMatch(at -> covers(live.path(at), wanted.path(at))));
        if (wanted.isObject())
            return wanted.propertyStream().allMatch(field -> covers(live.path(field.getKey()), field.getValue()));
        return wanted.equals(live)
                || wanted.isNull()
                || Set.of("", "0").contains(wanted.asText())
                || (live.isMissingNode() && wanted.asText().equals("false"));
    }

    /** Whether someone has since applied a manifest over a Service of ours. */
    private static boolean appliedOver(Stored service) {
        List<String> ours = Json.texts(Applied.on(service).json().path("annotations"));
        return Ownership.APPLIERS_MARKS.stream()
                        .anyMatch(key -> !service.annotation(key).isEmpty() && !ours.contains(key))
                || service.metadata()
                        .path("managedFields")
                        .valueStream()
                        .anyMatch(entry -> entry.path("operation").asText().equals("Apply")
                                && entry.path("fieldsV1").has("f:spec"));
    }

    public static boolean selectsTemporaryLabel(Stored service) {
        return service.spec().path("selector").has(Keys.BRIDGE);
    }

    private static Stored selecting(Stored service, SetSpec live) {
        ObjectNode copy = service.json().deepCopy();
        ObjectNode selector = copy.withObject("/spec/selector").without(Keys.BRIDGE);
        live.serviceSelector().forEach(selector::put);
        return new Stored.Any(copy);
    }

    private static Desired<Stored> released(Stored service, Owner owner) {
        return Desired.present(new Stored.Any(Ownership.released(ClusterIp.restored(service), owner.resource())));
    }

    @Override
    public Kind kind(ManagedSet set) {
        return Kind.SERVICE;
    }

    @Override
    public Optional<Stored> actual(ManagedSet set, String name) {
        return set.snapshot().service(name);
    }

    @Override
    public boolean patches(Stored actual, Stored desired) {
        return false;
    }
}
