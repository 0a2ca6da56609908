package io.steadyset.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A namespace as a backup tool such as Velero saves and restores it: without terminating objects, and with new UIDs, no
 * owner references, and the status written after the create, if at all.
 */
public record Backup(Map<Kind, List<Stored>> objects) {
    private static final List<Kind> ORDER = List.of(
            Kind.CLAIM,
            Kind.POD,
            Kind.REVISION,
            Kind.BUDGET,
            Kind.SERVICE,
            Kind.CHANGE,
            Kind.STATEFUL_SET,
            Kind.STEADY_SET,
            Kind.MIGRATION);

    public static Backup of(Workload workload) {
        return new Backup(ORDER.stream()
                .collect(Collectors.toMap(
                        kind -> kind,
                        kind -> workload.all(kind).stream()
                                .filter(object -> !object.terminating())
                                .toList())));
    }

    public Backup without(Kind... kinds) {
        Map<Kind, List<Stored>> rest = new HashMap<>(objects);
        Stream.of(kinds).forEach(kind -> rest.put(kind, List.of()));
        return new Backup(rest);
    }

    public Backup only(Predicate<Stored> wanted) {
        Map<Kind, List<Stored>> rest = new HashMap<>(objects);
        rest.replaceAll((kind, saved) -> saved.stream().filter(wanted).toList());
        return new Backup(rest);
    }

    public void restoreTo(Workload target, boolean withStatus) {
        for (Kind kind : ORDER) {
            for (Stored saved : objects.get(kind)) {
                try {
                    if (kind == Kind.CLAIM) target.restore(new Claim(saved.json()), saved.name());
                    else create(target, kind, saved, withStatus);
                } catch (ApiError e) {
                    if (!e.alreadyExists()) throw e;
                }
            }
        }
    }

    private static void create(Workload target, Kind kind, Stored saved, boolean withStatus) {
        Api api = target.cluster().api.as("restore");
        ObjectNode object = saved.json().deepCopy().without("status");
        object.withObject("/metadata")
                .retain("name", "labels", "annotations", "finalizers")
                .put("namespace", target.namespace());
        if (kind == Kind.POD) object.withObject("/spec").remove("nodeName");
        if (kind == Kind.SERVICE && !saved.spec().path("clusterIP").asText().equals("None"))
            object.withObject("/spec").remove(List.of("clusterIP", "clusterIPs"));
        Stored created = new Stored.Any(api.create(kind, object));
        if (!withStatus || !Kind.OURS.contains(kind)) return;
        api.send(
                "PATCH",
                kind.path(created) + "/status",
                "application/json-patch+json",
                Json.array(Stream.of(
                        Json.object().put("op", "add").put("path", "/status").set("value", saved.status()))));
    }
}
