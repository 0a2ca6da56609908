package io.steadyset.model;

import io.steadyset.model.Snapshot.StorageClass;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads each class once, for the many claims that share it. */
public final class StorageClasses {
    private final Map<String, StorageClass> known = new HashMap<>();
    private final Function<String, StorageClass> read;

    public StorageClasses(Function<String, StorageClass> read) {
        this.read = read;
    }

    public StorageClass named(@Nullable String name) {
        return name == null || name.isEmpty() ? StorageClass.MISSING : known.computeIfAbsent(name, read);
    }
}
