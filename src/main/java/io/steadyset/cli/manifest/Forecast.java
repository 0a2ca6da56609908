package io.steadyset.cli.manifest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Reason;
import io.steadyset.api.RestartOptions;
import io.steadyset.api.SetStatus;
import io.steadyset.change.ChangeMandate;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.manifest.ManifestFile.Document;
import io.steadyset.cli.output.Failure;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.migration.ClusterStorage;
import io.steadyset.migration.MigrationPlan;
import io.steadyset.model.ApiError;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.StatefulSetPolicy;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.model.Write;
import io.steadyset.owned.SteadySetMandate;
import io.steadyset.set.Planning;
import io.steadyset.set.Preview;
import io.steadyset.set.disruption.StopOrder;
import io.steadyset.set.dryrun.Deselected;
import io.steadyset.set.dryrun.Successors;
import io.steadyset.set.plan.OptionChanges;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.PlanRecord;
import io.steadyset.set.plan.Pruning;
import io.steadyset.set.strategy.UpdateStrategy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What applying one document would do, from the operator's planner. It makes reads and dry runs only. */
public record Forecast(PlanStatus plan, List<Problem> problems, List<String> notes) {
    private static final String PLAIN = "only a StatefulSetPolicy or a SteadySet changes this on running pods";

    /** @param alongside the kind and name of each object that is applied with it, and so may get a new selector too */
    public static Forecast of(
            Connection connection,
            Document document,
            Set<String> alongside,
            boolean dryRuns,
            Optional<Stored> namespace,
            Optional<StatefulSetPolicy> policy) {
        Forecast forecast = of(connection, document, dryRuns, namespace, policy);
        StatefulSetChange change = document.isOurs(Kind.CHANGE) ? new StatefulSetChange(document.json()) : null;
        LiveSet set = connection.observer().set(change == null ? SetName.of(document) : change.set());
        if (set == null) return forecast;
        List<String> deselected = new Deselected(connection.cluster(), set)
                .by(new SetSpec(change == null ? document.spec() : change.appliedTo(set.setSpec()))).stream()
                        .filter(object -> !alongside.contains(object))
                        .toList();
        // Beneath a SteadySet the set's own policy becomes Retain, which says nothing of what happens to the claims.
        List<Change> changes = Stream.concat(
                        forecast.plan.changes().stream()
                                .filter(planned -> !planned.field().equals(SetSpec.RETENTION)),
                        change == null ? optionChanges(connection, document, set).stream() : Stream.empty())
                .toList();
        RestartOptions restarts = (document.isOurs(Kind.STEADY_SET)
                        ? new SteadySet(document.json()).readSpec().options()
                        : policy.map(found -> found.readSpec().options())
                                .orElseGet(() -> connection.observer().options(set)))
                .restarts();
        List<String> notes = new ArrayList<>(forecast.notes);
        policy.ifPresent(found -> notes.add("It is under StatefulSetPolicy " + found.name() + "."));
        if ((policy.isPresent() || restarts.guardsStops()) && forecast.problems.isEmpty())
            notes.addAll(RestartNotes.of(
                    connection,
                    set,
                    restarts,
                    changes.stream().flatMap(planned -> planned.pods().stream()).toList()));
        return new Forecast(PlanRecord.status("", 0, "", changes).deselecting(deselected), forecast.problems, notes);
    }

    private static List<Change> optionChanges(Connection connection, Document document, LiveSet set) {
        if (document.isStatefulSet()) return new Reapplied(set, document).optionChanges();
        return connection
                .find(Kind.STEADY_SET, document.name())
                .map(stored -> new Reapplied(new LiveSet(stored.json()), document).optionChanges())
                .orElseGet(() -> OptionChanges.between(set.spec(), document.spec(), any -> true));
    }

    /** @param all the documents that are applied with it, of which one may bring its set's new claim templates */
    static Forecast ofMigration(Connection connection, Document document, List<Document> all) {
        VolumeMigration request = new VolumeMigration(document.json());
        if (connection
                .find(Kind.MIGRATION, document.name())
                .filter(found -> new VolumeMigration(found.json()).finished())
                .isPresent())
            return new Forecast(
                    PlanRecord.status("", 0, "", List.of()),
                    List.of(),
                    List.of("It has ended, and does not run again."));
        validate(connection, Kind.MIGRATION, request.json());
        ObjectNode wanted =
                connection.require(Kind.STATEFUL_SET, request.setName()).json();
        // The migration waits for an edit that is still on its way.
        Json.put(
                wanted.withObject("/spec"),
                SetSpec.CLAIM_TEMPLATES,
                PendingChange.wanted(new LiveSet(wanted)).json().path(SetSpec.CLAIM_TEMPLATES));
        Stream.concat(
                        connection
                                .find(Kind.STEADY_SET, request.setName())
                                .map(owner -> new Document(owner.json(), ""))
                                .stream(),
                        all.stream())
                .filter(other -> (other.isStatefulSet() || other.isOurs(Kind.STEADY_SET))
                        && other.name().equals(request.setName()))
                .filter(other -> other.namespace().equals(document.namespace())
                        && other.spec().has(SetSpec.CLAIM_TEMPLATES))
                .filter(other ->
                        new SetSpec(other.spec()).claimTemplates().stream().allMatch(ClaimTemplate::hasSize))
                .forEach(other -> wanted.withObject("/spec")
                        .set(SetSpec.CLAIM_TEMPLATES, other.spec().path(SetSpec.CLAIM_TEMPLATES)));
        LiveSet set = new LiveSet(wanted);
        MigrationPlan plan = planOf(connection, request, connection.observer().podsAndClaims(set));
        RestartOptions restarts = connection.observer().options(set).restarts();
        return new Forecast(
                PlanRecord.status("", 0, "", plan.changes()),
                plan.problems(),
                restarts.guardsStops()
                        ? RestartNotes.of(
                                connection,
                                set,
                                restarts,
                                plan.changes().stream()
                                        .flatMap(change -> change.pods().stream())
                                        .toList())
                        : List.of());
    }

    /** @param dryRuns false for a user who may only read */
    public static Forecast of(
            Connection connection,
            Document document,
            boolean dryRuns,
            Optional<Stored> namespace,
            Optional<StatefulSetPolicy> policy) {
        Preview preview = new Preview(
                connection.cluster(),
                dryRuns ? Planning.Purpose.FORECAST : Planning.Purpose.FORECAST_READ_ONLY,
                Instant.now());
        if (document.isOurs(Kind.CHANGE)) {
            StatefulSetChange change = new StatefulSetChange(document.json());
            validate(connection, Kind.CHANGE, change.json());
            LiveSet changed = new LiveSet(
                    connection.require(Kind.STATEFUL_SET, change.setName()).json());
            Plan plan = ChangeMandate.of(change).preview(preview, changed);
            return of(plan, any -> true).and(noRoom(preview, changed, plan));
        }
        Optional<Stored> stored = connection.find(Kind.STEADY_SET, document.name());
        ObjectNode resource = Conversion.toSteadySet(document);
        if (document.isStatefulSet() && stored.isPresent()) {
            throw new Failure(
                    document.name()
                            + " belongs to a SteadySet, which applying a StatefulSet would go around; pipe the file through kubectl steadyset convert");
        }
        if (!document.isStatefulSet()) validate(connection, Kind.STEADY_SET, resource);
        stored.ifPresent(owner -> resource.<ObjectNode>set("status", owner.status())
                .withObject("/metadata")
                .put("uid", owner.uid()));
        Stored wanted = new Stored.Any(resource);
        LiveSet set = preview.observer().set(SetName.of(wanted));
        if (document.isStatefulSet())
            return ofPlain(
                    preview,
                    wanted,
                    set == null
                            ? null
                            : UpdateStrategy.withoutAddedPartition(
                                    new Reapplied(set, document).marked(namespace, policy)),
                    policy.map(found -> found.readSpec().options()));

        Plan plan = preview.of(() -> SteadySetMandate.of(new SteadySet(resource)), set);
        Forecast forecast = of(plan, any -> true);
        if (set == null) return forecast;
        // Argo CD prunes before it creates, so the webhook's refusal would come too late.
        boolean pruned = stored.isEmpty()
                && set.label(Keys.OWNER).isEmpty()
                && Stream.of(Pruning.values()).anyMatch(tool -> tool.wouldDelete(set));
        return forecast.and(pruned ? Stream.of(Pruning.refusal(set)) : noRoom(preview, set, plan));
    }

    private Forecast and(Stream<Problem> more) {
        return new Forecast(plan, Stream.concat(problems.stream(), more).toList(), notes);
    }

    /** What the operator would find only as it goes to carry the plan out. */
    private static Stream<Problem> noRoom(Preview preview, LiveSet set, Plan plan) {
        return plan.recreates(set)
                ? new Successors(preview.cluster(), set).noRoomForReplacement().stream()
                : Stream.empty();
    }

    /**
     * With no policy, Kubernetes rolls a plain set's pods for any change of template. It touches no claim. What the webhook would hold back
     * is planned as the StatefulSetChange that it becomes.
     */
    private static Forecast ofPlain(Preview preview, Stored wanted, @Nullable LiveSet set, Optional<Options> policy) {
        Plan applied = preview.of(
                () -> new PlainManifest(wanted, new SetStatus(), policy.orElse(Options.DEFAULT)),
                set,
                policy.isPresent() ? Map.of() : Map.of(Cause.PodMetadata, PLAIN));
        Predicate<Change> shown =
                change -> !Set.of("metadata", SetSpec.RETENTION).contains(change.field());
        LiveSet target = applied.target();
        if (set == null || target == null) return of(applied, shown);

        ObjectNode next = set.json().deepCopy();
        PendingChange.removeFrom(next);

        LiveSet live = new LiveSet(next);
        Optional<PendingChange> held = PendingChange.of(live, target.setSpec(), Json.object());
        Predicate<String> isHeld = field -> SetSpec.IMMUTABLE.stream().anyMatch(field::startsWith)
                || (field.startsWith("template")
                        && held.filter(pending -> pending.fields().has("template"))
                                .isPresent());
        Plan direct = Plan.untouched(
                applied.changes().stream()
                        .filter(change -> !isHeld.test(change.field()))
                        .toList(),
                applied.problems());
        Optional<Plan> ofHeld =
                held.map(pending -> ChangeMandate.of(pending.change(live)).preview(preview, live));
        Plan whole = ofHeld.map(plan -> plan.after(direct)).orElse(direct);

        List<String> notes = new ArrayList<>(whole.outdatedClaims().stream().toList());
        applied.claims().stream()
                .filter(claim -> whole.claims().isEmpty() && claim.resizes() && !claim.lowers())
                .findFirst()
                .ifPresent(small -> notes.add(small.claim().name()
                        + " has less than its template, and this leaves it so. To grow it: kubectl steadyset resize -n "
                        + set.namespace() + " " + set.name() + " " + small.size() + " --volume "
                        + small.template().name()));
        List<String> immutable = List.copyOf(Json.keys(live.setSpec().immutableChangesTo(target.setSpec())));
        Stream<Problem> forbidden = immutable.isEmpty() || set.optedIn()
                ? Stream.empty()
                : Stream.of(Problem.of(
                        Reason.RequestRefused,
                        String.join(", ", immutable),
                        "Kubernetes refuses this edit, and the StatefulSet has not opted in",
                        "Label it or its namespace " + Keys.ENABLED + "=true."));
        return new Forecast(
                        of(whole, shown).plan,
                        Stream.concat(whole.problems().stream(), forbidden).toList(),
                        notes)
                .and(ofHeld.stream().flatMap(plan -> noRoom(preview, live, plan)));
    }

    /** Has the CRD judge one of our kinds. Returns false if it is not installed, or the user may make no dry run. */
    static boolean validate(Connection connection, Kind kind, ObjectNode resource) {
        ObjectNode fresh = resource.deepCopy().without("status");
        fresh.withObject("/metadata").retain("name", "namespace", "labels", "annotations");
        try {
            connection
                    .asUser()
                    .dryRun(connection
                            .find(kind, new Stored.Any(fresh).name())
                            .map(stored -> Write.replaced(kind, stored.json().set("spec", resource.path("spec"))))
                            .orElseGet(() -> Write.created(kind, fresh)));
            return true;
        } catch (ApiError e) {
            if (e.invalid()) throw new Refusal(e.problem("spec"));
            if (!e.outdated() && !e.unauthorised()) throw e;
            return false;
        }
    }

    private static Forecast of(Plan plan, Predicate<Change> shown) {
        return new Forecast(
                PlanRecord.status(
                        "", 0, "", plan.changes().stream().filter(shown).toList()),
                plan.problems(),
                plan.outdatedClaims().stream().toList());
    }

    /** The operator's plan for a migration, with what each volume loses or keeps. */
    public static MigrationPlan planOf(Connection connection, VolumeMigration request, Snapshot snapshot) {
        RestartOptions restarts =
                connection.observer().options(requireNonNull(snapshot.set())).restarts();
        ClusterStorage storage = new ClusterStorage(connection.cluster(), request.set());
        MigrationPlan plan = MigrationPlan.of(request, snapshot, storage, StopOrder.leaders(restarts, null));
        return new MigrationPlan(
                plan.items(),
                plan.explained(request, requireNonNull(snapshot.set()).setSpec(), storage),
                plan.problems());
    }
}
