package io.steadyset.set.expansion;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.ExpansionStatus.ClaimStatus;
import io.steadyset.api.ExpansionStatus.State;
import io.steadyset.api.Reason;
import io.steadyset.dependent.ClaimsDependent;
import io.steadyset.model.Claim;
import io.steadyset.model.Problem;
import io.steadyset.model.ResizeError;
import io.steadyset.set.plan.ClaimPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Reads from a claim how far its driver has got. */
record ClaimProgress(ClaimPlan plan) {

    State state() {
        Claim claim = plan.claim();
        if (!ClaimsDependent.isAsPlanned(plan)) return State.Pending;
        if (!claim.bound())
            return plan.mounted() && claim.request().below(plan.size()) ? State.WaitingForBinding : State.Done;
        if (claim.capacity().below(plan.size())) {
            if (claim.resizeError().filter(ResizeError::infeasible).isPresent()) return State.Failed;
            // A node that keeps trying takes the claim through several states.
            if (claim.resizeError().filter(ResizeError::onNode).isPresent() && plan.mounted())
                return State.FileSystemResizePending;
            if (!plan.onlyFileSystemPending()) return State.Resizing;
            // The kubelet grows the file system when a pod next mounts the claim.
            if (plan.mounted() || plan.awaitsPod()) return State.FileSystemResizePending;
        }
        if (modification().isEmpty()) return State.Done;
        return modification().equals("Infeasible") ? State.Failed : State.Modifying;
    }

    ClaimStatus status() {
        Claim claim = plan.claim();
        return new ClaimStatus(
                claim.name(),
                plan.size().text(),
                claim.bound() ? claim.capacity().text() : null,
                state(),
                plan.lowers() ? claim.request().text() : null,
                retriedError().orElse(null));
    }

    Problem failure() {
        Claim claim = plan.claim();
        Optional<ResizeError> error = claim.resizeError()
                .filter(found -> found.infeasible() && claim.capacity().below(plan.size()));
        return error.isPresent()
                ? Problem.of(
                        Reason.ExpansionFailed,
                        plan.template().field(),
                        "the storage driver could not grow " + claim.name() + " to " + plan.size() + ": "
                                + error.get().message(),
                        error.get().remedy(claim, plan.size()))
                : Problem.of(
                        Reason.ExpansionFailed,
                        plan.template().field(),
                        "the storage driver cannot give " + claim.name() + " the attributes of "
                                + claim.attributesClass(),
                        "Choose another volumeAttributesClassName.");
    }

    /** A pending file system is first met with the offer of a remount, and is overdue only once that has not helped. */
    boolean isOverdue(Instant due, Duration deadline, Instant now) {
        Instant mounted = plan.mountedSince();
        if (state() == State.FileSystemResizePending && retriedError().isEmpty())
            return mounted != null && !mounted.isBefore(due) && now.isAfter(mounted.plus(deadline));
        return state() != State.WaitingForBinding && !now.isBefore(due);
    }

    Problem overdue(Duration deadline) {
        String name = plan.claim().name();
        String after = " after " + deadline.toSeconds() + "s";
        String field = plan.template().field();
        if (retriedError().isPresent())
            return Problem.of(
                    Reason.ExpansionStuck,
                    field,
                    name + " has not grown to " + plan.size() + after + ", and its driver keeps reporting: "
                            + retriedError().get(),
                    plan.claim().resizeError().orElseThrow().remedy(plan.claim(), plan.size()));
        return switch (state()) {
            case FileSystemResizePending ->
                Problem.of(
                        Reason.ExpansionStuck,
                        field,
                        "the file system of " + name + " has not grown" + after + ", not even with a new pod",
                        "See kubectl describe pvc " + name + " and the node's log.");
            case Modifying ->
                Problem.of(
                        Reason.ExpansionStuck,
                        field,
                        name + " does not have the attributes of "
                                + plan.claim().attributesClass() + after,
                        "Check that this VolumeAttributesClass exists and that the driver can modify volumes.");
            default ->
                Problem.of(
                        Reason.ExpansionStuck,
                        field,
                        name + " has not grown to " + plan.size() + after
                                + "; its driver may resize only detached volumes",
                        "See kubectl describe pvc " + name
                                + ". If so, scale down until it has grown; the operator stops no pod for this.");
        };
    }

    /** What the claim says of a class that it no longer asks for is outdated. */
    private String modification() {
        JsonNode status = plan.claim().status().path("modifyVolumeStatus");
        return status.path("targetVolumeAttributesClassName")
                        .asText()
                        .equals(plan.claim().attributesClass())
                ? status.path("status").asText()
                : "";
    }

    Optional<String> retriedError() {
        return plan.claim()
                .resizeError()
                .map(ResizeError::message)
                .filter(any -> state() == State.Resizing || state() == State.FileSystemResizePending);
    }
}
