package io.steadyset.controller;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.steadyset.cluster.ApiError;
import io.steadyset.cluster.Kind;
import io.steadyset.cluster.Refusal;
import io.steadyset.expansion.Expansion;
import io.steadyset.plan.ClaimPlan;
import jakarta.inject.Singleton;

/** Patches claims. The StatefulSet controller creates them, and nothing here can delete one. */
@Singleton
public class ClaimsDependent extends PlannedDependent<PersistentVolumeClaim> {

    static final String NAME = "claims";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<PersistentVolumeClaim> resourceType() {
        return PersistentVolumeClaim.class;
    }

    @Override
    void write(Work work) {
        for (ClaimPlan plan : work.claims()) {
            try {
                work.api().patch(Kind.CLAIM, plan.claim(), plan.patch());
            } catch (ApiError e) {
                throw e.refused() ? new Refusal(Expansion.refusal(plan, e)) : e;
            }
        }
    }
}
