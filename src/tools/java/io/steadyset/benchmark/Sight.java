package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.steadyset.model.Kind;
import io.steadyset.model.Ordinals;
import io.steadyset.testing.Cluster;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Watches that wake a waiting thread at once, so that no polling interval ends up in a measurement. */
final class Sight implements AutoCloseable {
    private final Map<String, Semaphore> changes = new ConcurrentHashMap<>();
    private final Map<String, Long> deletedAt = new ConcurrentHashMap<>();
    private final AtomicLong longestAbsence = new AtomicLong();
    private final SharedIndexInformer<StatefulSet> sets;
    private final SharedIndexInformer<Pod> pods;
    private final SharedIndexInformer<PersistentVolumeClaim> claims;

    Sight(Cluster cluster) {
        sets = follow(cluster, StatefulSet.class, name -> name);
        sets.addEventHandler(Workload.onEach(this::noteAbsence));
        pods = follow(cluster, Pod.class, Ordinals::stem);
        claims = follow(
                cluster,
                PersistentVolumeClaim.class,
                name -> Ordinals.stem(name).replace("data-", ""));
    }

    /** For one thread to a workload. */
    void await(Workload db, BooleanSupplier condition) {
        Semaphore changed = changesOf(db.namespace(), db.name());
        while (!condition.getAsBoolean()) {
            if (!Programs.unchecked(() -> changed.tryAcquire(10, TimeUnit.MINUTES)))
                throw new AssertionError(db + " is stuck");
            changed.drainPermits();
        }
    }

    Optional<StatefulSet> set(Workload db) {
        return Optional.ofNullable(sets.getStore().getByKey(db.namespace() + "/" + db.name()));
    }

    String uid(Workload db) {
        return set(db).orElseThrow().getMetadata().getUid();
    }

    /** Whether a set other than the old one has been seen by its controller and owns every pod. */
    boolean adopted(Workload db, String old) {
        return set(db).filter(set -> !set.getMetadata().getUid().equals(old)
                        && set.getStatus().getObservedGeneration() != null
                        && IntStream.range(0, set.getSpec().getReplicas())
                                .allMatch(ordinal -> pods.getStore()
                                        .getByKey(db.namespace() + "/" + db.name() + "-" + ordinal)
                                        .hasOwnerReferenceFor(set)))
                .isPresent();
    }

    /** The same, with its update strategy back and every claim at its size. */
    boolean grown(Workload db, String old, String size) {
        return adopted(db, old)
                && set(db).filter(set ->
                                set.getSpec().getUpdateStrategy().getType().equals("RollingUpdate")
                                        && IntStream.range(0, set.getSpec().getReplicas())
                                                .allMatch(ordinal -> claims.getStore()
                                                        .getByKey(db.namespace() + "/data-" + db.name() + "-" + ordinal)
                                                        .getStatus()
                                                        .getCapacity()
                                                        .get("storage")
                                                        .toString()
                                                        .equals(size)))
                        .isPresent();
    }

    /** Edits every SteadySet at once, and returns how long they take. */
    long timeGrowth(List<Workload> all, String size) {
        Map<Workload, String> old = all.stream().collect(Collectors.toMap(db -> db, this::uid));
        JsonNode patch =
                yaml("patch: [{op: replace, path: /spec/volumeClaimTemplates/0/spec/resources/requests/storage, value: "
                                + size + "}]")
                        .path("patch");
        long millis = Table.millis(() -> {
            Parallel.forEach(
                    all,
                    8,
                    db -> db.cluster()
                            .api
                            .send(
                                    "PATCH",
                                    Kind.STEADY_SET.path(db.namespace(), db.name()),
                                    "application/json-patch+json",
                                    patch));
            all.forEach(db -> await(db, () -> grown(db, old.get(db), size)));
        });
        all.forEach(Workload::awaitReady);
        return millis;
    }

    /** The longest that any set's pods had no controller since the last call, in milliseconds. */
    long longestAbsence() {
        return longestAbsence.getAndSet(0) / 1_000_000;
    }

    private void noteAbsence(StatefulSet set) {
        String key = sets.getStore().getKey(set);
        if (set.isMarkedForDeletion()) deletedAt.putIfAbsent(key, System.nanoTime());
        else if (set.getStatus().getObservedGeneration() != null && deletedAt.containsKey(key))
            longestAbsence.accumulateAndGet(System.nanoTime() - deletedAt.remove(key), Math::max);
    }

    private Semaphore changesOf(String namespace, String set) {
        return changes.computeIfAbsent(namespace + "/" + set, any -> new Semaphore(0));
    }

    private <T extends HasMetadata> SharedIndexInformer<T> follow(
            Cluster cluster, Class<T> type, UnaryOperator<String> set) {
        return cluster.client
                .resources(type)
                .inAnyNamespace()
                .inform(Workload.onEach(object -> changesOf(
                                object.getMetadata().getNamespace(),
                                set.apply(object.getMetadata().getName()))
                        .release()));
    }

    @Override
    public void close() {
        List.of(sets, pods, claims).forEach(SharedIndexInformer::stop);
    }
}
