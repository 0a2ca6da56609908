package io.steadyset.dependent;

import io.steadyset.api.Keys;
import io.steadyset.model.Kind;
import io.steadyset.model.OneOff;
import io.steadyset.model.Resource;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import java.util.List;
import java.util.Optional;

/**
 * Whether a resource should have our finalizer now. The SDK could manage the finalizer, but would not show a refusal of that
 * write in the status. The StatefulSet's guard is part of {@link StatefulSetDependent}, since it goes with the set's phases.
 */
public enum FinalizersDependent implements Dependent<FinalizersDependent.Life, Resource> {
    INSTANCE;

    /** @param cleanedUp whether all that a deletion needs has been done */
    public record Life(Resource resource, boolean cleanedUp) {}

    @Override
    public List<Desired<Resource>> desired(Life life) {
        Resource resource = life.resource();
        // A finalizer can only leave an object that is being deleted.
        if (resource.terminating() && !life.cleanedUp()) return List.of();
        boolean needed = !resource.terminating() && hasSomethingToUndo(resource);
        return List.of(
                Desired.present(Resource.of(resource.kind(), resource.jsonWithFinalizer(Keys.FINALIZER, needed))));
    }

    /**
     * A change or migration that has ended must not hold up the deletion of its namespace. An autoscaler leaves only Jobs,
     * which end by themselves.
     */
    private static boolean hasSomethingToUndo(Resource resource) {
        return resource instanceof SteadySet || (resource instanceof OneOff oneOff && !oneOff.finished());
    }

    @Override
    public boolean matches(Resource actual, Desired<Resource> desired) {
        return isOn(actual) == isOn(desired.object());
    }

    public static boolean isOn(Stored resource) {
        return resource.finalizers().contains(Keys.FINALIZER);
    }

    public static List<Write> writes(Resource resource, boolean cleanedUp) {
        return INSTANCE.writes(new Life(resource, cleanedUp));
    }

    @Override
    public Kind kind(Life life) {
        return life.resource().kind();
    }

    @Override
    public Optional<Resource> actual(Life life, String name) {
        return Optional.of(life.resource());
    }

    @Override
    public boolean patches(Resource actual, Resource desired) {
        return true;
    }
}
