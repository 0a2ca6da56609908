package io.steadyset.testing;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.steadyset.cluster.ApiError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Runs the two simulated parts, the nodes and the storage driver, on each change and once a second. */
final class Simulation implements AutoCloseable {
    final SimulatedNodes nodes;

    private final ExecutorService worker = Executors.newSingleThreadExecutor(task -> {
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
    }

    private <T extends HasMetadata> SharedIndexInformer<T> follow(Cluster cluster, Class<T> type, Consumer<T> sync) {
        SharedIndexInformer<T> informer =
                cluster.client.resources(type).inAnyNamespace().runnableInformer(1000);
        Set<String> queued = ConcurrentHashMap.newKeySet();
        informer.addEventHandler(new ResourceEventHandler<T>() {
            @Override
            public void onAdd(T object) {
                String key = informer.getStore().getKey(object);
                if (!queued.add(key)) return;
                worker.execute(() -> {
                    queued.remove(key);
                    try {
                        Optional.ofNullable(informer.getStore().getByKey(key)).ifPresent(sync);
                    } catch (ApiError e) {
                        if (!e.outdated() && e.code() != 0)
                            System.err.println("simulation: " + key + ": " + e.getMessage());
                    }
                });
            }

            @Override
            public void onUpdate(T before, T object) {
                onAdd(object);
            }

            @Override
            public void onDelete(T object, boolean unknown) {}
        });
        informers.add(informer.run());
        return informer;
    }

    @Override
    public void close() {
        informers.forEach(SharedIndexInformer::stop);
        worker.shutdownNow();
    }
}
