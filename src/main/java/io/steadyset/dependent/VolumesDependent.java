package io.steadyset.dependent;

import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.steadyset.model.Kind;
import io.steadyset.model.Target;
import jakarta.inject.Singleton;

/** Patches the PersistentVolumes of a swap. None is ever created or deleted. */
@Singleton
public class VolumesDependent extends TargetDependent<PersistentVolume> {
    public static final String NAME = "volumes";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<PersistentVolume> resourceType() {
        return PersistentVolume.class;
    }

    @Override
    Kind kind() {
        return Kind.VOLUME;
    }

    @Override
    boolean allows(Target target) {
        return target instanceof Target.Patched;
    }
}
