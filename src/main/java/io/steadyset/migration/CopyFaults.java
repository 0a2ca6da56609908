package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.api.Reason;
import io.steadyset.model.ApiError;
import io.steadyset.model.Problem;

/** What a failed Job means to the user. */
final class CopyFaults {
    private static final String UNTOUCHED = "The old volume is untouched. ";
    private static final String AS_ROOT =
            "Create a VolumeMigration with runAsRoot: true (--run-as-root), or give the files to the workload's user.";
    static final String LARGER = "Create a new VolumeMigration with a larger size.";
    private static final String NOT_LIVE =
            "copyWhileRunning: false (--copy-while-running=false) in a new VolumeMigration.";
    private static final String MORE_MEMORY =
            "Raise job.resources.limits.memory in a new VolumeMigration; each million files take about 1Gi.";
    private static final String AGAIN = "Create a new VolumeMigration to try again.";

    private CopyFaults() {}

    static Problem of(CopyReport report, String claim) {
        String file = "/" + report.detail + " of " + claim;
        return switch (requireNonNull(report.fault)) {
            case NotEmpty -> notNew(claim, "has files on it already");
            case SameFolder -> notNew(claim, "is the old volume's folder, or lies inside it");
            case Unmarked -> notNew(claim, "has lost the mark that the first copy left on it");
            case Unreadable ->
                failed(
                        "the workload's user cannot read " + file,
                        report.detail.isEmpty()
                                ? AS_ROOT + " If SELinux keeps a second pod from the volume, set " + NOT_LIVE
                                : AS_ROOT);
            case NotPermitted ->
                failed(
                        "the workload's user may not write the copy of " + (report.detail.isEmpty() ? claim : file)
                                + " with its owner, group and attributes",
                        AS_ROOT);
            case Unsupported ->
                failed(
                        "the new file system cannot hold an ACL, an extended attribute or a link of " + claim
                                + ", or has no room for it",
                        "Choose another StorageClass.");
            case Full -> failed("the new volume for " + claim + " is full", LARGER);
            case DoesNotFit ->
                Problem.of(
                        Reason.DoesNotFit,
                        "volume",
                        "the new volume for " + claim + " is too small for the fullest member and a tenth to spare: "
                                + report.detail,
                        UNTOUCHED + LARGER);
            case Differs ->
                failed(
                        "the copy of " + file + " differs in its contents, owner, mode or time",
                        "If another pod writes to the volume, stop it. " + AS_ROOT);
            case NoProgress ->
                failed("the copy of " + claim + " has stood still for 30 minutes", "Check the storage. " + AGAIN);
            case InputOutput ->
                failed("reading " + claim + " or writing its copy gave an I/O error", "Check the storage. " + AGAIN);
            case Rsync -> failed("rsync ended with code " + report.detail + " on " + claim, AGAIN);
            case Program ->
                failed(report.detail + " failed on " + claim + " or its copy", "Check the storage. " + AGAIN);
            case OutOfMemory -> failed("the copy of " + claim + " ran out of memory", MORE_MEMORY);
            case Unreachable, Disconnected ->
                failed(
                        "the Jobs for " + claim + " have lost their connection for minutes",
                        "Check the network between the nodes. " + AGAIN);
            case Unexpected -> failed("the copy of " + claim + " ended with " + report.detail, AGAIN);
        };
    }

    static Problem crashed(JsonNode terminated) {
        return failed(
                "the copy ended with code " + terminated.path("exitCode").asInt() + " ("
                        + terminated.path("reason").asText() + ") and no report",
                terminated.path("reason").asText().equals("OOMKilled")
                        ? MORE_MEMORY
                        : "Check that the image is the operator's. " + AGAIN);
    }

    static Problem notStarting(String job, String why, CopyStage stage) {
        boolean beside = (stage == CopyStage.measure || stage == CopyStage.bulk) && why.startsWith("FailedMount");
        return Problem.of(
                Reason.JobNotStarting,
                "volume",
                "Job " + job + " does not start: " + why,
                beside
                        ? "If the driver cannot mount a volume for a second pod, delete this migration and set "
                                + NOT_LIVE
                        : "Remove that cause, or delete the migration.");
    }

    static Problem refused(ApiError error) {
        Problem problem = error.problem("job");
        return Problem.of(
                problem.reason() == Reason.QuotaExceeded ? Reason.QuotaExceeded : Reason.RequestRefused,
                "job",
                "the pod of a Job is refused: " + problem.cause(),
                "Remove that cause, or create a VolumeMigration whose job has the resources, labels or annotations that are asked for.");
    }

    static Problem neverStarted(String why) {
        return failed("the Job has not started in time: " + why, "See the namespace's Events. " + AGAIN);
    }

    private static Problem failed(String cause, String remedy) {
        return Problem.of(Reason.CopyFailed, "volume", cause, UNTOUCHED + remedy);
    }

    static Problem notNew(String claim, String why) {
        return Problem.of(
                Reason.VolumeNotNew,
                "volume",
                "the new volume for " + claim + " " + why,
                "Nothing on either volume was changed. Choose a StorageClass that gives each claim an empty folder of its own.");
    }
}
