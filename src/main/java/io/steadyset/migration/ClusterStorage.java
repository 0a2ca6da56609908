package io.steadyset.migration;

import io.steadyset.api.Keys;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.SetName;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StorageClasses;
import io.steadyset.model.Stored;
import io.steadyset.set.Observer;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.Optional;

/** What a migration's plan has to know of classes and earlier moves. */
public record ClusterStorage(Cluster cluster, SetName set, StorageClasses classes) implements MigrationPlan.Storage {
    public ClusterStorage(Cluster cluster, SetName set) {
        this(cluster, set, new StorageClasses(new Observer(cluster)::storageClass));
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
