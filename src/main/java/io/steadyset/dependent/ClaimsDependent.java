package io.steadyset.dependent;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.Refusal;
import io.steadyset.operation.expansion.Expansion;
import io.steadyset.plan.ClaimPlan;
import jakarta.inject.Singleton;

/** Patches claims. The StatefulSet controller creates them, and nothing here can delete one. */
@Singleton
public class ClaimsDependent extends PlannedDependent<PersistentVolumeClaim> {

    public static final String NAME = "claims";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<PersistentVolumeClaim> resourceType() {
        return PersistentVolumeClaim.class;
    }

    @Override
    public void write(Work work) {
        for (ClaimPlan plan : work.claims()) {
            try {
                work.api().patch(Kind.CLAIM, plan.claim(), plan.patch());
            } catch (ApiError e) {
                throw e.refused() ? new Refusal(Expansion.refusal(plan, e)) : e;
            }
        }
    }
}
