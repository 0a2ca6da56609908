package io.steadyset.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An informer's store that keeps names and versions only, so that other people's objects cost a few bytes each. */
final class NameStore<T extends HasMetadata> implements ItemStore<T> {
    private final NavigableMap<String, String> versions = new ConcurrentSkipListMap<>();
    private final Supplier<T> blank;

    NameStore(Supplier<T> blank) {
        this.blank = blank;
    }

    Stream<String> startingWith(String namespace, String prefix) {
        String from = namespace + "/" + prefix;
        return versions.subMap(from, from + Character.MAX_VALUE).keySet().stream()
                .map(key -> key.substring(namespace.length() + 1));
    }

    Optional<String> version(String namespace, String name) {
        return Optional.ofNullable(versions.get(namespace + "/" + name));
    }

    @Override
    public String getKey(T object) {
        return Cache.metaNamespaceKeyFunc(object);
    }

    @Override
    public @Nullable T put(String key, T object) {
        return shell(key, versions.put(key, object.getMetadata().getResourceVersion()));
    }

    @Override
    public @Nullable T remove(String key) {
        return shell(key, versions.remove(key));
    }

    @Override
    public @Nullable T get(String key) {
        return shell(key, versions.get(key));
    }

    @Override
    public Stream<String> keySet() {
        return versions.keySet().stream();
    }

    @Override
    public Stream<T> values() {
        return keySet().flatMap(key -> Stream.ofNullable(get(key)));
    }

    @Override
    public int size() {
        return versions.size();
    }

    @Override
    public boolean isFullState() {
        return false;
    }

    /** At the end of each list the informer holds one of these for every name, so they share their empty collections. */
    private @Nullable T shell(String key, @Nullable String version) {
        if (version == null) return null;
        int slash = key.indexOf('/');
        ObjectMeta metadata = new ObjectMeta();
        metadata.setNamespace(key.substring(0, slash));
        metadata.setName(key.substring(slash + 1));
        metadata.setResourceVersion(version);
        metadata.setLabels(Map.of());
        metadata.setAnnotations(Map.of());
        metadata.setAdditionalProperties(Map.of());
        metadata.setFinalizers(List.of());
        metadata.setOwnerReferences(List.of());
        metadata.setManagedFields(List.of());
        T object = blank.get();
        object.setMetadata(metadata);
        return object;
    }
}
