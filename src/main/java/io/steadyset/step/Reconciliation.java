package io.steadyset.step;

/** One reconcile of one resource. The operator and the plugin run it alike. */
public interface Reconciliation {
    /** What the reconcile has found so far, with the status that it edits. */
    Report report();

    Progress run(Step step);
}
