package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.CopyReport;
import io.steadyset.api.Reason;
import io.steadyset.job.JobWatch;
import io.steadyset.model.Problem;

/** What a failed Job means to the user. */
final class CopyFaults {
    private static final String UNTOUCHED = "The old volume is untouched. ";
    private static final String AS_ROOT =
            "Create a VolumeMigration with runAsRoot: true (--run-as-root), or give the files to the workload's user.";
    static final String LARGER = "Create a new VolumeMigration with a larger size.";
    private static final String AGAIN = "Create a new VolumeMigration to try again.";

    private CopyFaults() {}

    static Problem of(CopyReport report, String claim) {
        String file = "/" + report.detail + " of " + claim;
        return switch (requireNonNull(report.fault)) {
            case NotEmpty -> notNew(claim, "has files on it already");
            case SameFolder -> notNew(claim, "is the old volume's folder, or lies inside it");
            case Unmarked -> notNew(claim, "has lost the mark that the first copy left on it");
            case Unreadable -> failed("the workload's user cannot read " + file, AS_ROOT);
            case NotPermitted ->
                failed(
                        "the workload's user may not write the copy of " + (report.detail.isEmpty() ? claim : file)
                                + " with its owner, group and attributes",
                        AS_ROOT);
            case Unsupported ->
                failed(
                        "the new file system cannot hold an ACL, an extended attribute or a link of " + claim,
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
        };
    }

    static Problem crashed(JsonNode terminated) {
        return failed(
                "the copy ended with code " + terminated.path("exitCode").asInt() + " ("
                        + terminated.path("reason").asText() + ") and no report",
                "Check that the image is the operator's, and that 1Gi of memory is enough for the number of files. "
                        + AGAIN);
    }

    static Problem neverStarted(JobWatch job) {
        return failed(
                "the Job has not started in time: " + job.whyNotStarted(), "See the namespace's Events. " + AGAIN);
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
