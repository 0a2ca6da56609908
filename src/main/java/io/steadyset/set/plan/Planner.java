package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Change.Method;
import io.steadyset.api.DrainOptions;
import io.steadyset.api.Keys;
import io.steadyset.api.LastKnownSet;
import io.steadyset.api.Reason;
import io.steadyset.api.Retention;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.api.SteadySetStatus.Origin;
import io.steadyset.model.Claim;
import io.steadyset.model.HookTarget;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Ownership;
import io.steadyset.model.RestartWindow;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.SteadySet;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a desired state means for a set. The target starts as the live set and gains each
 * change that is accepted, so whatever is refused or awaits approval keeps its live value.
 */
public final class Planner {
    private final Snapshot snapshot;
    private final Wanted desired;
    private final Circumstances circumstances;
    private final Draft draft;
    private final Mandate mandate;

    /** Null for a set that stays someone else's. */
    private final @Nullable Owner owner;

    private final @Nullable LiveSet live;
    private final ObjectNode target;
    private final Applied applied;

    private Planner(Snapshot snapshot, Wanted desired, Circumstances circumstances, boolean approved) {
        this.snapshot = snapshot;
        this.desired = desired;
        this.circumstances = circumstances;
        this.draft = new Draft(approved);
        this.mandate = desired.mandate();
        this.owner = mandate.owner().orElse(null);
        this.live = snapshot.set();
        this.target = live != null ? live.json().deepCopy() : mandate.set().skeleton();
        this.applied = live != null ? mandate.applied(live) : new Applied(Json.object());
    }

    /** @param approved false leaves out of the plan whatever waits for approval */
    public static Plan plan(Snapshot snapshot, Wanted desired, Circumstances circumstances, boolean approved) {
        Planner planner = new Planner(snapshot, desired, circumstances, approved);
        return desired.mandate().isWholeSpec() ? planner.planWholeSpec() : planner.planPatch();
    }

    /** The target with another spec, as a step on the way from {@code live} to it. */
    public static LiveSet partly(LiveSet live, LiveSet target, ObjectNode spec) {
        ObjectNode set = target.json().deepCopy();
        set.set("spec", spec);
        if (!spec.path("template").equals(target.setSpec().template())
                && !target.annotation(Keys.APPLIED).isEmpty()) {
            // Until the template is applied, the new outline would
            // pass off the fields that are to go as another tool's.
            Applied.on(target).withTemplateOf(live).writeTo(set);
        }
        return new LiveSet(set);
    }

    /** The live set's record of which fields are the user's, for a replacement that has this template. Empty if it has none. */
    public static Optional<String> appliedFor(JsonNode template, LiveSet live, LiveSet target) {
        if (live.annotation(Keys.APPLIED).isEmpty()) return Optional.empty();
        if (template.equals(target.setSpec().template()))
            return Optional.of(Json.text(Applied.on(live).withTemplateOf(target).json()));
        ObjectNode applied = Applied.on(live).json();
        Json.put(
                applied,
                "template",
                TemplateMerge.widened(applied.path("template"), live.setSpec().template(), template));
        return Optional.of(Json.text(applied));
    }

    /** The wanted spec is the live one with the patch applied, so there is nothing to merge. */
    private Plan planPatch() {
        ObjectNode spec = Json.copy(desired.spec().json());
        SetSpec from = from(spec);
        Json.put(spec, "replicas", from.json().path("replicas"));
        UpdateStrategy.of(from).putOn(spec);
        SpecPlanner specs = new SpecPlanner(snapshot, desired, circumstances, draft, from, spec);
        PodPlan pods = specs.plan();
        target.set("spec", spec);
        return new Plan(
                draft.changes, draft.problems, new LiveSet(target), null, specs.claims.claims, from, pods, List.of());
    }

    private Plan planWholeSpec() {
        boolean takeover = owner != null
                && (live != null
                        ? !owner.owns(live)
                        : snapshot.orphanedTemplate() != null && owner.status().origin == null);
        Optional<String> other = live != null && takeover ? Ownership.otherOwner(live) : Optional.empty();
        if (other.isPresent()) {
            draft.refuse(
                    Reason.NameConflict,
                    "metadata.name",
                    "StatefulSet " + snapshot.name() + " belongs to " + other.get(),
                    "Give the SteadySet another name, or remove that owner reference to have the set taken over.");
            return Plan.untouched(List.of(), draft.problems);
        }
        if (takeover) draft.changes.add(Change.of("metadata.name", Method.TakeOver, Cause.Other));
        if (live == null) draft.changes.add(Change.of("spec", Method.Create, Cause.Other));

        ObjectNode spec = Json.copy(desired.spec().json());
        if (!desired.setsReplicas())
            spec.put("replicas", live != null ? live.setSpec().replicas() : lastKnownReplicas());
        if (namesakesForbidCreation(new SetSpec(spec))) return Plan.untouched(List.of(), draft.problems);
        // Kubernetes would delete claims without asking whether they may go. Servers before 1.27 lack the field.
        if (owner != null && spec.has(SetSpec.RETENTION))
            spec.putObject(SetSpec.RETENTION).put("whenDeleted", "Retain").put("whenScaled", "Retain");
        SetSpec from = from(spec);
        if (UpdateStrategy.of(from).sameAs(UpdateStrategy.of(new SetSpec(spec))))
            UpdateStrategy.of(from).putOn(spec);
        spec.set(
                "template",
                TemplateMerge.merge(
                        applied.json().path("template"), desired.spec().template(), from.template()));
        JsonNode wholeTemplate = spec.path("template");
        Optional<Rollback> rollback =
                Rollback.of(desired.status().health, from, applied.json().path("template"));
        rollback.filter(back -> !back.template().equals(wholeTemplate)).ifPresent(back -> {
            spec.set("template", back.template());
            draft.problems.add(back.problem());
        });
        JsonNode orphaned = snapshot.orphanedTemplate();
        LastKnownSet lastKnown = owner == null ? null : owner.status().lastKnown;
        Optional<ObjectNode> restored = orphaned == null || lastKnown == null
                ? Optional.empty()
                : new Restoration(snapshot, orphaned, lastKnown).of(new SetSpec(spec));
        return complete(
                restored.map(this::from).orElse(from), restored.orElse(spec), wholeTemplate, rollback, takeover);
    }

    /** @param wholeTemplate the one that is wanted, of which the set may get only a part for now */
    private Plan complete(
            SetSpec from, ObjectNode spec, JsonNode wholeTemplate, Optional<Rollback> rollback, boolean takeover) {
        List<Integer> leaving = keepUntilDrained(from, spec);
        SpecPlanner specs = new SpecPlanner(snapshot, desired, circumstances, draft, from, spec);
        if (live == null && !from.claimTemplates().stream().allMatch(template -> specs.claims.admits(template, from)))
            return Plan.untouched(List.of(), draft.problems);
        PodPlan pods = specs.plan();
        SetSpec to = new SetSpec(spec);
        nameDeletedClaims(from, leaving.isEmpty() ? to : desired.spec());
        target.set("spec", spec);
        if (owner == null)
            return new Plan(
                    draft.changes, draft.problems, new LiveSet(target), null, specs.claims.claims, from, pods, leaving);
        if (to.template().equals(wholeTemplate)) {
            applied.json().set("template", TemplateMerge.outline(desired.spec().template()));
            applied.json().put(Rollback.WRITTEN, Rollback.written(owner.resource()));
        } else {
            Json.put(
                    applied.json(),
                    "template",
                    rollback.filter(back -> back.template().equals(to.template()))
                            .map(Rollback::outline)
                            .orElseGet(() -> TemplateMerge.widened(
                                    applied.json().path("template"), from.template(), to.template())));
        }

        Origin origin = origin(owner, takeover);
        planMetadata(owner, origin, takeover);
        mandate.planServices(snapshot, from, to, origin, draft);

        // A template that is held back now would restart pods later, past the takeover's approval.
        if (takeover && ((gateTakeover(to) && !draft.approved) || !to.template().equals(wholeTemplate)))
            return Plan.untouched(draft.changes, draft.problems);
        return new Plan(
                draft.changes, draft.problems, new LiveSet(target), origin, specs.claims.claims, from, pods, leaving);
    }

    private Origin origin(Owner owner, boolean takeover) {
        SteadySetStatus status = owner.status();
        // After kubectl replace --force --cascade=orphan, the SteadySet stands in for the one that created the set.
        boolean succeedsCreator = status.origin == Origin.Created && status.lastKnown == null;
        if (takeover && !succeedsCreator) return Origin.TakenOver;
        return Optional.ofNullable(status.origin)
                .or(() -> Optional.ofNullable(live).flatMap(set -> Ownership.origin(owner.resource(), set)))
                .orElse(Origin.Created);
    }

    private void nameDeletedClaims(SetSpec from, SetSpec to) {
        String deleted = snapshot.claimsOf(from).stream()
                .filter(claim -> !to.hasOrdinal(claim.ordinal())
                        && snapshot.podMounting(claim).isPresent())
                .map(Claim::name)
                .collect(Collectors.joining(", "));
        if (deleted.isEmpty() || !desired.options().retention().deletes(Retention.When.whenScaled)) return;
        draft.changes.replaceAll(change -> change.method() == Method.Scale && change.detail() != null
                ? change.explained(change.detail() + "; deletes " + deleted)
                : change);
    }

    /** Pods that hold the names of a first set may be those of an earlier one, which can still be taken over. */
    private boolean namesakesForbidCreation(SetSpec wanted) {
        List<String> taken = snapshot.namesakesIn(wanted);
        if (taken.isEmpty()
                || live != null
                || (owner != null && owner.status().origin != null)
                || snapshot.hasOrphans()) return false;
        draft.refuse(
                Reason.NameConflict,
                "selector",
                "pods that it does not match, or that have another owner, hold the names " + Names.few(taken),
                "Use their selector and labels until they are taken over, and remove any other owner reference; or delete them.");
        return true;
    }

    private List<Integer> keepUntilDrained(SetSpec from, ObjectNode spec) {
        DrainOptions drain = desired.options().drain();
        // What is wrong with a policy is no fault of an edit.
        if (owner != null) {
            HookTarget.problem(desired.options(), spec.at("/template/spec")).ifPresent(draft.problems::add);
            RestartWindow.problem(desired.options().restarts(), circumstances.now())
                    .ifPresent(draft.problems::add);
        }
        if (drain == null) return List.of();
        List<Integer> leaving = from.ordinals()
                .filter(ordinal -> !desired.spec().hasOrdinal(ordinal))
                .boxed()
                .toList();
        if (leaving.isEmpty()) return leaving;
        draft.changes.add(Change.of("replicas", Method.Scale, Cause.Other)
                .explained("drains and stops "
                        + Names.few(leaving.stream().map(mandate.set()::pod).toList())));
        for (String field : List.of("replicas", "ordinals"))
            Json.put(spec, field, from.json().path(field));
        return leaving;
    }

    /** The live spec as the user would see it: with the user's update strategy, and for a missing set with the template of the pods it left. */
    private SetSpec from(ObjectNode wanted) {
        ObjectNode spec = Json.copy(live != null ? live.spec() : wanted);

        JsonNode orphaned = snapshot.orphanedTemplate();
        if (orphaned != null) spec.set("template", orphaned);
        if (orphaned != null && desired.options().drain() != null)
            spec.put("replicas", Math.max(desired.spec().replicas(), standingReplicas()));
        if (live != null) UpdateStrategy.users(live, desired.status()).putOn(spec);
        return new SetSpec(spec);
    }

    /** For a set that is missing: a lower count would stop the pods that are left. */
    private int lastKnownReplicas() {
        return Math.max(1, Math.max(standingReplicas(), desired.status().replicas));
    }

    private int standingReplicas() {
        return snapshot.standingPods()
                .mapToInt(pod -> pod.ordinal() - desired.spec().firstOrdinal() + 1)
                .max()
                .orElse(0);
    }

    private void planMetadata(Owner owner, Origin origin, boolean takeover) {
        SteadySet resource = owner.resource();
        for (String map : List.of("labels", "annotations"))
            applied.merge(target, map, Ownership.inherited(resource, map));
        Ownership.mark(target, resource, origin, owner.status().namespaceUid);
        if (live != null && !takeover && !live.metadata().equals(target.path("metadata")))
            draft.changes.add(Change.of("metadata", Method.Update, Cause.Other));
        applied.writeTo(target);
    }

    /** A takeover is expected to change nothing for the pods, so one that would is shown first. */
    private boolean gateTakeover(SetSpec to) {
        boolean removes = snapshot.standingPods()
                .anyMatch(pod -> !to.hasOrdinal(pod.ordinal())
                        || (desired.setsReplicas() && !desired.spec().hasOrdinal(pod.ordinal())));
        Predicate<Change> stopsPods = change -> change.restarts() > 0 || (removes && change.method() == Method.Scale);
        draft.changes.replaceAll(change -> stopsPods.test(change)
                ? change.awaiting("it differs from the StatefulSet being taken over, and would stop pods")
                : change);
        return draft.changes.stream().anyMatch(stopsPods);
    }
}
