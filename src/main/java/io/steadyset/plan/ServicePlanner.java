package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.api.Reason;
import io.steadyset.api.SelectorChangeStatus;
import io.steadyset.api.Status.Origin;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.plan.ServiceWrite.Action;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the headless Service and those under {@code services}. One that someone else made or applied is theirs. */
public final class ServicePlanner {
    private static final List<String> APPLIED_BY_OTHERS = List.of(
            "kubectl.kubernetes.io/last-applied-configuration",
            "meta.helm.sh/release-name",
            "argocd.argoproj.io/tracking-id");

    private final Snapshot snapshot;
    private final Stored resource;
    private final @Nullable SelectorChangeStatus selectorChange;
    private final Origin origin;
    private final @Nullable String namespaceUid;
    private final Draft draft;
    private final List<ServiceWrite> writes = new ArrayList<>();

    ServicePlanner(Snapshot snapshot, Desired desired, Origin origin, Draft draft) {
        this.snapshot = snapshot;
        this.resource = desired.resource();
        this.selectorChange = desired.status().selectorChange;
        this.origin = origin;
        this.namespaceUid = desired.status().namespaceUid;
        this.draft = draft;
    }

    /** The names of the Services that a resource asks for. */
    public static Set<String> names(Stored resource) {
        return Stream.concat(
                        Stream.of(resource.spec().path("serviceName")),
                        new Options(resource.spec()).services().stream().map(service -> service.at("/metadata/name")))
                .map(JsonNode::asText)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
    }

    /** Whether someone has since applied a manifest over a Service of ours. */
    public static boolean appliedOver(Stored service) {
        List<String> ours = Json.texts(Applied.on(service).json().path("annotations"));
        return APPLIED_BY_OTHERS.stream()
                        .anyMatch(key -> !service.annotation(key).isEmpty() && !ours.contains(key))
                || service.metadata()
                        .path("managedFields")
                        .valueStream()
                        .anyMatch(entry -> entry.path("operation").asText().equals("Apply")
                                && entry.path("fieldsV1").has("f:spec"));
    }

    List<ServiceWrite> plan(SetSpec from, SetSpec spec) {
        Map<String, JsonNode> listed = new LinkedHashMap<>();
        new Options(resource.spec())
                .services()
                .forEach(service -> listed.put(service.at("/metadata/name").asText(), service));
        Set<String> names = new TreeSet<>(listed.keySet());
        if (!spec.serviceName().isEmpty()) names.add(spec.serviceName());
        snapshot.services().forEach(service -> names.add(service.name()));

        for (String name : names) {
            Stored live = snapshot.services().stream()
                    .filter(service -> service.name().equals(name))
                    .findFirst()
                    .orElse(null);
            JsonNode wanted = listed.get(name);
            String field = wanted == null && name.equals(spec.serviceName()) ? "serviceName" : "services[" + name + "]";
            if (live != null && !Ownership.owns(resource, live) && !wasHandedBack(live, from)) {
                if (wanted != null && !covers(live.spec(), wanted.path("spec"))) {
                    draft.refuse(
                            Reason.NameConflict,
                            field,
                            "Service " + name + " belongs to someone else and differs from this entry",
                            "Remove the entry, rename it, or delete that Service.");
                }
            } else if (live != null && appliedOver(live)) {
                writes.add(new ServiceWrite(
                        Action.UPDATE, new Stored.Any(ClusterIp.next(live).orElseGet(() -> handedOver(live))), field));
            } else if (wanted != null) {
                write(name, wanted, live, from, field);
            } else if (name.equals(spec.serviceName())) {
                write(name, headless(live), live, from, field);
            } else if (live != null && inUse(name)) {
                write(name, headless(live), live, from, "serviceName");
            } else if (live != null && !live.terminating()) {
                writes.add(new ServiceWrite(
                        Action.DELETE, live, Applied.on(live).json().has("spec") ? field : "serviceName"));
            }
        }
        return writes;
    }

    /** The defaults that we own would make its applier's next edit of them a conflict. */
    private ObjectNode handedOver(Stored service) {
        ObjectNode released = Ownership.released(service, resource);
        released.withObject("/metadata")
                .set(
                        "managedFields",
                        Json.array(service.metadata()
                                .path("managedFields")
                                .valueStream()
                                .filter(entry -> !entry.path("manager").asText().equals(Keys.FIELD_MANAGER))));
        return released;
    }

    /** One that the operator made for these pods, and that nobody else has written since. */
    private static boolean wasHandedBack(Stored service, SetSpec from) {
        List<String> writers = service.metadata()
                .path("managedFields")
                .valueStream()
                .filter(entry -> entry.path("fieldsV1").has("f:spec"))
                .map(entry -> entry.path("manager").asText())
                .toList();
        return writers.equals(List.of(Keys.FIELD_MANAGER))
                && service.label(Keys.OWNER).isEmpty()
                && service.owners().isEmpty()
                && !appliedOver(service)
                && Selector.serves(service, from.podLabels());
    }

    /** A pod keeps its DNS name under the Service that it was created with. */
    private boolean inUse(String name) {
        LiveSet set = snapshot.set();
        return (set != null && set.setSpec().serviceName().equals(name))
                || snapshot.pods().stream().anyMatch(pod -> pod.subdomain().equals(name));
    }

    /** A Service that is there keeps its ports and its cluster IP, which cannot be taken away. */
    private static JsonNode headless(@Nullable Stored live) {
        ObjectNode service = Json.object();
        service.set(
                "spec",
                live == null
                        ? Json.object().put("clusterIP", "None")
                        : Json.copy(live.spec()).without("selector"));
        return service;
    }

    private void write(String name, JsonNode wanted, @Nullable Stored live, SetSpec from, String field) {
        ObjectNode spec = Json.copy(wanted.path("spec"));
        if (!spec.has("selector") && !spec.path("type").asText().equals("ExternalName"))
            spec.set("selector", Json.tree(from.serviceSelector()));
        if (spec.path("selector") instanceof ObjectNode selector) followPods(selector, from);
        ObjectNode service = live == null
                ? Json.object().put("apiVersion", "v1").put("kind", "Service")
                : live.json().deepCopy();
        service.withObject("/metadata").put("name", name).put("namespace", resource.namespace());
        Applied applied = Applied.on(new Stored.Any(service));
        for (String map : List.of("labels", "annotations"))
            applied.merge(service, map, Json.strings(wanted.path("metadata").path(map)));
        // The digest shows any edit. Only the main fields are compared with the live ones, since the server may drop
        // others.
        if (wanted.has("metadata")) applied.json().put("spec", Json.digest(spec));
        applied.writeTo(service);
        Ownership.mark(service, resource, origin, namespaceUid);
        if (live != null
                && (live.terminating()
                        || (service.equals(live.json())
                                && covers(live.spec(), spec.deepCopy().retain("type", "selector", "ports"))
                                && live.spec().path("selector").size()
                                        == spec.path("selector").size()))) return;
        // The API server keeps the cluster IP and node ports that an update leaves out.
        service.set("spec", spec);
        writes.add(new ServiceWrite(live == null ? Action.CREATE : Action.UPDATE, new Stored.Any(service), field));
    }

    /** A selector that is written for the pods' next labels would match none of them until they have those. */
    private void followPods(ObjectNode selector, SetSpec from) {
        if (selectorChange != null
                && selectorChange.phase() == SelectorChangeStatus.Phase.Bridged
                && selectorChange.keys().stream().anyMatch(selector::has)) {
            selector.remove(selectorChange.keys()).put(Keys.BRIDGE, resource.uid());
        }
        JsonNode next = resource.spec().at("/template/metadata/labels");
        Json.mergePatch(Json.tree(from.podLabels()), next).forEachEntry((key, value) -> {
            if (value.equals(selector.get(key))
                    && !from.selector().json().equals(resource.spec().path("selector"))) {
                selector.remove(key);
                from.serviceSelector().forEach(selector::put);
            }
        });
    }

    /** Whether {@code live} has all that {@code wanted} says. The server drops or replaces zero values. */
    private static boolean covers(JsonNode live, JsonNode wanted) {
        if (wanted.isArray()) {
            return wanted.isEmpty()
                    || (live.size() == wanted.size()
                            && IntStream.range(0, wanted.size())
                                    .allMatch(at -> covers(live.path(at), wanted.path(at))));
        }
        if (wanted.isObject())
            return wanted.propertyStream().allMatch(field -> covers(live.path(field.getKey()), field.getValue()));
        return wanted.equals(live)
                || wanted.isNull()
                || Set.of("", "0").contains(wanted.asText())
                || (live.isMissingNode() && wanted.asText().equals("false"));
    }
}
