package io.steadyset.testing;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.steadyset.model.ApiError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Runs the two simulated parts, the nodes and the storage driver, on each change, and once a second for an object that they are not done with. */
final class Simulation implements AutoCloseable {
    final SimulatedNodes nodes;

    private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "simulation");
        thread.setDaemon(true);
        return thread;
    });
    private final List<SharedIndexInformer<?>> informers = new ArrayList<>();

    Simulation(Cluster cluster) {
        nodes = new SimulatedNodes(cluster);
        var pods = follow(cluster, io.fabric8.kubernetes.api.model.Pod.class, nodes::sync);
        SimulatedStorage storage = new SimulatedStorage(cluster, pods);
        follow(cluster, PersistentVolumeClaim.class, storage::sync);
        follow(cluster, io.fabric8.kubernetes.api.model.PersistentVolume.class, storage::reclaim);
    }

    /** @param sync returns whether it is done with the object */
    private <T extends HasMetadata> SharedIndexInformer<T> follow(Cluster cluster, Class<T> type, Predicate<T> sync) {
        SharedIndexInformer<T> informer =
                cluster.client.resources(type).inAnyNamespace().runnableInformer(0);
        Set<String> queued = ConcurrentHashMap.newKeySet();
        Set<String> open = ConcurrentHashMap.newKeySet();
        Consumer<String> enqueue = key -> {
            if (!queued.add(key)) return;
            worker.execute(() -> {
                queued.remove(key);
                open.add(key);
                try {
                    T object = informer.getStore().getByKey(key);
                    if (object == null || sync.test(object)) open.remove(key);
                } catch (ApiError e) {
                    if (!e.outdated() && e.code() != 0)
                        System.err.println("simulation: " + key + ": " + e.getMessage());
                }
            });
        };
        informer.addEventHandler(
                Workload.onEach(object -> enqueue.accept(informer.getStore().getKey(object))));
        var unused = worker.scheduleWithFixedDelay(() -> open.forEach(enqueue), 1, 1, TimeUnit.SECONDS);
        informers.add(informer.run());
        return informer;
    }

    @Override
    public void close() {
        informers.forEach(SharedIndexInformer::stop);
        worker.shutdownNow();
    }
}
