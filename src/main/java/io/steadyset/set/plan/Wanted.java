package io.steadyset.set.plan;

import io.steadyset.api.Options;
import io.steadyset.api.SetStatus;
import io.steadyset.model.SetSpec;

/** @param spec the StatefulSet fields that the mandate asks for, as the API server would store them */
public record Wanted(Mandate mandate, SetSpec spec) {
    public Options options() {
        return mandate.options();
    }

    /** What earlier reconciles recorded. */
    public SetStatus status() {
        return mandate.status();
    }

    public boolean setsReplicas() {
        return mandate.setsReplicas();
    }
}
