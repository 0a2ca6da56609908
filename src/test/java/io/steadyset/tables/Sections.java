package io.steadyset.tables;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.autoscaling.AutoscalerRows;
import io.steadyset.change.ChangeOperation;
import io.steadyset.change.ChangeReconciliation;
import io.steadyset.dependent.ClaimsDependent;
import io.steadyset.dependent.Dependent;
import io.steadyset.dependent.Desired;
import io.steadyset.dependent.FinalizersDependent;
import io.steadyset.dependent.ServicesDependent;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.labelled.OptedInRows;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.migration.MigrationRows;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.OneOff;
import io.steadyset.model.Resource;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.oneoff.ChangeRecord;
import io.steadyset.owned.OwnedOperation;
import io.steadyset.owned.RestoredPods;
import io.steadyset.owned.SteadySetReconciliation;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.disruption.Stop;
import io.steadyset.set.engine.Engine;
import io.steadyset.set.engine.Equipment;
import io.steadyset.set.engine.SetOperation;
import io.steadyset.set.engine.SetReport;
import io.steadyset.set.health.PodHealth;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Operation;
import io.steadyset.step.Progress;
import io.steadyset.step.Reconciliation;
import io.steadyset.step.Report;
import io.steadyset.webhook.ReviewRows;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each section of a table runs. It returns the last line of the row's transcript. */
final class Sections {
    static final String WHOLE_LIST = "ALL";

    /** The operations of a set, by the purpose for which a reconcile runs them. An operation's first purpose is its rows' default. */
    static final Map<String, List<? extends Operation<ManagedSet>>> GOALS = new LinkedHashMap<>();

    static {
        GOALS.put("Observe", List.of(SetOperation.TEMPORARY_LABEL));
        GOALS.put(
                "Finish",
                List.of(ChangeOperation.CURTAIL_RECREATE, SetOperation.RECREATE, SetOperation.UPDATE_IN_PLACE));
        GOALS.put(
                "Prepare",
                Stream.of(OwnedOperation.PREPARING, ChangeOperation.PREPARING)
                        .flatMap(List::stream)
                        .toList());
        GOALS.put("End", OwnedOperation.ENDING);
        GOALS.put(
                "Follow",
                Stream.of(
                                OwnedOperation.FOLLOWING,
                                ChangeOperation.FOLLOWING,
                                List.copyOf(EnumSet.range(SetOperation.SERVICES, SetOperation.REPLACE_PODS)))
                        .<Operation<ManagedSet>>flatMap(List::stream)
                        .toList());
        GOALS.put("Paused", OwnedOperation.PAUSED);
        GOALS.put("InvalidSpec", List.of(OwnedOperation.DRAIN));
        GOALS.put("Delete", OwnedOperation.DELETING);
        GOALS.put("HandBack", OwnedOperation.HANDING_BACK);
        GOALS.put("Leave", List.of(ChangeOperation.LEAVE_SET));
    }

    private Sections() {}

    static List<String> goalsOf(String operation) {
        return GOALS.keySet().stream()
                .filter(goal -> GOALS.get(goal).stream()
                        .anyMatch(each -> each.toString().equals(operation)))
                .toList();
    }

    static String goal(String section, JsonNode row) {
        return row.path("goal").asText(goalsOf(section).stream().findFirst().orElse("Follow"));
    }

    static String run(String section, Transcript transcript) {
        Given given = transcript.given;
        if (section.equals("MAY_STOP")) return mayStop(transcript);
        if (section.equals("FINALIZERS"))
            return desired(
                    FinalizersDependent.INSTANCE,
                    new FinalizersDependent.Life(
                            Resource.of(
                                    given.kind,
                                    given.objects
                                            .withObjectProperty("resource")
                                            .deepCopy()
                                            .set("status", given.objects.path("status"))),
                            transcript.row.path("cleanedUp").asBoolean()),
                    transcript);
        if (Set.of("QUEUED", "APPLYING", "ROLLING_OUT", "WITHDRAWING", "ENDED", "HEALING", "RECONCILE")
                .contains(section)) return reconcile(transcript);
        if (Set.of("REVIEW", "GUARD", "RESOURCE_REVIEW").contains(section)) return ReviewRows.run(section, transcript);
        if (section.equals("OPTED_IN")) return OptedInRows.run(transcript);
        if (section.equals("PENDING"))
            return PendingChange.on(given.set())
                    .map(pending -> (pending.id() + " "
                                    + String.join(
                                            " ", pending.outstanding(given.set().setSpec())))
                            .strip())
                    .orElse("none");
        if (given.kind == Kind.MIGRATION)
            return section.equals(WHOLE_LIST)
                    ? describe(MigrationRows.run(section, transcript).shown())
                    : describe(MigrationRows.run(section, transcript));
        if (given.kind == Kind.AUTOSCALER) return describe(AutoscalerRows.run(transcript));

        String goal = goal(section, transcript.row);
        ManagedSet set = toward(goal, transcript);
        return switch (section) {
            case WHOLE_LIST -> describe(wholeList(goal, set, transcript));
            case "DESIRED_SET" -> desired(StatefulSetDependent.INSTANCE, set, transcript);
            case "DESIRED_CLAIMS" -> desired(ClaimsDependent.INSTANCE, set, transcript);
            case "DESIRED_SERVICES" -> desired(ServicesDependent.INSTANCE, set, transcript);
            case "HEALTH" -> health(set, transcript);
            case "RESTORED_PODS" -> {
                RestoredPods.reclaim(set, transcript, set.owner().resource().setSpec());
                yield "idle";
            }
            default ->
                describe(GOALS.get(goal).stream()
                        .filter(operation -> operation.toString().equals(section))
                        .findFirst()
                        .orElseThrow()
                        .run(set, transcript));
        };
    }

    private static ManagedSet toward(String goal, Transcript transcript) {
        JsonNode row = transcript.row;
        ManagedSet set = transcript.given.managed(transcript.status());
        return switch (goal) {
            case "Follow" ->
                set.following(transcript.given.decide(set))
                        .recreatedAfter(
                                row.has("notYet")
                                        ? Progress.waiting(
                                                Activity.valueOf(
                                                        row.path("notYet").asText()),
                                                "")
                                        : null);
            case "Delete" -> set.toward(Goal.DELETE);
            case "HandBack" -> set.toward(Goal.HAND_BACK);
            case "Leave" -> set.toward(row.path("carriedOut").asBoolean() ? Goal.LEAVE_CHANGED : Goal.LEAVE);
            default -> set;
        };
    }

    private static Progress wholeList(String goal, ManagedSet set, Transcript transcript) {
        Engine engine = new Engine(transcript, new SetReport(set.status()), equipment());
        boolean owned = transcript.given.kind == Kind.STEADY_SET;
        return switch (goal) {
            case "Follow" -> engine.follow(set, owned ? OwnedOperation.FOLLOWING : ChangeOperation.FOLLOWING);
            case "Prepare" -> engine.run(set, owned ? OwnedOperation.PREPARING : ChangeOperation.PREPARING);
            default -> engine.run(set, GOALS.get(goal));
        };
    }

    private static Equipment equipment() {
        return Equipment.standalone(Duration.ofMinutes(10));
    }

    /** A whole reconcile. */
    private static String reconcile(Transcript transcript) {
        Given given = transcript.given;
        Equipment equipment = equipment();
        if (transcript.row.path("markerRefused").asBoolean())
            equipment.memory().markerRefused = given.stored().uid();
        if (given.stored() instanceof OneOff change)
            given.objects
                    .withObject("/resource/metadata/annotations")
                    .put(Keys.RECORD, ChangeRecord.of(change).following(change).text());
        Reconciliation reconciliation = given.stored() instanceof SteadySet steadySet
                ? new SteadySetReconciliation(steadySet, equipment)
                : new ChangeReconciliation(
                        (StatefulSetChange) given.stored(), equipment, Duration.ofSeconds(15), Duration.ofHours(1));
        Progress progress = transcript.run(reconciliation);
        Report report = reconciliation.report();
        return report.outcome == null
                ? describe(progress)
                : report.outcome
                        + report.problems.stream()
                                .map(problem -> " " + problem.reason())
                                .collect(Collectors.joining());
    }

    /** A line for each desired object, with the write that it takes unless it matches. */
    private static <S, T extends Stored> String desired(Dependent<S, T> dependent, S subject, Transcript transcript) {
        for (Desired<T> desired : dependent.desired(subject)) {
            String state = desired.state().name().toLowerCase(Locale.ROOT);
            Optional<Write> write = dependent.write(subject, desired);
            transcript.lines.add(state
                    + (write.isEmpty()
                            ? " "
                                    + transcript.given.nameOf(Write.created(
                                            dependent.kind(subject),
                                            desired.object().json()))
                                    + " matches"
                            : ":"));
            write.ifPresent(target -> {
                transcript.write(target);
                transcript.joinLastLines();
            });
        }
        return "rest untouched";
    }

    private static String mayStop(Transcript transcript) {
        JsonNode row = transcript.row;
        Snapshot snapshot = transcript.given.snapshot();
        int ordinal = row.path("ordinal").asInt(1);
        List<String> due = row.has("due") ? Json.texts(row.path("due")) : List.of("db-" + ordinal);
        return Stop.of(
                        Stop.Purpose.valueOf(row.required("purpose").asText()),
                        transcript.given.stored(),
                        snapshot,
                        ordinal,
                        transcript)
                .among(
                        snapshot.pods().stream()
                                .filter(pod -> due.contains(pod.name()))
                                .toList(),
                        Json.texts(row.path("excused")))
                .moving(List.of("data-db-" + ordinal))
                .obstacle()
                .map(obstacle -> obstacle.condition() + " awaits " + obstacle.awaited())
                .orElse("may stop");
    }

    private static String health(ManagedSet set, Transcript transcript) {
        List<PodFailure> failures = new PodHealth(set, transcript).run();
        return failures.isEmpty()
                ? "healthy"
                : failures.stream()
                        .map(failure -> failure.pod() + " " + failure.problem().reason())
                        .collect(Collectors.joining(", "));
    }

    private static String describe(Progress progress) {
        return progress.settled() ? "settled" : (progress.hasActed() ? "acted " : "wait ") + progress.reason();
    }

    private static String describe(Next next) {
        if (next instanceof Next.Acted acted) return "acted " + acted.progress().reason();
        if (next instanceof Next.Watch watch) return "watch " + watch.progress().reason();
        if (next instanceof Next.Blocked blocked) return "blocked " + blocked.lock();
        if (next instanceof Next.Wait wait)
            return "wait " + wait.progress().reason() + (wait.lock() == Lock.EVERYTHING ? "" : " " + wait.lock());
        return "idle";
    }
}
