package io.steadyset.dependent;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.steadyset.api.Keys;
import io.steadyset.model.Kind;
import io.steadyset.model.Target;
import jakarta.inject.Singleton;

/** Patches and deletes claims. It creates only those of a migration, which name their set or their volume. */
@Singleton
public class ClaimsDependent extends TargetDependent<PersistentVolumeClaim> {
    public static final String NAME = "claims";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<PersistentVolumeClaim> resourceType() {
        return PersistentVolumeClaim.class;
    }

    @Override
    Kind kind() {
        return Kind.CLAIM;
    }

    @Override
    boolean allows(Target target) {
        return !(target instanceof Target.Created)
                || !target.object().label(Keys.STATEFUL_SET).isEmpty()
                || target.object().spec().has("volumeName");
    }
}
