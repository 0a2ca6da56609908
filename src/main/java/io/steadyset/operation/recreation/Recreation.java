package io.steadyset.operation.recreation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Phase;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.kube.Observer;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import io.steadyset.operation.Journal;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Result;
import io.steadyset.plan.Planner;
import io.steadyset.plan.RestartCounts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes a StatefulSet without its pods and creates it again.
 *
 * <ol>
 *   <li>Preparing: dry-run the writes, and wait until no {@link Hold} applies. Nothing is touched, so it is stored only if it lasts.
 *   <li>Orphaning: guard the set with a finalizer and delete it with its pods orphaned. The garbage
 *       collector misses references that it has not seen yet, so strip those. Save the set in status;
 *       only then lift the guard, and only from that very version.
 *   <li>Creating: for a new selector, relabel what the old set left. Create the {@link Replacement}.
 *   <li>Adopting: once it owns the pods and takes them for current, give it its update strategy and
 *       its field managers back.
 * </ol>
 *
 * The {@link Surroundings} are protected from before the delete until the end. Each step is decided from the status and the cluster alone, and may be made twice. A step that
 * needs nobody else to act first follows in the same reconcile.
 */
public final class Recreation {
    static final String REASON = "Recreating";
    private static final String ADOPTING = "waiting for the new StatefulSet to adopt its pods";
    private static final String DELETED = "someone else deleted the StatefulSet";
    private static final Duration KNOWN_TO_COLLECTOR = Duration.ofSeconds(15);
    private static final Duration TERMINATION_DEADLINE = Duration.ofSeconds(45);
    static final List<String> COLLECTORS_FINALIZERS = List.of("orphan", "foregroundDeletion");

    private final Api api;
    private final Observer observer;
    private final Journal journal;

    public Recreation(Observer observer, Journal journal) {
        this.api = observer.api();
        this.observer = observer;
        this.journal = journal;
    }

    /** Commits to a recreate that {@link Preparation} has found no fault with. */
    Progress begin(RecreationStatus recreation, LiveSet set, Snapshot snapshot, String fields) {
        journal.announce(REASON, "Recreating the StatefulSet around its pods to change " + fields);
        RecreationStatus committed =
                recreation.taking(surroundings(set).survey(snapshot)).in(Phase.Orphaning);
        try {
            enter(committed);
        } catch (ApiError e) {
            if (e.refused()) journal.status().recreation = recreation;
            throw e;
        }
        return delete(committed, set, snapshot);
    }

    /** Takes the next step of a recreate that is past Preparing. */
    public Progress advance(RecreationStatus recreation, @Nullable LiveSet set) {
        return switch (recreation.phase()) {
            case Preparing -> throw new IllegalArgumentException("not committed");
            case Orphaning -> orphan(recreation, set);
            case Creating -> create(recreation, set);
            case Adopting -> adopt(recreation, set);
        };
    }

    private Progress orphan(RecreationStatus recreation, @Nullable LiveSet set) {
        if (set == null || !set.uid().equals(recreation.uid())) {
            if (recreation.saved() == null) return supersede(recreation, set, DELETED);
            // Someone else may have lifted the guard, before the references were stripped.
            Orphans orphans = orphans(null, saved(recreation), recreation);
            if (!saved(recreation).terminating()
                    && orphans.snapshot().standingPods().findAny().isEmpty()
                    && !recreation.pods().isEmpty()) return supersede(recreation, set, DELETED);
            orphans.stripReferencesTo(recreation.uid());
            return enter(recreation.in(Phase.Creating));
        }
        if (!set.terminating()) return delete(recreation, set, pods(set, recreation));
        if (isDeletedByAnother(set, recreation)) {
            guard(api, set, false);
            return supersede(recreation, set, DELETED);
        }
        if (set.finalizers().stream().anyMatch(COLLECTORS_FINALIZERS::contains))
            return awaitFinalizers(set, "waiting for the garbage collector to orphan the pods");
        orphans(set, set, recreation).stripReferencesTo(recreation.uid());
        if (!set.json().equals(recreation.saved())) enter(recreation.saving(set.json()));
        if (!set.finalizers().contains(Keys.GUARD)) {
            return awaitFinalizers(
                    set, "the old StatefulSet is still held by the finalizers " + String.join(", ", set.finalizers()));
        }
        guard(api, set, false);
        return set.finalizers().size() == 1
                ? create(recreation.saving(set.json()).in(Phase.Creating), null)
                : Progress.acted(REASON, "letting the old StatefulSet go");
    }

    private Progress awaitFinalizers(LiveSet set, String message) {
        if (journal.now().isAfter(set.deleted().plus(TERMINATION_DEADLINE)))
            journal.report(Problem.of(
                    Reason.HeldByFinalizer,
                    "metadata.finalizers",
                    "the old StatefulSet is terminating and replaces no pod, held by "
                            + Names.few(set.finalizers().stream()
                                    .filter(name -> !name.equals(Keys.GUARD))
                                    .toList()),
                    "Have their owners finish. For orphan, see the log of kube-controller-manager."));
        return Progress.waiting(REASON, message);
    }

    /** A SteadySet's set comes back whoever deletes it. Any other is its owner's to delete. */
    private boolean isDeletedByAnother(LiveSet set, RecreationStatus recreation) {
        if (isOwned(set) || (recreation.saved() != null && saved(recreation).terminating())) return false;
        if (set.finalizers().contains("orphan")) return !set.finalizers().contains(Keys.GUARD);
        if (set.finalizers().contains("foregroundDeletion") || !set.finalizers().contains(Keys.GUARD)) return true;
        // The garbage collector may have missed every reference to a set that is very young.
        return set.deleted().isAfter(set.created().plus(KNOWN_TO_COLLECTOR))
                && orphans(set, set, recreation).allReferTo(set.uid());
    }

    private static boolean isOwned(LiveSet set) {
        return !set.label(Keys.OWNER).isEmpty();
    }

    private Progress delete(RecreationStatus recreation, LiveSet set, Snapshot snapshot) {
        if (Hold.on(set, snapshot).isPresent()
                || !Json.digest(set.setSpec().template()).equals(recreation.template()))
            return backOut(recreation, set);
        surroundings(set).protect(recreation.precautions());
        ObjectNode deleted;
        try {
            LiveSet guarded = guard(api, set, true);
            // There is no SteadySet to make this one again from, should a kubectl replace drop the guard.
            if (!isOwned(set)) enter(recreation.saving(guarded.json()));
            deleted = Dependents.write(api, Target.orphaning(Kind.STATEFUL_SET, guarded));
        } catch (ApiError e) {
            // A policy has changed since the dry run. Other edits must not wait for it.
            LiveSet now = e.refused() ? observer.set(set) : null;
            if (now == null || now.terminating()) throw e;
            backOut(recreation, now);
            journal.report(e.problem("spec"));
            return Progress.waiting(REASON, "waiting to recreate the StatefulSet");
        }
        // From here on there is no way back, whatever is refused.
        if (!isOwned(set)) enter(recreation.saving(deleted));
        return Progress.waiting(REASON, "waiting for the garbage collector to orphan the pods");
    }

    private Progress backOut(RecreationStatus recreation, LiveSet set) {
        guard(api, set, false);
        surroundings(set).release(recreation.precautions(), false);
        return enter(recreation.saving(null).taking(null).in(Phase.Preparing));
    }

    /** For a set that no recreate is at work on, and that a restore has brought back with the marks of one. */
    public static Optional<Progress> clearMarks(Api api, LiveSet set) {
        if (!set.midRecreate()) return Optional.empty();
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .<ObjectNode>set(
                        "finalizers",
                        Json.tree(set.finalizers().stream()
                                .filter(name -> !name.equals(Keys.GUARD))
                                .toList()))
                .putObject("annotations")
                .putNull(Keys.REPLACES);
        Dependents.write(api, Target.patch(Kind.STATEFUL_SET, set, patch));
        return Optional.of(Progress.acted("Updating", "removing the marks of an earlier recreate"));
    }

    private Surroundings surroundings(LiveSet set) {
        return new Surroundings(observer, journal, set);
    }

    /** For a recreate that is no longer wanted. It backs out if the set has not been deleted yet, and else rolls no pod. */
    public Optional<Progress> curtail(RecreationStatus recreation, LiveSet set) {
        if (recreation.phase() != Phase.Orphaning || !set.uid().equals(recreation.uid())) return Optional.empty();
        if (set.terminating()) {
            boolean validWithout = Replacement.spec(set, recreation)
                    .claimNames()
                    .equals(set.setSpec().claimNames());
            return validWithout && recreation.changes().has("template")
                    ? Optional.of(enter(recreation.withoutTemplate()))
                    : Optional.empty();
        }
        return Optional.of(backOut(recreation, set));
    }

    static LiveSet guard(Api api, LiveSet set, boolean on) {
        List<String> finalizers = new ArrayList<>(set.finalizers());
        if (finalizers.contains(Keys.GUARD) == on) return set;
        if (on) finalizers.add(Keys.GUARD);
        else finalizers.remove(Keys.GUARD);
        return new LiveSet(
                Dependents.write(api, Target.metadata(Kind.STATEFUL_SET, set, "finalizers", Json.tree(finalizers))));
    }

    private Progress create(RecreationStatus recreation, @Nullable LiveSet set) {
        LiveSet saved = saved(recreation);
        LiveSet replacement = Replacement.of(saved, recreation);
        if (set != null) {
            if (isOurs(set, recreation)
                    || set.setSpec().immutableChangesTo(replacement.setSpec()).isEmpty())
                return enter(recreation.in(Phase.Adopting));
            return supersede(recreation, set, "someone else created a different StatefulSet of this name meanwhile");
        }
        try {
            if (recreation.relabel() != null)
                orphans(null, saved, recreation)
                        .relabel(
                                api, recreation.relabel(), replacement.setSpec().selector());
            Dependents.write(api, Target.created(Kind.STATEFUL_SET, replacement.json()));
        } catch (ApiError e) {
            if (e.namespaceTerminating()) return supersede(recreation, null, "the namespace is being deleted");
            if (!e.refusedOnItsMerits() || recreation.changes().isEmpty()) throw e;
            // A policy has changed since the dry run. The pods need a set more than they need the change.
            api.dryRun(Target.created(
                    Kind.STATEFUL_SET,
                    Replacement.of(saved, recreation.withoutChanges()).json()));
            // Before the status forgets the new labels, by which these objects are found.
            if (recreation.relabel() != null)
                new Orphans(
                                observer,
                                saved.namespace(),
                                observer.podsAndClaims(saved, null, specs(null, recreation)),
                                replacement.setSpec())
                        .relabel(
                                api,
                                Replacement.undo(recreation.relabel(), saved.setSpec()),
                                saved.setSpec().selector());
            journal.warn("RecreateRefused", e.problem("spec").message() + " The StatefulSet is restored as it was.");
            return enter(recreation.withoutChanges());
        }
        enter(recreation.in(Phase.Adopting));
        return Progress.waiting(REASON, ADOPTING);
    }

    private Progress adopt(RecreationStatus recreation, @Nullable LiveSet set) {
        LiveSet saved = saved(recreation);
        if (!isOwned(saved) && (set == null || set.terminating())) return supersede(recreation, set, DELETED);
        if (set == null) return enter(recreation.in(Phase.Creating));
        if (set.terminating()) return Progress.waiting(REASON, "the new StatefulSet is being deleted");
        Snapshot snapshot = pods(set, recreation);
        if (snapshot.pods().stream().anyMatch(pod -> pod.ownedBy(recreation.uid())))
            orphans(set, set, recreation).stripReferencesTo(recreation.uid());
        if (!set.observed() || !snapshot.ownsAllPods()) return Progress.waiting(REASON, ADOPTING);

        if (surroundings(set).awaitsBudgets(recreation.precautions()))
            return new Progress(
                    REASON,
                    "waiting for the PodDisruptionBudgets to count the new StatefulSet",
                    Duration.ofMillis(250));
        if (isOurs(set, recreation)) {
            SetSpec wanted = Replacement.spec(saved, recreation);
            boolean sameTemplate = set.setSpec().template().equals(wanted.template());
            if (!sameTemplate && set.generation() == 1) {
                restore(set, wanted, "template");
                return Progress.acted(REASON, "restoring the template");
            }
            boolean podsAreCurrent = !recreation.changes().has("template")
                    && Json.digest(saved.setSpec().template()).equals(recreation.template());
            if (sameTemplate && podsAreCurrent && !set.updateRevision().equals(saved.updateRevision())) {
                Optional<Progress> relabelling = relabel(set, saved, snapshot);
                if (relabelling.isPresent()) return relabelling.get();
            }
            if (set.setSpec().onDelete() && !wanted.onDelete()) restore(set, wanted, "updateStrategy");
            // Last, or the field managers would be overwritten again. An empty entry clears the list.
            JsonNode managers = saved.metadata().path("managedFields");
            ObjectNode metadata = Json.object();
            // On a labelled set the webhook has put them back at the create, and its writers may have moved on since.
            if (managesSelector(set))
                metadata.set("managedFields", managers.isEmpty() ? Json.array(Stream.of(Json.object())) : managers);
            metadata.putObject("annotations").putNull(Keys.REPLACES);
            Dependents.write(api, Target.metadata(Kind.STATEFUL_SET, set, metadata));
        }

        surroundings(set).release(recreation.precautions(), true);
        long kept = snapshot.standingPods()
                .filter(pod -> pod.uid().equals(recreation.pods().get(pod.name())))
                .count();
        journal.announce(
                "Recreated",
                "Recreated the StatefulSet; " + kept + " of "
                        + recreation.pods().size() + " pods kept running");
        RestartCounts.spare(journal.status(), recreation.cause());
        return end(recreation, recreation.changes().isEmpty() ? Result.FAILURE : Result.SUCCESS);
    }

    /** The revision has a new name after a change of labels, an upgrade of Kubernetes or a hash collision. */
    private Optional<Progress> relabel(LiveSet set, LiveSet saved, Snapshot snapshot) {
        List<Pod> current = snapshot.standingPods()
                .filter(pod -> pod.revision().equals(saved.updateRevision()))
                .toList();
        current.forEach(pod -> Dependents.write(
                api, Target.metadata(Kind.POD, pod, "labels", Json.object().put(Pod.REVISION, set.updateRevision()))));
        return current.isEmpty() && snapshot.revisionsAreCounted()
                ? Optional.empty()
                : Optional.of(Progress.waiting(REASON, "moving the pods to the new revision"));
    }

    /** The template differs from the start only if an admission webhook changed it on create. */
    private void restore(LiveSet set, SetSpec wanted, String field) {
        ObjectNode update = set.json().deepCopy();
        update.withObject("/spec").set(field, wanted.json().path(field));
        if (new LiveSet(Dependents.write(api, Target.replaced(Kind.STATEFUL_SET, update))).generation()
                > set.generation()) return;
        throw new Refusal(Problem.of(
                Reason.RequestRefused,
                field,
                "an admission webhook changes it on the new StatefulSet, which would restart the pods",
                "Exempt the set from that webhook, or accept the restart with kubectl rollout restart."));
    }

    private Snapshot pods(LiveSet set, RecreationStatus recreation) {
        return observer.pods(set, set, specs(set, recreation));
    }

    /** @param parent the set whose selector finds the revisions */
    private Orphans orphans(@Nullable LiveSet set, LiveSet parent, RecreationStatus recreation) {
        return new Orphans(
                observer,
                parent.namespace(),
                observer.podsAndClaims(parent, set, specs(set, recreation)),
                parent.setSpec());
    }

    private static List<SetSpec> specs(@Nullable LiveSet set, RecreationStatus recreation) {
        return Stream.concat(Stream.ofNullable(set).map(LiveSet::setSpec), Replacement.specs(set, recreation).stream())
                .toList();
    }

    private static boolean managesSelector(LiveSet set) {
        return set.metadata()
                .path("managedFields")
                .valueStream()
                .anyMatch(entry -> entry.path("manager").asText().equals(Keys.FIELD_MANAGER)
                        && entry.at("/fieldsV1/f:spec").has("f:selector"));
    }

    private static boolean isOurs(LiveSet set, RecreationStatus recreation) {
        return set.annotation(Keys.REPLACES).equals(recreation.uid());
    }

    private static LiveSet saved(RecreationStatus recreation) {
        return new LiveSet(requireNonNull(recreation.saved()));
    }

    private Progress enter(RecreationStatus recreation) {
        journal.status().recreation = recreation;
        return journal.commit(Progress.acted(REASON, "recreating the StatefulSet around its pods"));
    }

    private Progress supersede(RecreationStatus recreation, @Nullable LiveSet set, String why) {
        LiveSet last = set != null || recreation.saved() == null ? set : saved(recreation);
        // With neither, the budgets are still found by the set's name.
        surroundings(requireNonNullElse(last, new LiveSet(Planner.skeleton(journal.resource()))))
                .release(recreation.precautions(), false);
        journal.warn("Superseded", "The recreate ended early: " + why);
        return end(recreation, Result.SUPERSEDED);
    }

    private Progress end(RecreationStatus recreation, Result result) {
        journal.status().recreation = null;
        journal.finished(OperationKind.RECREATION, result, recreation.startedAt());
        return Progress.acted(REASON, "checking the new StatefulSet");
    }
}
