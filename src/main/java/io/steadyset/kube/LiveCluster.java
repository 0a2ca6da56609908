package io.steadyset.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.step.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** The API server, for the code that has no client of its own. */
public record LiveCluster(Api api, Directory directory) implements Cluster {
    @Override
    public Optional<ObjectNode> get(Kind kind, String namespace, String name) {
        return api.get(kind, namespace, name);
    }

    @Override
    public List<ObjectNode> list(Kind kind, String namespace, String labelSelector) {
        try {
            return api.list(kind, namespace, labelSelector);
        } catch (ApiError e) {
            // A CRD goes only after its resources, and the CRDs of an uninstall go in any order.
            if (e.code() == 404 && Kind.OURS.contains(kind)) return List.of();
            throw e;
        }
    }

    @Override
    public List<Stored> listIfAllowed(Kind kind, String namespace) {
        return api.listIfAllowed(kind, namespace);
    }

    @Override
    public List<Stored> metadataIfAllowed(Kind kind, String namespace) {
        return api.metadataIfAllowed(kind, namespace);
    }

    @Override
    public List<Stored> where(Kind kind, String namespace, Predicate<Stored> wanted) {
        List<Stored> found = new ArrayList<>();
        api.forEach(
                kind,
                namespace,
                json -> Optional.<Stored>of(new Stored.Any(json)).filter(wanted).ifPresent(found::add));
        return found;
    }

    @Override
    public Optional<List<Pod>> podsCreated(String since, Pod until) {
        List<Pod> created = new CopyOnWriteArrayList<>();
        boolean whole = api.replay(Kind.POD, until.namespace(), since, event -> {
            Pod pod = new Pod(Json.copy(event.path("object")));
            if (event.path("type").asText().equals("ADDED")) created.add(pod);
            return pod.resourceVersion().equals(until.resourceVersion());
        });
        return whole ? Optional.of(created) : Optional.empty();
    }

    @Override
    public String log(Pod pod, String container, int lines, int bytes) {
        return api.log(pod, container, lines, bytes);
    }

    @Override
    public ObjectNode read(String path) {
        return api.read(path);
    }

    @Override
    public List<String> namesSeen(Kind kind, String namespace, String prefix) {
        return directory.startingWith(kind, namespace, prefix);
    }

    @Override
    public ObjectNode dryRun(Write write) {
        return api.dryRun(write);
    }
}
