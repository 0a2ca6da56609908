package io.steadyset.controller;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Move;
import io.steadyset.api.Status;
import io.steadyset.api.Status.Condition;
import io.steadyset.kube.Api;
import io.steadyset.metrics.ResourceMetrics;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Stored;
import io.steadyset.model.StoredStatus;
import io.steadyset.operation.Action;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Result;
import io.steadyset.operation.rollout.PodReplacement;
import io.steadyset.plan.RestartCounts;
import io.steadyset.reconcile.Journal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jboss.logging.Logger;

/** Writes a resource's status, and hands the Events and counts that it entails to the {@link Outbox}. */
final class StatusJournal implements Journal {
    private static final Logger LOG = Logger.getLogger(StatusJournal.class);

    private static final int STEPS_UNREPORTED = 10;
    private static final Set<String> WAITING = Set.of("AwaitingApproval", "Queued");

    private static final List<String> OF_ONE_SET =
            List.of("replicas", "readyReplicas", "updatedReplicas", "restartsAvoided", "health");

    final Report report = new Report();
    private final Api api;
    private final Clock clock;
    private final ResourceMetrics metrics;
    private final Memory memory;
    private final Status status;
    private final List<Runnable> afterCommit = new ArrayList<>();
    private final Set<List<Enum<?>>> ended = new HashSet<>();
    private final Kind kind;
    private final Stored subject;
    private Stored resource;
    /** The text of the status as it is stored. */
    private String stored;

    /** The parts of it that a step relies on. */
    private List<Object> storedIntent;

    StatusJournal(
            Api api, Clock clock, ResourceMetrics metrics, Memory memory, Kind kind, Stored resource, Stored subject) {
        this.memory = memory;
        this.kind = kind;
        this.subject = subject;
        this.api = api;
        this.clock = clock;
        this.metrics = metrics;
        this.resource = resource;
        this.status = StoredStatus.of(resource).read();
        this.stored = text(status);
        this.storedIntent = intent();
        noteStored();
    }

    @Override
    public Stored resource() {
        return subject;
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public Stored stored() {
        return resource;
    }

    @Override
    public void wrote(ObjectNode answer) {
        resource = new Stored.Any(answer);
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
    public void enter(Action.Entry entry) {
        if (entry instanceof Action.Edit edit) edit.change().accept(status);
        else if (entry instanceof Action.Report problem) report(problem.problem());
        else if (entry instanceof Action.TryAgainLater) report.retries = true;
        else if (entry instanceof Action.Event event) {
            Runnable news = () -> send(event.type(), event.reason(), event.message());
            if (event.awaitsStatus()) afterCommit.add(news);
            else memory.outbox.add(news);
        } else if (entry instanceof Action.Moved moved)
            afterCommit.add(() -> metrics.moved(moved.bytes(), moved.down()));
        else if (entry instanceof Action.Grown grown) memory.outbox.add(() -> metrics.grown(grown.cause()));
        else if (entry instanceof Action.Count count) {
            ended.add(List.of(count.operation(), count.result()));
            afterCommit.add(() -> metrics.count(
                    count.operation(), count.result(), Duration.between(Instant.parse(count.startedAt()), now())));
        } else if (entry instanceof Action.Store store && !(store.ifIntentIsNew() && intent().equals(storedIntent)))
            commit(requireNonNullElse(store.progress(), report.step));
    }

    private List<Object> intent() {
        return Arrays.asList(
                status.plan,
                status.baseline,
                status.origin,
                status.rollout,
                status.lastKnown,
                Json.tree(status.health));
    }

    /** Writes the status if it has changed, saying what is under way. */
    void commit(Progress step) {
        report.step = step;
        // With no new intent to store, only the write's answer can say whether what stalled the resource is over.
        if (status.condition("Stalled").filter(Condition::holds).isPresent()
                && text(status).equals(stored)) return;
        report.writeTo(status, subject, now());
        store(text(status));
    }

    /** The last commit of a reconcile. Most steps are over before anyone could read of them, so mere progress waits for a moment. */
    void close() {
        report.writeTo(status, subject, now());
        if (StoredStatus.of(resource).obstacle().isPresent()) status.phase = null;
        String current = text(status);
        Instant behind = requireNonNullElse(memory.behindSince, clock.instant());
        boolean postpones = status.phase == Status.Phase.Progressing
                && !report.step.settled()
                && afterCommit.isEmpty()
                && memory.outbox.isEmpty()
                && (report.step.hasActed()
                        ? memory.steps < STEPS_UNREPORTED
                        : clock.instant().isBefore(behind.plus(Report.MOMENT)))
                && !current.equals(stored)
                && withoutProgress(current).equals(withoutProgress(stored));
        memory.behindSince = postpones && !report.step.hasActed() ? behind : null;
        report.postponed = postpones;
        if (!postpones) store(current);
    }

    private void store(String current) {
        List<Runnable> news = new ArrayList<>(afterCommit);
        Status before = StoredStatus.of(resource).read();
        // The earlier process may have ended between storing a problem and sending its Event.
        if (!memory.hasReported
                && !resource.terminating()
                && before.condition("Failed").isEmpty())
            before.conditions = before.conditions.stream()
                    .filter(old -> !old.type().equals("Stalled"))
                    .toList();
        status.conditions.forEach(condition -> newsOf(condition, before).ifPresent(news::add));
        memory.outbox.onceStored(current, news);
        if (!current.equals(stored)) {
            ObjectNode tree = Json.copy(StoredStatus.of(resource).updatedTo(status));
            if (kind == Kind.AUTOSCALER) tree.remove(OF_ONE_SET);
            resource = new Stored.Any(api.replaceStatus(kind, resource, tree));
        }
        stored = current;
        storedIntent = intent();
        noteStored();
        memory.hasReported = true;
        memory.behindSince = null;
        afterCommit.clear();
        metrics.phase(status.phase);
        Move move = status.migration == null ? null : status.migration.move;
        if (kind == Kind.MIGRATION)
            metrics.podDownSince(move == null || move.stoppedAt == null ? null : Instant.parse(move.stoppedAt));
    }

    private void noteStored() {
        memory.outbox.stored(stored);
        memory.underWay = status.underWay();
        memory.recreating = status.recreation != null && status.recreation.committed() ? resource : null;
    }

    private static String text(Status status) {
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

    void report(Problem problem) {
        report.problems.add(problem);
    }

    void announce(String reason, String message) {
        enter(new Action.Event("Normal", reason, message, true));
    }

    void warn(String reason, String message) {
        enter(new Action.Event("Warning", reason, message, true));
    }

    /** Whether an operation has ended so in this reconcile. */
    boolean ended(OperationKind operation, Result result) {
        return ended.contains(List.of(operation, result));
    }

    void count(RestartCounts counts) {
        status.restartsAvoided += counts.avoided();
        afterCommit.add(() -> metrics.count(counts));
        if (counts.avoided() > 0)
            announce("RestartsAvoided", Names.count(counts.avoided(), "pod") + " kept running through the change");
        if (!counts.lost().isEmpty())
            warn(
                    "UnexpectedRestart",
                    Names.few(counts.lost()) + " went away during a change that was planned to keep them");
    }

    private Optional<Runnable> newsOf(Condition now, Status before) {
        boolean stalls = now.type().equals("Stalled");
        boolean unpublished = now.type().equals("RestartPending") && report.published.refusal() != null;
        if (!now.holds()
                || before.condition(now.type())
                        .filter(old -> old.reason().equals(now.reason())
                                && (!(stalls || unpublished) || old.message().equals(now.message())))
                        .isPresent()) return Optional.empty();
        if (unpublished || Set.of("ClaimsOversized", "ClaimsOutdated").contains(now.type()))
            return Optional.of(() -> send("Warning", now.type(), now.message()));
        if (now.type().equals("RestartPending")) return Optional.of(() -> send("Normal", now.type(), now.message()));
        if (stalls || now.reason().equals(PodReplacement.BUDGET))
            return Optional.of(() -> send("Warning", now.reason(), now.message()));
        return WAITING.contains(now.reason())
                ? Optional.of(() -> send("Normal", now.reason(), now.message()))
                : Optional.empty();
    }

    private void send(String type, String reason, String message) {
        String text = Names.printable(message);
        LOG.infof("%s/%s %s: %s", resource.namespace(), resource.name(), reason, text);
        Events events = new Events(api, clock);
        events.send(Keys.API_VERSION, kind.title(), resource, type, reason, text);
        // Nobody asked for an automatic change, so nobody is looking at it.
        LiveSet set = report.set;
        // A recreated set has none of the old one's Events.
        if (set != null
                && (reason.equals("Recreated")
                        || (!resource.label(Keys.AUTOMATIC).isEmpty()
                                && (type.equals("Warning") || WAITING.contains(reason))))) {
            events.send(
                    "apps/v1", "StatefulSet", set, type, reason, kind.title() + " " + resource.name() + ": " + text);
        }
    }
}
