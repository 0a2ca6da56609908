package io.steadyset.cli.manifest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Change;
import io.steadyset.api.PlanStatus;
import io.steadyset.autoscaling.Selection;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.RestartWindow;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StatefulSetPolicy;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeAutoscaler;
import io.steadyset.operator.Permissions;
import io.steadyset.policy.PolicyFit;
import io.steadyset.set.plan.PlanRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code plan} has to say of one object in the file.
 *
 * @param optedIn null unless it is a plain StatefulSet that exists
 * @param removals the pods that stop for good
 * @param unverified what could not be checked, mostly for lack of rights
 */
public record PlannedObject(
        ManifestFile.Document document,
        PlanStatus plan,
        List<String> refusals,
        List<String> notes,
        @Nullable Boolean optedIn,
        List<String> removals,
        List<String> unverified) {
    private static final List<Permissions.Rule> DRY_RUNS = List.of(
            new Permissions.Rule("apps", "statefulsets", "update"),
            new Permissions.Rule("apps", "statefulsets", "create"));

    public enum Gate {
        restarts,
        removals,
        approval
    }

    public static boolean mayDryRun(Connection connection) {
        return Permissions.missing(connection.api(), connection.namespace(), "", DRY_RUNS)
                .isEmpty();
    }

    private static List<String> missedBy(
            Connection connection, ManifestFile.Document autoscaler, List<ManifestFile.Document> all) {
        return Stream.concat(
                        all.stream().filter(ManifestFile.Document::isStatefulSet),
                        connection.api().listIfAllowed(Kind.STATEFUL_SET, connection.namespace()).stream()
                                .filter(live -> all.stream()
                                        .noneMatch(each -> each.name().equals(live.name())
                                                && each.spec().has("template"))))
                .map(set -> new LiveSet(set.json()))
                .filter(set -> !set.setSpec().claimNames().isEmpty()
                        && Selection.onlyByItsPods(new VolumeAutoscaler(autoscaler.json()).readSpec(), set))
                .map(set -> Selection.podsOnly(set).message())
                .toList();
    }

    /** @param all the documents that are applied with it */
    public static PlannedObject of(
            Connection connection,
            ManifestFile.Document document,
            List<ManifestFile.Document> all,
            Set<String> alongside,
            boolean dryRuns) {
        try {
            if (document.isOurs(Kind.POLICY)) return ofPolicy(connection, document, all);
            if (document.isOurs(Kind.AUTOSCALER))
                return new PlannedObject(
                        document,
                        PlanRecord.status("", 0, "", List.of()),
                        List.of(),
                        missedBy(connection, document, all),
                        null,
                        List.of(),
                        Forecast.validate(connection, Kind.AUTOSCALER, document.json())
                                ? List.of()
                                : List.of("that the API server accepts it"));
            LiveSet set = document.spec().has("statefulSetName")
                    ? null
                    : connection.observer().set(SetName.of(document));
            Optional<Reapplied> plain = Optional.ofNullable(set)
                    .filter(any -> document.isStatefulSet())
                    .map(live -> new Reapplied(live, document));
            if (plain.filter(Reapplied::dropsReplicas).isPresent())
                document.json().withObject("/spec").put("replicas", 1);
            Optional<Stored> namespace = plain.flatMap(any -> connection.ownNamespace(all));
            Optional<StatefulSetPolicy> policy = plain.flatMap(applied ->
                    StatefulSetPolicy.of(applied.marked(namespace, Optional.empty()), policies(connection, all)));
            Forecast forecast = document.isOurs(Kind.MIGRATION)
                    ? Forecast.ofMigration(connection, document, all)
                    : Forecast.of(connection, document, alongside, dryRuns, namespace, policy);

            boolean unread = set != null
                    && forecast.plan().changes().stream().anyMatch(change -> change.method() == Change.Method.Expand)
                    && connection.observer().podsAndClaims(set).claims().stream()
                            .flatMap(claim -> Stream.ofNullable(claim.storageClass()))
                            .distinct()
                            .anyMatch(name ->
                                    connection.observer().storageClass(name) == Snapshot.StorageClass.UNREADABLE);
            List<String> unverified = Stream.of(
                            dryRuns ? null : "that the API server and its admission accept the spec and the new pods",
                            unread ? "that the StorageClass can expand" : null,
                            namesUnreadClass(connection, set, document) ? "that the StorageClass exists" : null,
                            plain.filter(Reapplied::mayDropReplicas).isPresent()
                                    ? "that the release had no replicas before either; if it had, Helm 3 scales the set to 1"
                                    : null)
                    .flatMap(Stream::ofNullable)
                    .toList();
            return new PlannedObject(
                    document,
                    forecast.plan(),
                    forecast.problems().stream().map(Problem::message).toList(),
                    forecast.notes(),
                    plain.map(applied -> applied.marked(namespace, policy).optedIn())
                            .orElse(null),
                    set == null ? List.of() : removals(set, document),
                    unverified);
        } catch (Refusal refusal) {
            return refused(document, refusal.problem().message());
        } catch (Failure failure) {
            return refused(document, String.valueOf(failure.getMessage()));
        }
    }

    /** The namespace's, with those that are applied now. */
    private static List<StatefulSetPolicy> policies(Connection connection, List<ManifestFile.Document> all) {
        List<StatefulSetPolicy> policies = connection.list(Kind.POLICY, connection.namespace()).stream()
                .map(found -> new StatefulSetPolicy(found.json()))
                .toList();
        for (ManifestFile.Document document : all) {
            if (document.isOurs(Kind.POLICY) && isIn(connection, document))
                policies = PolicyFit.with(policies, new StatefulSetPolicy(document.json()));
        }
        return policies;
    }

    private static boolean isIn(Connection connection, Stored document) {
        return document.namespace().isEmpty() || document.namespace().equals(connection.namespace());
    }

    private static PlannedObject ofPolicy(
            Connection connection, ManifestFile.Document document, List<ManifestFile.Document> all) {
        boolean validated = Forecast.validate(connection, Kind.POLICY, document.json());
        StatefulSetPolicy policy = new StatefulSetPolicy(document.json());
        Map<String, Stored> sets = new TreeMap<>();
        connection.list(Kind.STATEFUL_SET, connection.namespace()).forEach(set -> sets.put(set.name(), set));
        all.stream()
                .filter(each -> each.isStatefulSet() && isIn(connection, each))
                .forEach(set -> sets.put(set.name(), set));
        PolicyFit fit = PolicyFit.of(policy, List.copyOf(sets.values()), policies(connection, all));
        Optional<String> refusal = RestartWindow.problem(fit.options().restarts(), Instant.now())
                .map(Problem::message)
                .or(fit::refusal);
        if (refusal.isPresent()) return refused(document, refusal.get());
        String has = fit.sets().isEmpty()
                ? "It selects no StatefulSet."
                : "It applies to "
                        + Names.few(fit.sets().stream().map(Stored::name).toList()) + ".";
        return new PlannedObject(
                document,
                PlanRecord.status("", 0, "", List.of()),
                List.of(),
                Stream.concat(Stream.of(has), fit.warnings().stream()).toList(),
                null,
                List.of(),
                validated ? List.of() : List.of("that the API server accepts it"));
    }

    private static boolean namesUnreadClass(Connection connection, @Nullable LiveSet set, Stored document) {
        Function<SetSpec, Stream<String>> classes =
                spec -> spec.claimTemplates().stream().flatMap(template -> Stream.ofNullable(template.storageClass()));
        return classes.apply(new SetSpec(document.spec()))
                .filter(name -> !name.isEmpty()
                        && (set == null || classes.apply(set.setSpec()).noneMatch(name::equals)))
                .anyMatch(name -> connection.observer().storageClass(name) == Snapshot.StorageClass.UNREADABLE);
    }

    public static PlannedObject refused(ManifestFile.Document document, String why) {
        return new PlannedObject(
                document, PlanRecord.status("", 0, "", List.of()), List.of(why), List.of(), null, List.of(), List.of());
    }

    /** Claims are deleted only with their ordinals. */
    private static List<String> removals(LiveSet set, Stored document) {
        ObjectNode spec = Json.copy(document.spec());
        if (!spec.hasNonNull("replicas")) spec.put("replicas", set.setSpec().replicas());
        return set.setSpec()
                .ordinals()
                .filter(ordinal -> !new SetSpec(spec).hasOrdinal(ordinal))
                .mapToObj(ordinal -> set.name() + "-" + ordinal)
                .toList();
    }

    public String title() {
        return document.kind() + " " + document.namespace() + "/" + document.name();
    }

    public boolean trips(Gate gate) {
        return switch (gate) {
            case restarts -> plan.restarts() > 0;
            case removals -> !removals.isEmpty() || deletesOldVolumes();
            case approval -> plan.changes().stream().anyMatch(change -> change.approval() != null);
        };
    }

    private boolean deletesOldVolumes() {
        return document.isOurs(Kind.MIGRATION)
                && document.spec().has("keepPrevious")
                && !plan.changes().isEmpty();
    }

    /** What follows the table. */
    public List<String> remarks() {
        return Stream.of(
                        removals.isEmpty()
                                ? Stream.<String>empty()
                                : Stream.of("Stopped for good: " + Names.few(removals) + "."),
                        notes.stream(),
                        unverified.stream().map(what -> "Not verified: " + what + "."))
                .flatMap(lines -> lines)
                .toList();
    }

    public ObjectNode data() {
        ObjectNode data = Json.copy(Json.tree(plan))
                .put("kind", document.kind())
                .put("namespace", document.namespace())
                .put("name", document.name());
        if (optedIn != null) data.put("optedIn", optedIn);
        Map.of("refusals", refusals, "notes", notes, "removals", removals, "unverified", unverified)
                .forEach((key, lines) -> data.set(key, Json.tree(lines)));
        return data;
    }
}
