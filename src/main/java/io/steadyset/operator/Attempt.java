package io.steadyset.operator;

import io.steadyset.api.Reason;
import io.steadyset.api.SetStatus;
import io.steadyset.dependent.FinalizersDependent;
import io.steadyset.kube.LiveCluster;
import io.steadyset.model.ApiError;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Resource;
import io.steadyset.model.Write;
import io.steadyset.operator.metrics.ResourceMetrics;
import io.steadyset.step.Progress;
import io.steadyset.step.Reconciliation;
import io.steadyset.step.Report;
import io.steadyset.step.StatusNotStored;
import io.steadyset.step.Step;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Runs one {@link Reconciliation}, with the resource's finalizer around it, and stores its status. */
final class Attempt {
    private static final Logger LOG = Logger.getLogger(Attempt.class);

    private final Resource resource;
    private final Reconciliation reconciliation;
    private final Memory memory;
    private final StatusJournal journal;
    private final Step step;

    Attempt(
            Resource resource,
            Reconciliation reconciliation,
            LiveCluster cluster,
            Clock clock,
            ResourceMetrics metrics,
            Memory memory) {
        this.resource = resource;
        this.reconciliation = reconciliation;
        this.memory = memory;
        this.journal = new StatusJournal(cluster.api(), clock, metrics, memory, resource, reconciliation.report());
        this.step = new LiveStep(cluster, clock, journal, memory);
    }

    /** Returns when to look again; empty if only an event needs that. Throws an error that the status does not show. */
    Optional<Duration> run() {
        Report report = reconciliation.report();
        List<Write> finalizer = FinalizersDependent.writes(resource, false);
        boolean conflict = false;
        try {
            // The finalizer comes before anything that would have to be undone.
            if (!FinalizersDependent.isOn(resource) && !finalizer.isEmpty()) {
                step.write(finalizer);
                return memory.pacing.after(report, false);
            }
            report.progress = reconcile();
            if (resource.terminating() && report.progress.settled())
                step.cluster().dryRun(FinalizersDependent.writes(journal.latest(), true));
            else if (!finalizer.isEmpty()) step.write(FinalizersDependent.writes(journal.latest(), false));
        } catch (Refusal refusal) {
            report.end(refusal.problem());
        } catch (ApiError e) {
            if (!memory.pacing.stalls(e)) throw e;
            conflict = e.outdated();
            report.end(e.problem("spec"));
        } catch (RuntimeException fault) {
            LOG.errorf(fault, "%s/%s", resource.namespace(), resource.name());
            report.end(Problem.of(
                    Reason.InternalError,
                    "spec",
                    "the operator failed with " + fault.getClass().getSimpleName(),
                    "Report it with the operator's log; it keeps trying."));
        }
        journal.close();
        Optional<Duration> next = memory.pacing.after(report, conflict);
        if (next.isEmpty() && resource.terminating()) letGo();
        return next;
    }

    /** For a resource that is being deleted, outside the operator. Every error is thrown. */
    Progress finish() {
        // No pod is called from outside the cluster.
        if (reconciliation.report().status instanceof SetStatus status) status.drain = null;
        Progress progress = reconcile();
        journal.commit(progress);
        memory.outbox.send();
        if (progress.settled())
            step.cluster()
                    .get(resource.kind(), resource.namespace(), resource.name())
                    .map(now -> Resource.of(resource.kind(), now))
                    .filter(now -> now.uid().equals(resource.uid()))
                    .ifPresent(now -> step.write(FinalizersDependent.writes(now, true)));
        return progress;
    }

    private Progress reconcile() {
        journal.obstacle().ifPresent(problem -> {
            throw new Refusal(problem);
        });
        return StatusNotStored.asApiError(() -> reconciliation.run(step));
    }

    /** The Events go first, since a SteadySet that replaces this one looks for the Event of the hand-back. */
    private void letGo() {
        memory.outbox.send();
        step.write(FinalizersDependent.writes(journal.latest(), true));
    }
}
