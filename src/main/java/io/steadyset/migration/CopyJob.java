package io.steadyset.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.Activity;
import io.steadyset.api.Change;
import io.steadyset.api.CopyOrder;
import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.api.CopyTask;
import io.steadyset.api.EventReason;
import io.steadyset.api.MigratedClaim;
import io.steadyset.api.Move;
import io.steadyset.api.TargetEvidence;
import io.steadyset.job.HelperJob;
import io.steadyset.job.JobPod;
import io.steadyset.job.JobWatch;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Stored;
import io.steadyset.step.Next;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One stage of a migration: a Job, or for a move to another node a sender and a receiver. No two stages run at once, and only a pod's
 * termination message counts as a result.
 *
 * @param node where it has to run, if that matters
 */
record CopyJob(Migration migration, CopyStage stage, int ordinal, String node, List<Mount> mounts) {
    /** For an image to be pulled, and a volume to be provisioned and attached. */
    private static final Duration TO_START = Duration.ofMinutes(10);

    private static final Duration START_IS_LATE = Duration.ofSeconds(30);

    /** A quota stops counting the last Job's pod a moment after its end. */
    static final Duration QUOTA_LAG = Duration.ofSeconds(4);

    private static final int CUT_IS_LONG = 30;
    private static final int MOST_LOST = 5;

    record Mount(String template, String from, String to, CopyOrder order) {}

    static CopyJob ofMove(Migration migration, CopyStage stage) {
        Move move = migration.move();
        return new CopyJob(
                migration,
                stage,
                move.ordinal,
                move.node,
                move.parts.stream()
                        .map(part -> new Mount(part.template, part.claim, part.incoming, order(migration, part)))
                        .toList());
    }

    /** The first volume that is provisioned shows whether each member will fit into one like it. */
    private static CopyOrder order(Migration migration, Move.Part part) {
        List<MigratedClaim> left = migration.status().claims.stream()
                .filter(claim -> claim.state != MigratedClaim.State.Done
                        && Ordinals.stem(claim.name).equals(Ordinals.stem(part.claim)))
                .toList();
        // A member that keeps a larger size than this one says nothing of what has to fit here.
        Function<String, Optional<String>> target = name -> Stream.ofNullable(migration.status().plan)
                .flatMap(plan -> plan.changes().stream())
                .filter(change -> change.field().equals(name))
                .findFirst()
                .map(Change::to);
        List<MigratedClaim> alike = left.stream()
                .filter(claim -> target.apply(claim.name).equals(target.apply(part.claim)))
                .toList();
        return new CopyOrder(
                alike.stream()
                        .mapToLong(claim -> requireNonNullElse(claim.bytesUsed, 0L))
                        .max()
                        .orElse(0),
                alike.stream()
                        .mapToLong(claim -> requireNonNullElse(claim.inodesUsed, 0L))
                        .max()
                        .orElse(0),
                requireNonNullElse(migration.move().evidence, TargetEvidence.Copied),
                migration.copies() ? Json.digest(part.incoming) : "",
                migration.copies() ? CopyPod.subPaths(migration, part) : List.of());
    }

    boolean onlyReads() {
        return stage == CopyStage.measure || stage == CopyStage.peek;
    }

    /** The one that has the result comes first. */
    List<CopyTask.Side> sides() {
        return onlyReads() || migration.move().remote == null
                ? List.of(CopyTask.Side.both)
                : List.of(CopyTask.Side.sender, CopyTask.Side.receiver);
    }

    String name(CopyTask.Side side) {
        String set = migration.request().setName();
        return set.substring(0, Math.min(set.length(), 30)).replace('.', '-') + "-" + ordinal + "-" + stage + "-"
                + migration.id() + (side == CopyTask.Side.both ? "" : side == CopyTask.Side.sender ? "-from" : "-to");
    }

    /** Starts the Job, waits for it, or goes on with its report. Jobs are polled, so that only a migration needs the right to read them. */
    Next run(Activity activity, Function<CopyReport, Next> done) {
        String labels = HelperJob.ofMigration(migration.uid());
        List<Stored> jobs = HelperJob.standing(migration.cluster(), migration.namespace(), labels);
        List<Pod> pods = migration.cluster().list(Kind.POD, migration.namespace(), labels).stream()
                .map(Pod::new)
                .toList();
        List<JobWatch> own = sides().stream()
                .flatMap(side -> jobs.stream().filter(each -> each.name().equals(name(side))))
                .map(job -> JobWatch.of(job, pods, JobPod.CONTAINER))
                .toList();
        if (own.size() < sides().size())
            return own.stream().anyMatch(Peers::isIntroduced)
                    ? lost(activity, own.get(0))
                    : start(activity, jobs, pods);
        if (hasSucceeded(own.get(0))) {
            CopyReport report = resultOf(own.get(0));
            migration.state().jobsLost = 0;
            noteProgress(report);
            return done.apply(report);
        }
        // A sender whose receiver has gone only knows that it is cut off.
        List<JobWatch> receiverFirst = own.size() == 1 ? own : List.of(own.get(1), own.get(0));
        return Next.forEach(receiverFirst, job -> hasSucceeded(job) ? Next.IDLE : failure(activity, job))
                .then(() -> Next.forEach(
                        receiverFirst, job -> job.running() || job.over() ? Next.IDLE : awaitStart(activity, job)))
                .then(() -> own.size() == 1 ? Next.IDLE : Peers.introduce(this, own, activity))
                .then(() -> running(activity, requireNonNull(own.get(0).pod())));
    }

    private CopyReport resultOf(JobWatch job) {
        return parse(job.ended().path("message").asText());
    }

    private boolean hasSucceeded(JobWatch job) {
        return resultOf(job).done && job.ended().path("exitCode").asInt(-1) == 0;
    }

    private Next failure(Activity activity, JobWatch job) {
        CopyReport report = resultOf(job);
        if (report.fault == CopyReport.Fault.Disconnected && stage != CopyStage.sync) return lost(activity, job);
        if (report.fault != null) return failed(report);
        if (job.exited()) return migration.fail(CopyFaults.crashed(job.ended()));
        return job.over() ? lost(activity, job) : Next.IDLE;
    }

    private Next awaitStart(Activity activity, JobWatch job) {
        Duration waited = Duration.between(job.job().created(), migration.now());
        if (waited.compareTo(stage == CopyStage.sync ? TO_START.dividedBy(2) : TO_START) > 0)
            return migration.fail(CopyFaults.neverStarted(hindrance(job).orElseGet(job::whyNotStarted)));
        if (waited.compareTo(START_IS_LATE) > 0)
            hindrance(job)
                    .ifPresent(why -> migration
                            .step()
                            .report(CopyFaults.notStarting(job.job().name(), why, stage)));
        return Next.polling(
                activity,
                "waiting for Job " + job.job().name() + " to start: " + job.whyNotStarted(),
                stage == CopyStage.sync ? 100 : 1000);
    }

    /** Empty while an image is pulled, or a volume is attached, with no error. */
    private Optional<String> hindrance(JobWatch job) {
        Pod pod = job.pod();
        if (pod == null) return JobWatch.lastWarning(migration.cluster(), job.job());
        return pod.claims()
                .flatMap(name -> migration.claim(name).stream())
                // A claim that waits for its first consumer has no driver's name yet.
                .filter(claim -> !claim.bound()
                        && (!claim.provisioner().isEmpty()
                                || JobWatch.lastWarning(migration.cluster(), claim)
                                        .isPresent()))
                .map(claim -> claim.name() + " has no volume yet: "
                        + JobWatch.lastWarning(migration.cluster(), claim)
                                .orElse("the driver " + claim.provisioner() + " of StorageClass " + claim.storageClass()
                                        + " has not answered"))
                .findFirst()
                .or(() -> pod.node().isEmpty()
                        ? Optional.of(job.whyNotStarted())
                        : JobWatch.lastWarning(migration.cluster(), pod));
    }

    private Next failed(CopyReport report) {
        for (int index = 0; index < mounts.size(); index++) {
            if (report.volumes.get(index).foundNew) migration.move().parts.get(index).foundNew = true;
        }
        if (report.fault == CopyReport.Fault.Unreachable)
            return migration.fail(Network.of(migration).unreachable());
        return migration.fail(CopyFaults.of(report, mounts.get(report.volume).from()));
    }

    private Next start(Activity activity, List<Stored> jobs, List<Pod> allPods) {
        List<String> names = sides().stream().map(this::name).toList();
        List<Stored> earlier =
                jobs.stream().filter(job -> !names.contains(job.name())).toList();
        List<Pod> pods = allPods.stream()
                .filter(pod -> jobs.stream().noneMatch(job -> names.contains(job.name()) && pod.ownedBy(job.uid())))
                .toList();
        if (!earlier.isEmpty()) {
            HelperJob.delete(migration.step(), earlier);
            return Next.acted(activity, "deleting an earlier Job");
        }
        if (pods.stream().anyMatch(pod -> !pod.finished() && pod.failsToStop(migration.now())))
            return migration.interrupted("the pod of an earlier Job does not stop");
        if (pods.stream().anyMatch(pod -> !pod.finished()))
            return Next.polling(activity, "waiting for an earlier Job to stop", 500);
        if (awaitsQuota()) return Next.polling(activity, "waiting for room in the quota", 500);
        return admitted(activity, helpers -> {
            helpers.stream()
                    .filter(helper -> jobs.stream().noneMatch(job -> job.name().equals(helper.name())))
                    .forEach(helper -> migration.step().write(helper.creation()));
            return Next.polling(activity, "starting Job " + names.get(0), stage == CopyStage.sync ? 250 : 500);
        });
    }

    /** The first Job of a move settles the resources of all, by the room that is left. */
    private boolean awaitsQuota() {
        Move move = migration.state().move;
        return move != null
                && move.phase == Move.Phase.Copying
                && move.resources == null
                && !migration.overdue(QUOTA_LAG)
                && !migration
                        .cluster()
                        .listIfAllowed(Kind.QUOTA, migration.namespace())
                        .isEmpty();
    }

    /** Goes on with the Jobs once their pods have passed a dry run, and no NetworkPolicy is between them. */
    private Next admitted(Activity activity, Function<List<HelperJob>, Next> rest) {
        if (sides().size() > 1 && migration.move().phase != Move.Phase.Syncing)
            Network.of(migration).demandOpen();
        List<HelperJob> helpers;
        try {
            helpers = sides().stream()
                    .map(side -> new CopyPod(this, side).tried())
                    .toList();
        } catch (ApiError e) {
            Move move = migration.state().move;
            if (!e.refusedOnItsMerits() || (move != null && move.phase == Move.Phase.Syncing)) throw e;
            if (move != null && e.says("exceeded quota") && !migration.overdue(QUOTA_LAG))
                return Next.polling(activity, "waiting for room in the quota", 500);
            throw new Refusal(CopyFaults.refused(e));
        }
        return rest.apply(helpers);
    }

    private Next running(Activity activity, Pod pod) {
        CopyReport report = latestOf(pod);
        noteProgress(report);
        Optional<Problem> overrun = stage == CopyStage.sync ? Downtime.overrun(migration) : Optional.empty();
        if (overrun.isPresent()) return migration.fail(overrun.get());
        if (report.secondsCutOff >= CUT_IS_LONG)
            migration.step().report(Network.of(migration).cutOff());
        return Next.polling(
                activity,
                (onlyReads() ? "measuring " : "copying and comparing ")
                        + Names.few(mounts.stream().map(Mount::from).toList()),
                stage == CopyStage.bulk || migration.now().isAfter(pod.created().plusSeconds(30))
                        ? 2000
                        : stage == CopyStage.sync ? 100 : 250);
    }

    CopyReport latestOf(Pod pod) {
        return parse(migration.cluster().log(pod, JobPod.CONTAINER, 1, 8192));
    }

    private void noteProgress(CopyReport report) {
        for (int index = 0; index < report.volumes.size(); index++) {
            CopyReport.Volume volume = report.volumes.get(index);
            migration
                    .entry(mounts.get(index).from())
                    .filter(any -> volume.bytesTotal > 0)
                    .ifPresent(claim -> {
                        claim.bytesCopied = volume.bytesCopied;
                        claim.bytesTotal = volume.bytesTotal;
                        claim.secondsLeft = volume.secondsLeft == 0 ? null : volume.secondsLeft;
                    });
        }
    }

    /** Any text that is not a report for these volumes gives an empty report. */
    private CopyReport parse(String text) {
        try {
            CopyReport report = Json.MAPPER.convertValue(Json.parseOrEmpty(text), CopyReport.class);
            return report.volumes.size() == mounts.size() && report.volume >= 0 && report.volume < mounts.size()
                    ? report
                    : new CopyReport();
        } catch (IllegalArgumentException notOurs) {
            return new CopyReport();
        }
    }

    private Next lost(Activity activity, JobWatch job) {
        if (migration.state().jobsLost >= MOST_LOST)
            return migration.interrupted("the pod of the Job was removed again and again");
        migration
                .step()
                .announce(
                        EventReason.CopyInterrupted,
                        "Job " + job.job().name() + " has lost its pod or its peer; another Job goes on");
        migration.state().jobsLost++;
        if (stage == CopyStage.sync) Syncing.beginAgain(migration);
        else migration.newAttempt();
        return Next.acted(activity, "starting another Job");
    }

    /** Idle if nothing is known to keep this stage from running. It throws a refusal. */
    Next dryRun() {
        return admitted(Activity.Stopping, helpers -> {
            helpers.forEach(helper -> migration.cluster().dryRun(helper.creation()));
            return Next.IDLE;
        });
    }
}
