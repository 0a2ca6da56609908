package io.steadyset.operator;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.SetStatus;
import io.steadyset.api.Status;
import io.steadyset.kube.Api;
import io.steadyset.kube.Events;
import io.steadyset.model.Json;
import io.steadyset.model.Problem;
import io.steadyset.model.Resource;
import io.steadyset.model.Stored;
import io.steadyset.model.StoredStatus;
import io.steadyset.operator.metrics.ResourceMetrics;
import io.steadyset.step.Progress;
import io.steadyset.step.Report;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Writes a resource's status, and hands the Events and counts that the status entails to the {@link Outbox}.
 *
 * <p>A status write is the dearest request, so only what a new process needs is written at once. Each write holds
 * only for the version of the resource that was read.
 */
public final class StatusJournal {
    final Report report;
    final News news;
    final ResourceMetrics metrics;
    private final Api api;
    private final Clock clock;
    private final Memory memory;
    private final Status status;
    private final List<Runnable> afterCommit = new ArrayList<>();

    /** The resource that the reconcile began with. */
    private final Resource read;

    /** The resource after this reconcile's own writes. */
    private Resource latest;

    /** The text of the status as it is stored. */
    private String stored;

    private JsonNode storedIntent;

    public StatusJournal(
            Api api, Clock clock, ResourceMetrics metrics, Memory memory, Resource resource, Report report) {
        this.api = api;
        this.clock = clock;
        this.metrics = metrics;
        this.memory = memory;
        this.read = resource;
        this.latest = resource;
        this.report = report;
        this.news = new News(new Events(api, clock), resource, report);
        this.status = report.status;
        this.stored = text();
        this.storedIntent = Json.tree(status.intent());
        noteStored();
    }

    Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.SECONDS);
    }

    Resource latest() {
        return latest;
    }

    /** The next write of the status needs the resource's newest version. */
    void noteWrite(Stored answer) {
        if (answer.uid().equals(read.uid())) latest = Resource.of(read.kind(), answer.json());
    }

    void onceStored(Runnable task) {
        afterCommit.add(task);
    }

    boolean hasNewIntent() {
        return !Json.tree(status.intent()).equals(storedIntent);
    }

    /** Why this version may not act on the stored status, if so. */
    Optional<Problem> obstacle() {
        return asStored().obstacle();
    }

    private StoredStatus<?> asStored() {
        return StoredStatus.of(latest, status.getClass());
    }

    /** Writes the status if it has changed, saying what is under way. */
    void commit(Progress progress) {
        report.progress = progress;
        // The resource stays Stalled until the write that is tried again has succeeded.
        if (status.condition("Stalled").filter(Status.Condition::isTrue).isPresent() && text().equals(stored)) return;
        report.writeTo(read, now());
        store(text());
    }

    /** The last write of a reconcile. Most steps are over before anyone could read of them, so mere progress waits for a moment. */
    void close() {
        report.writeTo(read, now());
        if (obstacle().isPresent()) status.phase = null;
        String current = text();
        Progress progress = report.progress;
        Instant behind = requireNonNullElse(memory.behindSince, clock.instant());
        report.postponed = status.phase == Status.Phase.Progressing
                && !progress.settled()
                && afterCommit.isEmpty()
                && memory.outbox.isEmpty()
                && (progress.hasActed()
                        ? memory.pacing.mayLeaveStepUnreported()
                        : clock.instant().isBefore(behind.plus(Report.MOMENT)))
                && !current.equals(stored)
                && withoutProgress(current).equals(withoutProgress(stored));
        memory.behindSince = report.postponed && !progress.hasActed() ? behind : null;
        if (!report.postponed) store(current);
    }

    private void store(String current) {
        List<Runnable> tasks = new ArrayList<>(afterCommit);
        Status before = asStored().read();
        // The earlier process may have ended between storing a problem and sending its Event.
        if (!memory.hasReported
                && !latest.terminating()
                && before.condition("Failed").isEmpty())
            before.conditions = before.conditions.stream()
                    .filter(old -> !old.type().equals("Stalled"))
                    .toList();
        status.conditions.forEach(condition -> news.of(condition, before).ifPresent(tasks::add));
        memory.outbox.onceStored(current, tasks);
        if (!current.equals(stored))
            latest = Resource.of(
                    read.kind(),
                    api.replaceStatus(read.kind(), latest, asStored().updatedTo(status)));
        stored = current;
        storedIntent = Json.tree(status.intent());
        noteStored();
        memory.hasReported = true;
        memory.behindSince = null;
        afterCommit.clear();
        metrics.show(status);
    }

    private void noteStored() {
        memory.outbox.stored(stored);
        memory.underWay = status.underWay();
        memory.recreating =
                status instanceof SetStatus set && set.recreation != null && set.recreation.committed() ? latest : null;
    }

    private String text() {
        return Json.text(Json.tree(status));
    }

    private static JsonNode withoutProgress(String status) {
        ObjectNode tree = Json.parseOrEmpty(status).remove(List.of("replicas", "readyReplicas", "updatedReplicas"));
        for (JsonNode condition : tree.path("conditions")) {
            if (Set.of("Ready", "Reconciling").contains(condition.path("type").asText()))
                ((ObjectNode) condition).remove(List.of("reason", "message"));
        }
        return tree;
    }
}
