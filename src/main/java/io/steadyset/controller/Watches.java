package io.steadyset.controller;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.javaoperatorsdk.operator.health.Status;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceEventAware;
import io.steadyset.api.SteadySet;
import io.steadyset.cluster.Directory;
import io.steadyset.cluster.Kind;
import io.steadyset.plan.Ordinals;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Starts a pass when one of a SteadySet's objects changes. They are found by name, because claims
 * and pods need carry no mark of ours, and owner references come and go in a recreate.
 */
final class Watches extends AbstractEventSource<Void, SteadySet> implements Directory, ResourceEventAware<SteadySet> {
    private static final long PAGE = 200;

    private record Watch(Kind kind, NameStore<?> names, SharedIndexInformer<?> informer) {}

    private final List<Watch> watches = new CopyOnWriteArrayList<>();
    private final Map<ResourceID, Set<String>> services = new ConcurrentHashMap<>();
    private final KubernetesClient client;
    private final Set<String> namespaces;
    private final Predicate<ResourceID> exists;
    private final Consumer<ResourceID> gone;

    /** @param namespaces the empty string stands for all */
    Watches(KubernetesClient client, Set<String> namespaces, Predicate<ResourceID> exists, Consumer<ResourceID> gone) {
        super(Void.class, "watches");
        this.client = client;
        this.namespaces = namespaces;
        this.exists = exists;
        this.gone = gone;
    }

    /** Services have names of their own, so each pass says which ones it cares about. */
    void followServices(ResourceID resource, Set<String> names) {
        services.put(resource, names);
    }

    void forget(ResourceID resource) {
        services.remove(resource);
    }

    @Override
    public List<String> startingWith(Kind kind, String namespace, String prefix) {
        return watches.stream()
                .filter(watch -> watch.kind() == kind)
                .flatMap(watch -> watch.names().startingWith(namespace, prefix))
                .toList();
    }

    @Override
    public void start() {
        for (String namespace : namespaces) {
            watch(Kind.STATEFUL_SET, StatefulSet.class, StatefulSet::new, namespace, set -> List.of(set.getName()));
            watch(Kind.POD, Pod.class, Pod::new, namespace, pod -> List.of(Ordinals.stem(pod.getName())));
            watch(
                    Kind.CLAIM,
                    PersistentVolumeClaim.class,
                    PersistentVolumeClaim::new,
                    namespace,
                    claim -> Ordinals.possibleSets(Ordinals.stem(claim.getName())));
            watch(Kind.SERVICE, Service.class, Service::new, namespace, this::followers);
        }
        CompletableFuture.allOf(watches.stream()
                        .map(watch -> watch.informer().start().toCompletableFuture())
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        super.start();
    }

    @Override
    public void stop() {
        watches.forEach(watch -> watch.informer().stop());
        watches.clear();
        super.stop();
    }

    @Override
    public Status getStatus() {
        return watches.stream().allMatch(watch -> watch.informer().isWatching()) ? Status.HEALTHY : Status.UNHEALTHY;
    }

    @Override
    public Set<Void> getSecondaryResources(SteadySet primary) {
        return Set.of();
    }

    @Override
    public void onResourceDeleted(SteadySet resource) {
        gone.accept(ResourceID.fromResource(resource));
    }

    private List<String> followers(ObjectMeta service) {
        return services.entrySet().stream()
                .filter(entry -> entry.getValue().contains(service.getName())
                        && entry.getKey().getNamespace().orElse("").equals(service.getNamespace()))
                .map(entry -> entry.getKey().getName())
                .toList();
    }

    private <T extends HasMetadata> void watch(
            Kind kind,
            Class<T> type,
            Supplier<T> blank,
            String namespace,
            Function<ObjectMeta, List<String>> candidates) {
        var all = client.resources(type);
        NameStore<T> names = new NameStore<>(blank);
        SharedIndexInformer<T> informer = (namespace.isEmpty()
                        ? all.inAnyNamespace().withLimit(PAGE)
                        : all.inNamespace(namespace).withLimit(PAGE))
                .runnableInformer(0)
                .itemStore(names);
        informer.removeNamespaceIndex()
                .exceptionHandler((started, failure) -> started)
                .addEventHandler(new ResourceEventHandler<T>() {
                    @Override
                    public void onAdd(T object) {
                        for (String name : candidates.apply(object.getMetadata())) {
                            ResourceID resource =
                                    new ResourceID(name, object.getMetadata().getNamespace());
                            if (isRunning() && exists.test(resource))
                                getEventHandler().handleEvent(new Event(resource));
                        }
                    }

                    @Override
                    public void onUpdate(T before, T object) {
                        onAdd(object);
                    }

                    @Override
                    public void onDelete(T object, boolean finalStateUnknown) {
                        onAdd(object);
                    }
                });
        watches.add(new Watch(kind, names, informer));
    }
}
