package io.steadyset.dependent;

import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.steadyset.model.Kind;
import jakarta.inject.Singleton;

/** Writes the StatefulSet, its finalizers included. */
@Singleton
public class StatefulSetDependent extends TargetDependent<StatefulSet> {
    public static final String NAME = "statefulset";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<StatefulSet> resourceType() {
        return StatefulSet.class;
    }

    @Override
    Kind kind() {
        return Kind.STATEFUL_SET;
    }
}
