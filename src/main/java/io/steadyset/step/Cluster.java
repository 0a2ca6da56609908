package io.steadyset.step;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads and dry runs. None changes anything, and each is a request to the API server unless it says otherwise. */
public interface Cluster {
    Optional<ObjectNode> get(Kind kind, String namespace, String name);

    List<ObjectNode> list(Kind kind, String namespace, String labelSelector);

    /** For a kind that an optional role covers. Without that role, the list is empty. */
    List<Stored> listIfAllowed(Kind kind, String namespace);

    /** As {@link #listIfAllowed}, with only the metadata of each object. */
    List<Stored> metadataIfAllowed(Kind kind, String namespace);

    /** Reads a whole kind in pages, and keeps only the wanted objects. */
    List<Stored> where(Kind kind, String namespace, Predicate<Stored> wanted);

    /** The pods that were created between a resource version and this pod's. Empty if the server no longer knows. */
    Optional<List<Pod>> podsCreated(String since, Pod until);

    /** The end of a container's current log; empty if its node does not give that promptly. */
    String log(Pod pod, String container, int lines, int bytes);

    ObjectNode read(String path);

    /** The names that a watch has seen, with no request. They may only show that there is nothing to do, or what to read. */
    List<String> namesSeen(Kind kind, String namespace, String prefix);

    /** The answer that this write would get. Throws the error that it would get. */
    ObjectNode dryRun(Write write);

    default void dryRun(List<? extends Write> writes) {
        writes.forEach(this::dryRun);
    }

    /** The error that this write would get, if any. */
    default Optional<ApiError> errorOf(Write write) {
        try {
            dryRun(write);
            return Optional.empty();
        } catch (ApiError e) {
            return Optional.of(e);
        }
    }

    default Optional<Stored> find(Kind kind, String namespace, String name) {
        return get(kind, namespace, name).map(Stored.Any::new);
    }

    default List<Stored> findAll(Kind kind, String namespace, String labelSelector) {
        return list(kind, namespace, labelSelector).stream()
                .<Stored>map(Stored.Any::new)
                .toList();
    }

    default boolean seen(Kind kind, String namespace, String name) {
        return namesSeen(kind, namespace, name).contains(name);
    }
}
