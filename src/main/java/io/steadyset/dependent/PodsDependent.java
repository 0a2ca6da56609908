package io.steadyset.dependent;

import io.fabric8.kubernetes.api.model.Pod;
import io.steadyset.model.Kind;
import io.steadyset.model.Target;
import jakarta.inject.Singleton;

/** Patches, resizes, evicts and deletes pods. It creates only a migration's placeholder, which never runs. */
@Singleton
public class PodsDependent extends TargetDependent<Pod> {
    public static final String NAME = "pods";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<Pod> resourceType() {
        return Pod.class;
    }

    @Override
    Kind kind() {
        return Kind.POD;
    }

    @Override
    boolean allows(Target target) {
        return !(target instanceof Target.Created) || target.object().spec().has("schedulingGates");
    }
}
