package io.steadyset.dependent;

import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import jakarta.inject.Singleton;

/** Creates the StatefulSet, or updates the very version that the plan was made for. */
@Singleton
public class StatefulSetDependent extends PlannedDependent<StatefulSet> {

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
    public void write(Work work) {
        LiveSet set = work.set();
        if (set == null) return;
        if (set.uid().isEmpty()) work.api().create(Kind.STATEFUL_SET, set.json());
        else work.api().replace(Kind.STATEFUL_SET, set.json());
    }
}
