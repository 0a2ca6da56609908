package io.steadyset.controller;

import io.fabric8.kubernetes.api.model.Service;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.ApiError;
import io.steadyset.cluster.Kind;
import io.steadyset.cluster.Refusal;
import io.steadyset.plan.ServiceWrite;
import jakarta.inject.Singleton;
import java.util.List;

/** Writes the Services: all of them, or none if one is refused. */
@Singleton
public class ServicesDependent extends PlannedDependent<Service> {

    static final String NAME = "services";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<Service> resourceType() {
        return Service.class;
    }

    @Override
    void write(Work work) {
        for (Api api : List.of(work.api().dryRun(), work.api())) {
            for (ServiceWrite write : work.services()) {
                try {
                    if (write.action() == ServiceWrite.Action.CREATE)
                        api.create(Kind.SERVICE, write.service().json());
                    if (write.action() == ServiceWrite.Action.UPDATE)
                        api.replace(Kind.SERVICE, write.service().json());
                } catch (ApiError e) {
                    throw e.refused() ? new Refusal(e.problem(write.field())) : e;
                }
            }
        }
        work.services().stream()
                .filter(write -> write.action() == ServiceWrite.Action.DELETE)
                .forEach(write -> work.api().delete(Kind.SERVICE, write.service(), "Background"));
    }
}
