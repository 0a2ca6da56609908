package io.steadyset.autoscaling.usage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.steadyset.kube.Api;
import io.steadyset.kube.Settings;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Reading;
import io.steadyset.model.Refusal;
import io.steadyset.model.UsageTrace;
import io.steadyset.model.WatchedClaim;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Asks each node, or each namespace of Prometheus, that has a watched claim. No request waits for another. All else happens on one thread of its own. */
@Singleton
public final class UsagePoller {
    private static final Logger LOG = Logger.getLogger(UsagePoller.class);
    private static final long TICK_MILLIS = 100;
    /** So that a new process does not hold the answers of all nodes at once. */
    private static final int STARTS_PER_TICK = 4;

    private static final Duration SOONEST = Duration.ofSeconds(1);
    private static final Duration JOB_START = Duration.ofMinutes(2);
    /** Where only a metric is missing, as on a cluster whose kubelets are self-signed. */
    private static final int INTERVALS_AFTER_FAILURE = 20;

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(daemons("usage"));
    /** A node may be slow to give a log. */
    private final ExecutorService logReaders = Executors.newCachedThreadPool(daemons("usage-logs"));

    private final Clock clock;
    private final JobLogs jobs;
    private final Map<String, Poll> polls = new HashMap<>();
    private final WatchedClaims claims;
    private final UsageSource source;
    private final Duration interval;
    private Instant grouped = Instant.EPOCH;

    /** @param unverified set if the source was not asked */
    private record Answer(
            Map<String, Reading> ofSource,
            Map<String, Reading> ofJobs,
            @Nullable Problem unverified) {}

    private final class Poll {
        final List<WatchedClaim> wanted = new ArrayList<>();
        final Set<WatchedClaims.Watcher> autoscalers = new HashSet<>();
        Instant started = Instant.EPOCH;
        boolean running;
        boolean failed;
        /** Whether an autoscaler waits for its first answer. */
        boolean awaited;

        /** Until when a Job for such a claim is expected to begin. */
        Instant jobAwaited = Instant.EPOCH;

        /** Since when the kubelet has left out a small claim that it has never reported, by its UID. */
        final Map<String, Instant> leftOut = new HashMap<>();

        /** Whether one of an autoscaler's claims fills so fast that a whole interval matters. */
        boolean hurried;

        /** A Job that has just been started is worth no whole interval either. */
        boolean cannotWait(UsageTrace trace, Instant now) {
            boolean needsJob = !leftOut.isEmpty()
                    || trace.outrunsItsKubelet()
                    || (trace.unverified() != null && trace.points().size() < 2);
            return trace.risesToFullWithin(Reading.FRESH) || (needsJob && now.isBefore(jobAwaited));
        }

        Instant due() {
            if (awaited) return started.plus(SOONEST);
            if (hurried) return started.plus(interval.dividedBy(3));
            return started.plus(
                    interval.multipliedBy(!autoscalers.isEmpty() ? 1 : failed ? INTERVALS_AFTER_FAILURE : 2));
        }
    }

    UsagePoller(WatchedClaims claims, Settings settings, KubernetesClient client, Vertx vertx, Clock clock) {
        this.clock = clock;
        this.claims = claims;
        this.interval = settings.usageInterval();
        Fetcher fetcher = new Fetcher(vertx, thread);
        this.source = settings.prometheusUrl()
                .<UsageSource>map(url -> new Prometheus(url, settings, fetcher))
                .orElseGet(() -> new Kubelets(
                        new Api(client),
                        requireNonNullElse(client.getNamespace(), "default"),
                        settings,
                        fetcher,
                        clock));
        this.jobs = new JobLogs(new Api(client));
    }

    private static ThreadFactory daemons(String name) {
        return task -> {
            Thread worker = new Thread(task, name);
            worker.setDaemon(true);
            return worker;
        };
    }

    public void start() {
        var unusedTicks = thread.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
        var unusedSweeps = thread.scheduleWithFixedDelay(claims::sweep, 5, 5, TimeUnit.MINUTES);
    }

    private void tick() {
        Instant now = clock.instant();
        if (now.isAfter(grouped.plus(SOONEST)) && claims.takeChange()) group(now);
        polls.entrySet().stream()
                .filter(poll ->
                        !poll.getValue().running && !poll.getValue().due().isAfter(now))
                .sorted(Comparator.comparing(poll -> poll.getValue().due()))
                .limit(STARTS_PER_TICK)
                .forEach(poll -> ask(poll.getKey(), poll.getValue(), now));
    }

    private void group(Instant now) {
        grouped = now;
        polls.values().forEach(poll -> {
            poll.wanted.clear();
            poll.autoscalers.clear();
        });
        claims.all()
                .forEach((watcher, watch) -> watch.claims().forEach(claim -> {
                    WatchedClaim.Mount mount = claim.mount();
                    if (mount == null) return;
                    Poll poll = polls.computeIfAbsent(source.target(claim, mount), any -> new Poll());
                    poll.wanted.add(claim);
                    if (watcher.kind() != Kind.AUTOSCALER) return;
                    poll.autoscalers.add(watcher);
                    poll.awaited |= !claims.usage(claim).asked();
                }));
        polls.values().removeIf(poll -> poll.wanted.isEmpty());
    }

    private void ask(String target, Poll poll, Instant now) {
        poll.started = now;
        poll.running = true;
        if (poll.awaited) poll.jobAwaited = now.plus(JOB_START);
        poll.awaited = false;
        // A claim that is watched only from now on may not be the one of that name in the answer.
        List<WatchedClaim> asked = List.copyOf(poll.wanted);
        boolean byJobs = !poll.autoscalers.isEmpty();
        List<WatchedClaim> close = asked.stream()
                .filter(claim -> byJobs && claims.usage(claim).outrunsItsKubelet())
                .toList();
        var unused = CompletableFuture.completedFuture(target)
                .thenCompose(source::ask)
                .thenCompose(readings -> close.isEmpty()
                        ? CompletableFuture.completedFuture(new Answer(readings, Map.of(), null))
                        : fromJobs(target, close)
                                .exceptionally(error -> Map.of())
                                .thenApply(logged -> new Answer(readings, logged, null)))
                .exceptionallyCompose(error -> cause(error) instanceof UsageSource.Unverified unverified
                        ? fromJobs(target, byJobs ? asked : List.of())
                                .thenApply(logged -> new Answer(Map.of(), logged, unverified.problem))
                        : CompletableFuture.failedFuture(error))
                .whenCompleteAsync(
                        (answer, error) -> {
                            poll.running = false;
                            Problem failure = error == null ? null : problem(error, !poll.failed);
                            poll.failed = failure != null || answer.unverified() != null;
                            asked.forEach(claim -> claims.update(
                                    claim,
                                    trace -> failure != null
                                            ? trace.failed(failure)
                                            : answered(poll, trace, claim, answer)));
                            poll.leftOut
                                    .keySet()
                                    .retainAll(asked.stream()
                                            .filter(claim -> claims.usage(claim).last() == null)
                                            .map(WatchedClaim::uid)
                                            .collect(Collectors.toSet()));
                            poll.hurried = byJobs
                                    && failure == null
                                    && asked.stream().map(claims::usage).anyMatch(trace -> poll.cannotWait(trace, now));
                            poll.autoscalers.stream()
                                    .flatMap(watcher ->
                                            Stream.ofNullable(claims.all().get(watcher)))
                                    .forEach(watch -> watch.polled().accept(clock.instant()));
                        },
                        thread);
    }

    private CompletableFuture<Map<String, Reading>> fromJobs(String node, List<WatchedClaim> measured) {
        return CompletableFuture.supplyAsync(() -> jobs.read(node, measured), logReaders);
    }

    private UsageTrace answered(Poll poll, UsageTrace trace, WatchedClaim claim, Answer answer) {
        Reading logged = claim.in(answer.ofJobs());
        Reading reported = claim.in(answer.ofSource());
        if (answer.unverified() != null) return trace.answered(logged).byJob(answer.unverified());
        if (!(source instanceof Kubelets)) return trace.answered(reported);
        Instant now = clock.instant();
        if (reported == null) {
            boolean awaited = trace.last() == null
                    && claim.size().bytes() <= UsageTrace.TAKEN_UNSEEN
                    && !requireNonNull(claim.mount()).crashing();
            return trace.answered(logged)
                    .unmeasured(awaited ? poll.leftOut.computeIfAbsent(claim.uid(), any -> now) : now, now);
        }
        // What a Job has measured stands until the kubelet has measured after it.
        Reading latest = Stream.concat(
                        Stream.ofNullable(logged), trace.freshAt(now).filter(any -> trace.seldom()).stream())
                .reduce(reported, Reading::later);
        return trace.answered(latest).unmeasured(reported.time(), now);
    }

    private static Throwable cause(Throwable error) {
        return error instanceof CompletionException ? requireNonNullElse(error.getCause(), error) : error;
    }

    private static Problem problem(Throwable error, boolean first) {
        Throwable cause = cause(error);
        Problem problem = (cause instanceof Refusal refusal
                        ? refusal
                        : UsageSource.unknown(
                                "asking for usage failed with "
                                        + cause.getClass().getSimpleName(),
                                "Check STEADYSET_PROMETHEUS_URL and STEADYSET_USAGE_CA on the operator."))
                .problem();
        if (first) LOG.infof("No usage: %s. %s", Names.printable(problem.cause()), problem.remedy());
        return problem;
    }
}
