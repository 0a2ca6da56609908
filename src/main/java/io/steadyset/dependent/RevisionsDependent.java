package io.steadyset.dependent;

import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.steadyset.model.Kind;
import jakarta.inject.Singleton;

/** Writes ControllerRevisions: the labels and owners of the set's, and the orphan marker. */
@Singleton
public class RevisionsDependent extends TargetDependent<ControllerRevision> {
    public static final String NAME = "revisions";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<ControllerRevision> resourceType() {
        return ControllerRevision.class;
    }

    @Override
    Kind kind() {
        return Kind.REVISION;
    }
}
