package io.steadyset.dependent;

import io.fabric8.kubernetes.api.model.Service;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.plan.ServiceWrite;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;

/** Writes the Services. One that is refused holds up no other, but none is deleted meanwhile: it may be the one to replace. */
@Singleton
public class ServicesDependent extends PlannedDependent<Service> {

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
    public void write(Work work) {
        List<Problem> refused = new ArrayList<>();
        for (ServiceWrite write : work.services()) {
            try {
                if (write.action() == ServiceWrite.Action.CREATE)
                    work.api().create(Kind.SERVICE, write.service().json());
                if (write.action() == ServiceWrite.Action.UPDATE)
                    work.api().replace(Kind.SERVICE, write.service().json());
            } catch (ApiError e) {
                if (!e.refusedOnItsMerits()) throw e;
                refused.add(e.problem(write.field()));
            }
        }
        if (!refused.isEmpty()) throw new Refusal(refused.get(0));
        work.services().stream()
                .filter(write -> write.action() == ServiceWrite.Action.DELETE)
                .forEach(write -> work.api().delete(Kind.SERVICE, write.service(), "Background"));
    }
}
