package io.steadyset.dependent;

import io.fabric8.kubernetes.api.model.Service;
import io.steadyset.model.Kind;
import jakarta.inject.Singleton;

/** Writes Services. */
@Singleton
public class ServicesDependent extends TargetDependent<Service> {
    public static final String NAME = "services";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<Service> resourceType() {
        return Service.class;
    }

    @Override
    Kind kind() {
        return Kind.SERVICE;
    }
}
