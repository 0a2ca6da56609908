package io.steadyset.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Stored;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What watches saw happen in a namespace. All kinds share one etcd, so resource versions give the order. */
final class Chronicle implements AutoCloseable {
    /** An object, at the first version in which it was on its way out. */
    record End(String name, String uid, long born, long version, boolean bound, List<String> owners) {
        int ordinal() {
            return Ordinals.of(name);
        }
    }

    record Plan(long version, JsonNode json) {
        List<String> pods() {
            return json.findValues("pods").stream()
                    .flatMap(pods -> Json.texts(pods).stream())
                    .toList();
        }
    }

    final Map<String, End> pods = new ConcurrentHashMap<>();
    final Map<String, End> claims = new ConcurrentHashMap<>();
    final List<Plan> plans = new CopyOnWriteArrayList<>();
    /** Each as "pod mountPath claim". */
    final Set<String> mounts = ConcurrentHashMap.newKeySet();

    private final Workload db;
    private final Map<String, Long> born = new ConcurrentHashMap<>();
    private final Map<String, Long> seen = new ConcurrentHashMap<>();
    private final List<SharedIndexInformer<?>> informers = new ArrayList<>();

    Chronicle(Workload db) {
        this.db = db;
        follow("", "v1", Kind.POD, pod -> {
            noteEnd(pods, pod);
            for (JsonNode mount : pod.spec().at("/containers/0/volumeMounts")) {
                pod.spec()
                        .path("volumes")
                        .valueStream()
                        .filter(volume -> volume.path("name").equals(mount.path("name")))
                        .flatMap(volume -> volume.findValuesAsText("claimName").stream())
                        .forEach(claim -> mounts.add(
                                pod.name() + " " + mount.path("mountPath").asText() + " " + claim));
            }
        });
        follow("", "v1", Kind.CLAIM, claim -> noteEnd(claims, claim));
        follow("apps", "v1", Kind.STATEFUL_SET, set -> {});
        for (Kind kind : List.of(Kind.STEADY_SET, Kind.CHANGE)) {
            follow(Keys.GROUP, "v1alpha1", kind, resource -> {
                JsonNode plan = resource.status().path("plan");
                if (plan.isObject() && !plan.path("done").asBoolean()) plans.add(new Plan(version(resource), plan));
            });
        }
    }

    /** Waits for the watches to reach the present, and returns its version. */
    long catchUp() {
        List<Stored> now = Stream.of(Kind.POD, Kind.CLAIM, Kind.STATEFUL_SET, Kind.STEADY_SET, Kind.CHANGE)
                .flatMap(kind -> db.all(kind).stream())
                .toList();
        Set<String> uids = now.stream().map(Stored::uid).collect(Collectors.toSet());
        Set<String> gone =
                born.keySet().stream().filter(uid -> !uids.contains(uid)).collect(Collectors.toSet());
        Wait.until(
                "the watches have caught up",
                () -> now.stream().allMatch(object -> seen.getOrDefault(object.uid(), 0L) >= version(object))
                        && gone.stream()
                                .allMatch(uid -> pods.containsKey(uid)
                                        || claims.containsKey(uid)
                                        || db.all(Kind.POD).stream()
                                                .anyMatch(pod -> pod.uid().equals(uid))
                                        || db.all(Kind.CLAIM).stream()
                                                .anyMatch(claim -> claim.uid().equals(uid))));
        return seen.values().stream().max(Long::compare).orElse(0L);
    }

    /** Of an object that has gone, the version at which it did. */
    long lastVersion(String uid) {
        return seen.get(uid);
    }

    private void noteEnd(Map<String, End> ends, Stored object) {
        born.putIfAbsent(object.uid(), version(object));
        if (object.terminating())
            ends.putIfAbsent(
                    object.uid(),
                    new End(
                            object.name(),
                            object.uid(),
                            born.get(object.uid()),
                            version(object),
                            object.status().path("phase").asText().equals("Bound"),
                            object.metadata().path("ownerReferences").findValuesAsText("uid")));
    }

    private static long version(Stored object) {
        return Long.parseLong(object.resourceVersion());
    }

    private void follow(String group, String version, Kind kind, Consumer<Stored> note) {
        informers.add(db.cluster()
                .client
                .genericKubernetesResources(new ResourceDefinitionContext.Builder()
                        .withGroup(group)
                        .withVersion(version)
                        .withPlural(kind.plural())
                        .withNamespaced(true)
                        .build())
                .inNamespace(db.namespace())
                .inform(Workload.onEach(generic -> {
                    Stored object = new Stored.Any((ObjectNode) Json.tree(generic));
                    note.accept(object);
                    seen.put(object.uid(), version(object));
                })));
    }

    @Override
    public void close() {
        informers.forEach(SharedIndexInformer::stop);
    }
}
