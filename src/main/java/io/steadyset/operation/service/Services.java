package io.steadyset.operation.service;

import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Target;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.operation.selector.SelectorChange;
import io.steadyset.plan.ServiceWrite;
import java.util.List;

/** Makes a plan's writes to Services. One that is refused holds up no other, but none is deleted meanwhile: it may be the one to replace. */
public final class Services implements Operation {
    @Override
    public Step next(View view) {
        List<ServiceWrite> planned = view.plan().services();
        if (planned.isEmpty()) return Step.IDLE;
        List<Target> deletes = planned.stream()
                .filter(each -> each.action() == ServiceWrite.Action.DELETE)
                .map(each -> Target.absent(Kind.SERVICE, each.service()))
                .toList();
        Lock lock = lock(view);
        Step written = Step.begin()
                .storeIntent()
                .then(Step.all(planned.stream().map(Services::createOrUpdate)))
                .onAnswers(answers ->
                        answers.refused().isEmpty() ? Step.IDLE : Step.begin().blocked(lock))
                .write(deletes)
                .ifRefused(Step.stall("services", lock));
        // An absent set is created in this same reconcile.
        return view.set() == null
                ? written
                : written.then(SelectorChange.touch(view)).acted("Updating", "updating Services");
    }

    private static Step createOrUpdate(ServiceWrite write) {
        if (write.action() == ServiceWrite.Action.DELETE) return Step.IDLE;
        return Step.begin()
                .write(
                        write.action() == ServiceWrite.Action.CREATE
                                ? new Target.Created(Kind.SERVICE, write.service())
                                : new Target.Replaced(Kind.SERVICE, write.service()))
                .ifRefused(error -> Step.begin().report(error.problem(write.field())));
    }

    /** A new selector or serviceName, and the removal of the pods' temporary label, depend on the Services. */
    private static Lock lock(View view) {
        LiveSet set = view.set();
        SetSpec target = view.target().setSpec();
        boolean needed = set != null
                && (view.status().selectorChange != null
                        || !set.setSpec().selector().equals(target.selector())
                        || !set.setSpec().serviceName().equals(target.serviceName()));
        return needed ? Lock.SELECTOR_CHANGE : Lock.NOTHING;
    }
}
