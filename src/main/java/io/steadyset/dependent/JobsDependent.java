package io.steadyset.dependent;

import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.steadyset.model.Kind;
import io.steadyset.model.Target;
import jakarta.inject.Singleton;

/** Creates and deletes a migration's Jobs. */
@Singleton
public class JobsDependent extends TargetDependent<Job> {
    public static final String NAME = "jobs";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<Job> resourceType() {
        return Job.class;
    }

    @Override
    Kind kind() {
        return Kind.JOB;
    }

    @Override
    boolean allows(Target target) {
        return target instanceof Target.Created || target instanceof Target.Absent;
    }
}
