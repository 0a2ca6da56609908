package io.steadyset.set.engine;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.SetStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Stored;
import org.jspecify.annotations.Nullable;

/** A status that comes back from a backup speaks of objects whose UIDs have all changed. */
public final class Restores {
    private Restores() {}

    /** Drops from such a status what no longer holds. The next plan finds what is left to do. */
    public static void review(SetStatus status, Stored resource, @Nullable LiveSet set) {
        boolean restored = status.uid != null && !status.uid.equals(resource.uid());
        status.uid = resource.uid();
        if (!restored) return;
        status.forgetRestoredObjects();
        status.recreation = status.recreation == null ? null : resumable(status.recreation, resource, set);
    }

    /** A recreate goes on only if the backup lacks the old set, and so has nothing else to make the new one from. */
    private static @Nullable RecreationStatus resumable(
            RecreationStatus recreation, Stored resource, @Nullable LiveSet set) {
        ObjectNode saved = recreation.saved();
        if (saved == null || (set != null && !set.annotation(Keys.REPLACES).equals(recreation.uid()))) return null;
        ObjectNode ownerless = saved.deepCopy();
        ownerless.withObject("/metadata").put("namespace", resource.namespace()).remove("ownerReferences");
        return recreation.saving(ownerless).in(RecreationStatus.Phase.Creating);
    }
}
