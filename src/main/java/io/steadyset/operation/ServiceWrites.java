package io.steadyset.operation;

import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Target;
import io.steadyset.plan.ServiceWrite;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Makes a plan's writes to Services. One that is refused holds up no other, but none is deleted meanwhile: it may be the one to replace. */
public final class ServiceWrites {
    private ServiceWrites() {}

    public static void make(List<ServiceWrite> planned, Consumer<Target> write) {
        List<Problem> refused = new ArrayList<>();
        for (ServiceWrite each : planned) {
            try {
                if (each.action() == ServiceWrite.Action.CREATE)
                    write.accept(new Target.Created(Kind.SERVICE, each.service()));
                if (each.action() == ServiceWrite.Action.UPDATE)
                    write.accept(new Target.Replaced(Kind.SERVICE, each.service()));
            } catch (ApiError e) {
                if (!e.refusedOnItsMerits()) throw e;
                refused.add(e.problem(each.field()));
            }
        }
        if (!refused.isEmpty()) throw new Refusal(refused.get(0));
        planned.stream()
                .filter(each -> each.action() == ServiceWrite.Action.DELETE)
                .forEach(each -> write.accept(Target.absent(Kind.SERVICE, each.service())));
    }
}
