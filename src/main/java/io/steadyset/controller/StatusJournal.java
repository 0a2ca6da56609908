package io.steadyset.controller;

import io.steadyset.api.Keys;
import io.steadyset.api.Status;
import io.steadyset.api.Status.Condition;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Journal;
import io.steadyset.cluster.Kind;
import io.steadyset.metrics.ResourceMetrics;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Names;
import io.steadyset.plan.Problem;
import io.steadyset.plan.Stored;
import io.steadyset.plan.Tally;
import io.steadyset.rollout.PodReplacement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jboss.logging.Logger;

/** Writes a resource's status, and after it the Events and counts that it entails: none is sent twice, or for a write that failed. */
final class StatusJournal implements Journal {
    private static final Logger LOG = Logger.getLogger(StatusJournal.class);

    private static final Set<String> WAITING = Set.of("AwaitingApproval", "Queued");

    final Report report = new Report();
    private final Api api;
    private final Clock clock;
    private final ResourceMetrics metrics;
    private final Status status;
    private final List<Runnable> afterCommit = new ArrayList<>();
    private final Set<List<Enum<?>>> ended = new HashSet<>();
    private final Kind kind;
    private final Stored subject;
    private Stored resource;

    StatusJournal(Api api, Clock clock, ResourceMetrics metrics, Kind kind, Stored resource, Stored subject) {
        this.kind = kind;
        this.subject = subject;
        this.api = api;
        this.clock = clock;
        this.metrics = metrics;
        this.resource = resource;
        this.status = stored();
    }

    @Override
    public Stored resource() {
        return subject;
    }

    @Override
    public Status status() {
        return status;
    }

    @Override
    public Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.SECONDS);
    }

    @Override
    public void commit() {
        report.writeTo(status, subject, now());
        Status before = stored();
        if (!Json.text(Json.tree(status)).equals(Json.text(Json.tree(before)))) {
            resource = new Stored.Any(api.replaceStatus(kind, resource, Json.tree(status)));
            announceConditions(before);
        }
        metrics.phase(status.phase);
        afterCommit.forEach(Runnable::run);
        afterCommit.clear();
    }

    @Override
    public void report(Problem problem) {
        report.problems.add(problem);
    }

    @Override
    public void announce(String reason, String message) {
        afterCommit.add(() -> send("Normal", reason, message));
    }

    @Override
    public void warn(String reason, String message) {
        afterCommit.add(() -> send("Warning", reason, message));
    }

    @Override
    public void finished(Operation operation, Result result, String startedAt) {
        ended.add(List.of(operation, result));
        afterCommit.add(() -> metrics.count(operation, result, Duration.between(Instant.parse(startedAt), now())));
    }

    /** Whether an operation has ended so in this pass. */
    boolean ended(Operation operation, Result result) {
        return ended.contains(List.of(operation, result));
    }

    void count(Tally tally) {
        status.restartsAvoided += tally.avoided();
        afterCommit.add(() -> metrics.count(tally));
        if (tally.avoided() > 0) announce("RestartsAvoided", tally.avoided() + " pods kept running through the change");
        if (!tally.lost().isEmpty())
            warn(
                    "UnexpectedRestart",
                    Names.few(tally.lost()) + " went away during a change that was planned to keep them");
    }

    private Status stored() {
        return Json.MAPPER.convertValue(Json.copy(resource.status()), Status.class);
    }

    private void announceConditions(Status before) {
        for (Condition now : status.conditions) {
            if (before.condition(now.type())
                    .filter(old -> old.reason().equals(now.reason())
                            && (old.message().equals(now.message())
                                    || !now.type().equals("Stalled")))
                    .isPresent()) continue;
            if (!now.holds()) continue;
            switch (now.type()) {
                case "Stalled" -> warn(now.reason(), now.message());
                case "ClaimsOversized" -> warn(now.type(), now.message());
                case "RestartPending" -> announce(now.type(), now.message());
                default -> {
                    if (WAITING.contains(now.reason())) announce(now.reason(), now.message());
                    if (now.reason().equals(PodReplacement.BUDGET)) warn(now.reason(), now.message());
                }
            }
        }
    }

    private void send(String type, String reason, String message) {
        String text = Names.printable(message);
        LOG.infof("%s/%s %s: %s", resource.namespace(), resource.name(), reason, text);
        Events events = new Events(api, clock);
        events.send(Keys.API_VERSION, kind.title(), resource, type, reason, text);
        // Nobody asked for an automatic change, so nobody is looking at it.
        LiveSet set = report.snapshot == null ? null : report.snapshot.set();
        if (set != null
                && !resource.label(Keys.AUTOMATIC).isEmpty()
                && (type.equals("Warning") || WAITING.contains(reason))) {
            events.send(
                    "apps/v1", "StatefulSet", set, type, reason, "StatefulSetChange " + resource.name() + ": " + text);
        }
    }
}
