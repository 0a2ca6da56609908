package io.steadyset.migration;

import io.steadyset.api.Keys;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.Node;
import io.steadyset.model.SetName;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StorageClasses;
import io.steadyset.model.Stored;
import io.steadyset.set.Observer;
import io.steadyset.set.disruption.Scheduling;
import io.steadyset.step.Cluster;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a migration's plan has to know of classes and earlier moves. */
public final class ClusterStorage implements MigrationPlan.Storage {
    private final Cluster cluster;
    private final SetName set;
    private final StorageClasses classes;
    private final Map<Kind, Optional<List<Node>>> listed = new EnumMap<>(Kind.class);

    public ClusterStorage(Cluster cluster, SetName set) {
        this.cluster = cluster;
        this.set = set;
        this.classes = new StorageClasses(new Observer(cluster)::storageClass);
    }

    @Override
    public Optional<List<Node>> nodes() {
        return listed.computeIfAbsent(Kind.NODE, any -> Scheduling.allNodes(cluster));
    }

    @Override
    public Snapshot.StorageClass storageClass(String name) {
        return classes.named(name);
    }

    @Override
    public List<Claim> previous() {
        return cluster.list(Kind.CLAIM, set.namespace(), Keys.STATEFUL_SET + "=" + set.name()).stream()
                .map(Claim::new)
                .toList();
    }

    @Override
    public Optional<Stored> find(Kind kind, String name) {
        try {
            return name.isEmpty() ? Optional.empty() : cluster.find(kind, "", name);
        } catch (ApiError e) {
            if (!e.unauthorised()) throw e;
            return Optional.empty();
        }
    }
}
