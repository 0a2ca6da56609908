package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Change.Method;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Names;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the spec that the set gets, and what that costs the pods. Under the Manual policy and
 * without approval, the template gets only the part that needs no restart, and what depends on the
 * rest of it waits too.
 */
final class SpecPlanner {

    private final Snapshot observed;
    private final Wanted desired;
    private final Circumstances circumstances;
    private final Draft draft;
    private final SetSpec from;
    private final ObjectNode spec;
    private final SetSpec to;
    /** Why restarts wait for approval, if they do. */
    private final @Nullable String gate;

    private final boolean manual;
    private final boolean mayRestart;
    final ClaimPlanner claims;

    /** @param spec starts as what is wanted, and is left as what the set gets */
    SpecPlanner(
            Snapshot observed,
            Wanted desired,
            Circumstances circumstances,
            Draft draft,
            SetSpec from,
            ObjectNode spec) {
        this.observed = observed;
        this.desired = desired;
        this.circumstances = circumstances;
        this.draft = draft;
        this.from = from;
        this.spec = spec;
        this.to = new SetSpec(spec);
        this.gate = gate();
        this.manual = gate != null;
        this.mayRestart = draft.approved || !manual;
        this.claims = new ClaimPlanner(observed, desired, circumstances, from, draft);
    }

    private @Nullable String gate() {
        Replacements replacements = new Replacements(observed, desired, circumstances);
        boolean beyondStrategy = Stream.concat(
                        replacements.forAddedClaims(to).stream(), replacements.forFailedResizes(to).stream())
                .flatMap(replacing -> replacing.pods().stream())
                .anyMatch(pod -> !to.rolls(Ordinals.of(pod)));
        return desired.mandate().approvalGate(observed.set(), beyondStrategy).orElse(null);
    }

    /** Leaving OnDelete or lowering a partition may restart pods too. */
    private void keepStrategyIfItRestarts() {
        if (new SpecChanges(observed, from, to).strategy().restarts() > 0)
            UpdateStrategy.of(from).putOn(spec);
    }

    PodPlan plan() {
        if (!mayRestart) keepStrategyIfItRestarts();
        InPlace inPlace =
                observed.set() == null || observed.standingPods().findAny().isEmpty()
                        ? InPlace.none(from.template())
                        : InPlace.between(
                                from.template(),
                                to.template(),
                                observed.standingPods().toList(),
                                desired.options(),
                                circumstances.refusals());
        Adoption adoption = new Adoption(observed, desired, from, to);
        keepWhatMayNotChange(inPlace, adoption);
        planClaimTemplates();
        return planPods(adoption.outcome(), inPlace);
    }

    private PodPlan planPods(Snapshot snapshot, InPlace inPlace) {
        SpecChanges differences = new SpecChanges(snapshot, from, to);
        Replacements replacements = new Replacements(snapshot, desired, circumstances);
        List<Change> addedClaims = replacements.forAddedClaims(to);
        boolean gentle = addedClaims.isEmpty() && inPlace.template().equals(to.template());
        boolean newTemplate = !from.template().equals(to.template());
        RolloutPlanner rollout = new RolloutPlanner(snapshot, desired, circumstances, from, to);
        List<String> restarting = differences.names(pod -> rolledByTemplate(pod)
                || addedClaims.stream().anyMatch(change -> change.pods().contains(pod.name())));
        List<Change> changes = new ArrayList<>(differences.ofTemplate(
                inPlace,
                restarting,
                rollout.replacesPods() || !addedClaims.isEmpty() ? Method.Replace : Method.RollingUpdate,
                gentle || (manual && desired.mandate() instanceof ResourceMandate)));
        changes.addAll(differences.ofTheRest());

        RolloutPlanner.Course course = rollout.course(addedClaims, podsOf(changes));
        List<Change> replacing = new ArrayList<>(course.replacing());
        if (!newTemplate) replacing.addAll(replacements.forFailedResizes(to));
        replacements.forRemount(claims.claims).ifPresent(replacing::add);
        replacing.removeIf(change -> !mayRestart || (change.approval() != null && !draft.approved));
        changes.addAll(replacing);
        changes.replaceAll(change -> manual && change.restarts() > 0 && change.approval() == null
                ? change.awaiting(gate + ", and this restarts " + Names.few(change.pods()))
                : change);
        draft.changes.addAll(changes);

        // A zombie's restart stands in for a crash, which would ask for no approval and wait for no other failing pod.
        List<String> excused = replacing.isEmpty()
                ? circumstances.failures().stream().map(PodFailure::pod).toList()
                : course.excused();
        Change failed = replacements.forFailuresBeforeEdit(to);
        // An edit that is still on its way may give them another revision.
        boolean landed = !newTemplate && mayRestart && circumstances.successor() == null;
        if (landed && failed.restarts() > 0) excused = differences.names(pod -> !pod.ready());
        for (Change healing :
                landed ? List.of(failed, replacements.forZombies()) : List.of(replacements.forZombies())) {
            if (healing.restarts() == 0) continue;
            draft.changes.add(0, healing);
            replacing.add(healing);
        }
        List<String> dead = circumstances.failures().stream()
                .filter(PodFailure::zombie)
                .map(PodFailure::pod)
                .toList();

        UpdateStrategy users = UpdateStrategy.of(to);
        UpdateStrategy override = course.override();
        if (override != null) override.putOn(spec);
        return new PodPlan(
                newTemplate && gentle ? inPlace : null,
                dead,
                podsOf(replacing),
                excused,
                override != null ? users : null);
    }

    /** After a revert, a pod that never left the old template is current again. */
    private boolean rolledByTemplate(Pod pod) {
        Predicate<Pod> outdated =
                each -> !to.template().equals(observed.revisions().get(each.revision()));
        return to.updates(pod.ordinal(), desired.options().restarts())
                && (outdated.test(pod)
                        || (!to.knownStrategy() && observed.standingPods().anyMatch(outdated)));
    }

    private static List<String> podsOf(List<Change> changes) {
        return changes.stream()
                .flatMap(change -> change.pods().stream())
                .distinct()
                .toList();
    }

    private void keepWhatMayNotChange(InPlace inPlace, Adoption adoption) {
        Structure structure = new Structure(observed, from, to, draft);
        List<DataLoss> losses = DataLoss.between(observed.name(), from, to).stream()
                .filter(loss -> loss.hasData(observed, from))
                .toList();
        // First in the plan, since the request for approval quotes the first reason.
        draft.changes.addAll(
                0,
                losses.stream()
                        .map(loss -> Change.of(loss.field(), Method.Update, Cause.Template)
                                .awaiting(loss.sentence()))
                        .toList());
        boolean accepted = (losses.isEmpty() || draft.approved)
                && to.claimTemplates().stream()
                        .allMatch(template ->
                                from.claimTemplate(template.name()).isPresent() || claims.admits(template, to));
        boolean restarts = !new Replacements(observed, desired, circumstances)
                        .forAddedClaims(to)
                        .isEmpty()
                || (!inPlace.template().equals(to.template())
                        && !new SpecChanges(observed, from, to)
                                .names(this::rolledByTemplate)
                                .isEmpty());
        Problem refused = circumstances.successor();
        if (refused != null) {
            draft.problems.add(refused);
            keepStrategyIfItRestarts();
        }
        if (!accepted || (restarts && (!mayRestart || refused != null))) keepLive(inPlace.template());
        if (!structure.selectorMayChange() || !to.selector().matches(to.podLabels()) || !adoption.isHarmless(draft))
            spec.set("selector", from.selector().json());
        if (!to.selector().matches(to.podLabels())) keepLive(from.template());
    }

    private void keepLive(JsonNode template) {
        spec.set("template", template);
        Json.put(spec, SetSpec.CLAIM_TEMPLATES, from.json().path(SetSpec.CLAIM_TEMPLATES));
    }

    /** Their order alone is worth no recreate, unless the set's writer compares it with a manifest. */
    private void planClaimTemplates() {
        boolean keepsOrder =
                desired.mandate().isWholeSpec() && from.claimNames().equals(to.claimNames());
        List<String> names = (keepsOrder ? from : to)
                .claimTemplates().stream().map(ClaimTemplate::name).distinct().toList();
        List<JsonNode> planned = new ArrayList<>();
        for (String name : names) {
            to.claimTemplate(name).ifPresent(kept -> {
                ClaimTemplate wanted = desired.spec().claimTemplate(name).orElse(kept);
                planned.add((desired.mandate().claims(name) == Mandate.ClaimScope.UNTOUCHED
                                ? kept
                                : claims.plan(from.claimTemplate(name).orElse(wanted), wanted))
                        .json());
            });
        }
        Json.putUnlessEmpty(spec, SetSpec.CLAIM_TEMPLATES, Json.array(planned.stream()));
    }
}
