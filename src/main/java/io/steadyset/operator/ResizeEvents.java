package io.steadyset.operator;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.steadyset.model.Ordinals;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Recognises the events that can wait: a storage driver's progress, while a claim of the same template is still growing. */
final class ResizeEvents {
    private static final String RESIZERS_PREFIX = "volume.kubernetes.io/";

    /** For each claim below its request, a hash of all that its driver does not write. */
    private final NavigableMap<String, Integer> growing = new TreeMap<>();

    synchronized boolean isMereProgress(PersistentVolumeClaim claim, boolean deleted) {
        String key = Cache.metaNamespaceKeyFunc(claim);
        Integer before = growing.remove(key);
        if (deleted) return false;
        if (isGrowing(claim)) growing.put(key, hash(claim));
        if (before == null || before != hash(claim)) return false;
        String stem = Ordinals.stem(key);
        return growing.subMap(stem, stem + Character.MAX_VALUE).keySet().stream()
                .anyMatch(other -> Ordinals.stem(other).equals(stem));
    }

    private static boolean isGrowing(PersistentVolumeClaim claim) {
        Quantity capacity = claim.getStatus() == null
                ? null
                : claim.getStatus().getCapacity().get("storage");
        return capacity != null
                && capacity.compareTo(
                                claim.getSpec().getResources().getRequests().getOrDefault("storage", capacity))
                        < 0;
    }

    private static int hash(PersistentVolumeClaim claim) {
        ObjectMeta metadata = claim.getMetadata();
        Map<String, String> annotations = new HashMap<>(metadata.getAnnotations());
        annotations.keySet().removeIf(name -> name.startsWith(RESIZERS_PREFIX));
        return Objects.hash(
                metadata.getUid(),
                metadata.getLabels(),
                annotations,
                metadata.getOwnerReferences(),
                metadata.getDeletionTimestamp(),
                claim.getSpec());
    }
}
