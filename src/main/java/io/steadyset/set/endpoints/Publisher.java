package io.steadyset.set.endpoints;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.Observer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings one set's {@link Slices} up to date, from the cluster alone.
 *
 * @param invalid the slices that the API server's own validation has refused, which it would do again
 */
public record Publisher(Observer observer, Consumer<Write> writer, Map<Stored, ApiError> invalid) {
    /** Selects every slice of ours. */
    public static final String OURS = Slices.MANAGED_BY + "=" + Keys.GROUP;

    /**
     * @param active whether there are slices, or pods that may come to need one
     * @param awaitsLabels whether a Service selects some pod only by labels that it has yet to get
     * @param refusal why the slices could not be written, if so
     */
    public record Result(
            boolean active,
            boolean awaitsLabels,
            List<Stored> services,
            @Nullable String refusal) {
        public static final Result NOTHING = new Result(false, false, List.of(), null);
    }

    /** Whether any pod could need a slice. It takes no request. */
    public static boolean concerns(LiveSet set, List<Pod> pods) {
        SetSpec live = set.setSpec();
        SetSpec wanted = PendingChange.wanted(set);
        return !live.podLabels().equals(wanted.podLabels())
                || pods.stream()
                        .anyMatch(pod -> Stream.of(live, wanted)
                                .anyMatch(spec -> !spec.serviceName().isEmpty()
                                        && !spec.serviceName().equals(pod.subdomain())));
    }

    public Result sync(SetName named) {
        LiveSet set = observer.set(named);
        // In the middle of a recreate the slices stay as they are. After a deletion they go with their pods.
        if (set == null) return new Result(!present(named).isEmpty(), false, List.of(), null);

        SetSpec wanted = PendingChange.wanted(set);
        List<Pod> pods = observer.pods(set).pods();
        boolean active = concerns(set, pods);
        Slices slices = new Slices(set, wanted, active ? observer.services(set.namespace()) : List.of());
        boolean awaitsLabels = pods.stream()
                .anyMatch(pod ->
                        slices.services().stream().anyMatch(service -> slices.awaitsLabels(service, pod.labels())));
        String refusal = null;
        try {
            write(pods.stream().flatMap(slices::of).toList(), present(named));
        } catch (ApiError e) {
            if (!e.refused()) throw e;
            refusal = e.brief();
        }
        return new Result(active, awaitsLabels, slices.services(), refusal);
    }

    private Map<String, Stored> present(SetName set) {
        return observer
                .cluster()
                .list(Kind.ENDPOINT_SLICE, set.namespace(), OURS + "," + Keys.STATEFUL_SET + "=" + set.name())
                .stream()
                .map(Stored.Any::new)
                .collect(Collectors.toMap(Stored::name, slice -> slice));
    }

    private void write(List<Stored> wanted, Map<String, Stored> present) {

        invalid.keySet().retainAll(wanted);
        for (Stored slice : wanted) {
            Stored live = present.remove(slice.name());
            if (live == null) {
                create(slice);
            } else if (!content(live).equals(content(slice))) {
                writer.accept(Write.patchIfUnchanged(Kind.ENDPOINT_SLICE, live, content(slice)));
            }
        }
        present.values().forEach(left -> writer.accept(Write.deletionIfUnchanged(Kind.ENDPOINT_SLICE, left)));
    }

    private void create(Stored slice) {
        ApiError known = invalid.get(slice);
        if (known != null) throw known;
        try {
            writer.accept(Write.created(Kind.ENDPOINT_SLICE, slice.json()));
        } catch (ApiError e) {
            if (e.invalid() && !e.says("denied")) invalid.put(slice, e);
            throw e;
        }
    }

    private static ObjectNode content(Stored slice) {
        ObjectNode content = Json.object();
        for (String field : List.of("endpoints", "ports"))
            content.set(field, slice.json().get(field));
        return content;
    }
}
