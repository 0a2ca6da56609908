package io.steadyset.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.Change;
import io.steadyset.api.CopyOrder;
import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.MigratedClaim;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.Move;
import io.steadyset.api.TargetEvidence;
import io.steadyset.job.HelperJob;
import io.steadyset.job.JobPod;
import io.steadyset.job.JobWatch;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.step.Next;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One Job of a migration. No two run at once, and only its pod's termination message counts as its result.
 *
 * @param node where it has to run, if that matters
 */
record CopyJob(Migration migration, CopyStage stage, int ordinal, String node, List<Mount> mounts) {
    /** For an image to be pulled, and a volume to be provisioned and attached. */
    private static final Duration TO_START = Duration.ofMinutes(10);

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
                migration.request().source() == MigrationSpec.Source.Copy ? Json.digest(part.incoming) : "");
    }

    private boolean onlyReads() {
        return stage == CopyStage.measure || stage == CopyStage.peek;
    }

    private String name() {
        String set = migration.request().setName();
        return set.substring(0, Math.min(set.length(), 30)).replace('.', '-') + "-" + ordinal + "-" + stage + "-"
                + migration.id();
    }

    /** Starts the Job, waits for it, or goes on with its report. Jobs are polled, so that only a migration needs the right to read them. */
    Next run(Activity activity, Function<CopyReport, Next> done) {
        String labels = HelperJob.ofMigration(migration.uid());
        List<Stored> jobs = HelperJob.standing(migration.cluster(), migration.namespace(), labels);
        List<Pod> pods = migration.cluster().list(Kind.POD, migration.namespace(), labels).stream()
                .map(Pod::new)
                .toList();
        Optional<Stored> own =
                jobs.stream().filter(each -> each.name().equals(name())).findFirst();
        if (own.isEmpty()) return start(activity, jobs, pods);

        JobWatch job = JobWatch.of(own.get(), pods, JobPod.CONTAINER);
        CopyReport report = parse(job.ended().path("message").asText());
        if (report.done && job.ended().path("exitCode").asInt(-1) == 0) {
            migration.state().jobsLost = 0;
            noteProgress(report);
            return done.apply(report);
        }
        if (report.fault != null) return failed(report);
        if (job.exited()) return migration.fail(CopyFaults.crashed(job.ended()));
        if (job.over()) return lost(activity);
        if (job.running()) return running(activity, requireNonNull(job.pod()));
        if (migration
                .now()
                .isAfter(own.get().created().plus(stage == CopyStage.sync ? TO_START.dividedBy(2) : TO_START)))
            return migration.fail(CopyFaults.neverStarted(job));
        return Next.polling(
                activity,
                "waiting for Job " + name() + " to start: " + job.whyNotStarted(),
                stage == CopyStage.sync ? 250 : 1000);
    }

    private Next failed(CopyReport report) {
        for (int index = 0; index < mounts.size(); index++) {
            if (report.volumes.get(index).foundNew) migration.move().parts.get(index).foundNew = true;
        }
        return migration.fail(CopyFaults.of(report, mounts.get(report.volume).from()));
    }

    private Next start(Activity activity, List<Stored> earlier, List<Pod> pods) {
        if (!earlier.isEmpty()) {
            HelperJob.delete(migration.step(), earlier);
            return Next.acted(activity, "deleting an earlier Job");
        }
        if (pods.stream().anyMatch(pod -> !pod.finished() && pod.failsToStop(migration.now())))
            return migration.interrupted("the pod of an earlier Job does not stop");
        if (pods.stream().anyMatch(pod -> !pod.finished()))
            return Next.polling(activity, "waiting for an earlier Job to stop", 500);
        migration.step().write(tried().creation());
        return Next.polling(activity, "starting Job " + name(), 500);
    }

    private Next running(Activity activity, Pod pod) {
        noteProgress(parse(migration.cluster().log(pod, JobPod.CONTAINER, 1, 8192)));
        return Next.polling(
                activity,
                (onlyReads() ? "measuring " : "copying and comparing ")
                        + Names.few(mounts.stream().map(Mount::from).toList()),
                stage == CopyStage.bulk || migration.now().isAfter(pod.created().plusSeconds(30)) ? 2000 : 250);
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

    private Next lost(Activity activity) {
        if (migration.state().jobsLost >= MOST_LOST)
            return migration.interrupted("the pod of the Job was removed again and again");
        migration
                .step()
                .announce(
                        EventReason.CopyInterrupted, "The pod of Job " + name() + " was removed; another Job goes on");
        migration.state().jobsLost++;
        if (stage == CopyStage.sync) Syncing.beginAgain(migration);
        else migration.newAttempt();
        return Next.acted(activity, "starting another Job");
    }

    /** Throws, before any pod stops, what would keep this Job from running. */
    void dryRun() {
        migration.cluster().dryRun(tried().creation());
    }

    /** The Job, once its pod has passed a dry run. */
    private HelperJob tried() {
        HelperJob job = HelperJob.of(
                migration.namespace(),
                name(),
                Map.of(Keys.MIGRATION, migration.uid()),
                migration.request().reference(),
                podSpec());
        job.json().withObject("/spec").put("backoffLimit", 0);
        try {
            job.tryPod(migration.cluster());
        } catch (ApiError e) {
            // The quota may still count the last Job's pod, or the stopped pod. The Job controller tries again.
            if (migration.state().move == null || !e.says("exceeded quota")) throw e;
        }
        return job;
    }

    private ObjectNode podSpec() {
        ObjectNode spec = pod(migration, ordinal, mounts.get(0).template())
                .spec(
                        node,
                        stage != CopyStage.sync,
                        migration.image().get(),
                        Stream.concat(
                                        Stream.of("copy", stage.name()),
                                        mounts.stream()
                                                .map(mount -> mount.order().argument()))
                                .toList());
        // A Job that only reads places no volume. The members' anti-affinity would keep it from the node of the volume.
        if (onlyReads() && spec.get("affinity") instanceof ObjectNode affinity) affinity.retain("nodeAffinity");
        for (int index = 0; index < mounts.size(); index++) {
            // The kubelet applies fsGroup to every file of a volume that is not read-only.
            if (stage != CopyStage.provision)
                mount(spec, "from", index, mounts.get(index).from(), true);
            if (stage != CopyStage.provision
                    && wouldLeaveReadOnly(mounts.get(index).from()))
                spec.withObject("/volumes/" + (spec.path("volumes").size() - 1) + "/persistentVolumeClaim")
                        .put("readOnly", false);
            if (!onlyReads()) mount(spec, "to", index, mounts.get(index).to(), false);
        }
        return spec;
    }

    /**
     * Without CSI, a node mounts a disk as its first pod asks, and a pod that comes before that has been undone gets the same. So a
     * Job that may be the first is read-only in its container alone.
     */
    private boolean wouldLeaveReadOnly(String name) {
        return stage != CopyStage.peek
                && migration
                        .claim(name)
                        .filter(claim -> stage == CopyStage.sync
                                || migration.set() == null
                                || migration
                                        .snapshot()
                                        .podMounting(claim)
                                        .filter(pod -> !pod.node().isEmpty())
                                        .isEmpty())
                        .flatMap(claim -> migration.volume(claim.volumeName()))
                        .filter(volume -> !volume.spec().has("csi"))
                        .isPresent();
    }

    /** Admission may have added to a pod what its template lacks, such as OpenShift's UID. */
    static JobPod pod(Migration migration, int ordinal, String template) {
        LiveSet set = migration.set();
        Optional<Pod> pod = migration
                .cluster()
                .get(Kind.POD, migration.namespace(), migration.request().set().pod(ordinal))
                .map(Pod::new)
                .filter(found -> !Placeholder.is(found))
                .or(() -> set == null
                        ? Optional.empty()
                        : migration.observer().pods(set).pods().stream().findFirst());
        JsonNode written = set == null ? Json.object() : set.spec().at("/template/spec");
        return new JobPod(
                pod.map(Pod::spec).orElse(written),
                pod.map(Pod::status).orElseGet(Json::object),
                template,
                migration.request().readSpec().runAsRoot());
    }

    private static void mount(ObjectNode spec, String side, int index, String claim, boolean readOnly) {
        JobPod.mount(spec, side + "-" + index, side + "/" + index, claim, readOnly);
    }
}
