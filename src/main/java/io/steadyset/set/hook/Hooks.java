package io.steadyset.set.hook;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Keys;
import io.steadyset.job.HelperJob;
import io.steadyset.job.HookPod;
import io.steadyset.job.JobWatch;
import io.steadyset.model.HookTarget;
import io.steadyset.model.Kind;
import io.steadyset.model.Resource;
import io.steadyset.model.Write;
import io.steadyset.step.Call;
import io.steadyset.step.Reply;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Asks the application, in rounds. A round's commands run first, since they take seconds. Its HTTP calls follow, so that their
 * answers are fresh. Nothing here waits: while a result is empty, ask again with the same calls.
 *
 * @param purpose keeps apart the rounds that one resource has at the same time
 */
public record Hooks(Resource asker, String purpose, Step step) {
    public static final String DRAIN = "drain";

    /** For a command, from its Job's creation. */
    private static final Duration LONGEST_RUN = Duration.ofSeconds(40);

    private static final int JOBS_AT_ONCE = 8;

    /** The replies are given once, and asking again begins another round. */
    public Optional<Map<Call, Reply>> ask(List<Call> calls, Duration pause) {
        Map<Boolean, List<Call>> kinds = calls.stream()
                .collect(Collectors.partitioningBy(call -> call.hook().runsCommand()));
        List<Call> commands = kinds.getOrDefault(true, List.of());
        List<Call> requests = kinds.getOrDefault(false, List.of());
        Map<String, JobWatch> jobs = commands.isEmpty()
                ? Map.of()
                : jobs().keepOnly(commands.stream().map(this::jobName).collect(Collectors.toSet()));
        // The operator may have been away since they ran.
        Instant oldest = step.now().minus(LONGEST_RUN.multipliedBy(2 + commands.size() / JOBS_AT_ONCE));
        if (jobs.values().stream().anyMatch(job -> job.job().created().isBefore(oldest))) {
            delete(jobs);
            return Optional.empty();
        }
        Map<Call, Reply> replies = run(commands, jobs);
        if (replies.size() < commands.size()) return Optional.empty();
        // If only some could be deleted, the others would be run again and again.
        if (calls.size() > 1) jobs.values().forEach(job -> step.cluster().dryRun(Write.deletion(Kind.JOB, job.job())));
        Optional<List<Reply>> answers = requests.isEmpty() ? Optional.of(List.of()) : step.call(requests, pause);
        if (answers.isEmpty()) return Optional.empty();
        for (int at = 0; at < requests.size(); at++)
            replies.put(requests.get(at), answers.get().get(at));
        delete(jobs);
        return Optional.of(replies);
    }

    public Optional<Reply> ask(Call call, Duration pause) {
        return ask(List.of(call), pause).map(replies -> replies.get(call));
    }

    /** The reply to a call that {@link #ask} has placed, without placing it again. Empty while the call is under way. */
    public Optional<Reply> replyTo(Call call) {
        if (!call.hook().runsCommand()) return step.replyTo(call);
        Map<String, JobWatch> jobs = jobs().keepOnly(Set.of(jobName(call)));
        Optional<Reply> reply = jobs.isEmpty()
                ? Optional.of(Reply.none("its answer was lost"))
                : result(requireNonNull(jobs.get(jobName(call))));
        if (reply.isPresent()) delete(jobs);
        return reply;
    }

    /** Deletes the Jobs of a round whose replies nobody waits for. */
    public void abandon() {
        jobs().keepOnly(Set.of());
    }

    /** Starts the Jobs that are missing, and returns the replies of those that have ended. */
    private Map<Call, Reply> run(List<Call> commands, Map<String, JobWatch> jobs) {
        Map<Call, Reply> replies = new HashMap<>();
        long running =
                jobs.values().stream().filter(job -> result(job).isEmpty()).count();
        for (Call call : commands) {
            JobWatch job = jobs.get(jobName(call));
            Optional<Reply> reply =
                    job != null ? result(job) : running++ < JOBS_AT_ONCE ? start(call) : Optional.empty();
            reply.ifPresent(found -> replies.put(call, found));
        }
        return replies;
    }

    /** Empty if the Job was created. */
    private Optional<Reply> start(Call call) {
        JsonNode container =
                HookTarget.container(call.pod().spec(), call.hook()).orElse(null);
        if (container == null || call.pod().node().isEmpty())
            return Optional.of(Reply.none("the pod has no node, or no such container"));
        return jobs().create(
                        jobName(call),
                        new HookPod(call.pod())
                                .running(container, requireNonNull(call.hook().command())),
                        container.path("resources"),
                        true,
                        LONGEST_RUN)
                .map(refusal ->
                        Reply.none("its Job is refused: " + refusal.brief().replace(jobName(call), "…")));
    }

    private Optional<Reply> result(JobWatch job) {
        if (job.rejection().isPresent())
            return job.rejection().map(reason -> Reply.none("the node rejects its Job as " + reason));
        int code = job.ended().path("exitCode").asInt();
        // A shell's codes for a command that is missing or was killed, and the runtime's for one that cannot start.
        if (job.exited()) return Optional.of(new Reply(code == 0, "it exits with " + code, code < 126));
        if (!job.over() && step.now().isBefore(job.job().created().plus(LONGEST_RUN))) return Optional.empty();
        return Optional.of(Reply.none(
                job.pod() != null && !job.running() && !job.over()
                        ? "its Job does not start: " + job.whyNotStarted()
                        : "no answer in " + LONGEST_RUN.toSeconds() + "s"));
    }

    private void delete(Map<String, JobWatch> jobs) {
        HelperJob.delete(step, jobs.values().stream().map(JobWatch::job).toList());
    }

    private String jobName(Call call) {
        return jobs().name(call.pod(), call.field().replaceFirst(".*\\.", ""), call.identity());
    }

    private HookJobs jobs() {
        return new HookJobs(asker, purpose, step);
    }

    /** Deletes the resource's Jobs for stops. A drain goes on beside those, and keeps its own. */
    public static void deleteAll(Resource asker, Step step) {
        HelperJob.deleteAll(step, asker.namespace(), Keys.HOOK + "=" + asker.uid() + "," + Keys.PURPOSE + "!=" + DRAIN);
    }
}
