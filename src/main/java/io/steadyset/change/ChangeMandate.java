package io.steadyset.change;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.ChangeSpec;
import io.steadyset.api.ChangeStatus;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.api.Reason;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ownership;
import io.steadyset.model.Problem;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Specs;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.set.Preview;
import io.steadyset.set.plan.Mandate;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.ResourceMandate;
import io.steadyset.set.plan.WrittenSet;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a StatefulSetChange asks of a set that stays someone else's: one edit.
 *
 * @param patch what is left to ask for of the change's own patch
 * @param options those of the set's policy, if it has one
 */
public record ChangeMandate(
        StatefulSetChange resource, ChangeSpec spec, ChangeStatus status, ObjectNode patch, Options options)
        implements ResourceMandate {

    public static ChangeMandate of(StatefulSetChange change) {
        return of(change, change.readStatus());
    }

    public static ChangeMandate of(StatefulSetChange change, ChangeStatus status) {
        ChangeSpec spec = change.readSpec();
        return new ChangeMandate(change, spec, status, spec.patch(), Options.DEFAULT);
    }

    ChangeMandate patching(ObjectNode other) {
        return new ChangeMandate(resource, spec, status, other, options);
    }

    ChangeMandate under(Options policy) {
        return new ChangeMandate(resource, spec, status, patch, policy);
    }

    @Override
    public SetName set() {
        return resource.set();
    }

    @Override
    public WrittenSet written(@Nullable LiveSet live) {
        Specs.checkLimits(Json.copy(resource.spec()).set("patch", patch));
        return WrittenSet.edited(requireNonNull(live), resource.appliedTo(live.setSpec(), patch));
    }

    @Override
    public boolean isWholeSpec() {
        return false;
    }

    /** An automatic change may restart what the edit would have restarted on a plain cluster. */
    @Override
    public Optional<String> approvalGate(@Nullable LiveSet live, boolean beyondStrategy) {
        if (!resource.automatic() || live == null)
            return spec.allowRestarts() ? Optional.empty() : Optional.of("allowRestarts is not set");
        if (options.restarts().approvalGate().isPresent())
            return options.restarts().approvalGate();
        if (live.manualRestarts()) return Optional.of(Keys.RESTARTS + " is Manual");
        return beyondStrategy ? Optional.of("updateStrategy would leave pods running") : Optional.empty();
    }

    /** Only {@code storage} insists that the present claims grow. A patch of the claim templates may be for later claims. */
    @Override
    public Mandate.ClaimScope claims(String claimTemplate) {
        if (spec.storage().containsKey(claimTemplate)) return Mandate.ClaimScope.GROW;
        return patch.has(SetSpec.CLAIM_TEMPLATES) ? Mandate.ClaimScope.WHERE_POSSIBLE : Mandate.ClaimScope.UNTOUCHED;
    }

    /** The plan for a change that may not be stored yet. */
    public Plan preview(Preview preview, LiveSet live) {
        if (spec.followPolicy()) return Plan.untouched(List.of(), List.of());
        ChangeMandate mandate = under(preview.observer().options(live));

        return obstacle(live)
                .map(problem -> Plan.untouched(List.of(), List.of(problem)))
                .orElseGet(() ->
                        preview.of(() -> spec.replaceStuckPods() ? new StuckPodsMandate(mandate) : mandate, live));
    }

    /** Why the change may not touch this set. */
    public Optional<Problem> obstacle(LiveSet live) {
        if (live.hasSteadySet())
            return Optional.of(Problem.of(
                    Reason.NameConflict,
                    "statefulSetName",
                    "StatefulSet " + live.name() + " belongs to a SteadySet",
                    "Edit the SteadySet instead."));
        Optional<String> owner = Ownership.otherOwner(live);
        if (owner.isPresent() && !live.consents() && !resource.automatic() && !spec.ownerPaused())
            return Optional.of(Problem.of(
                    Reason.NameConflict,
                    "statefulSetName",
                    "StatefulSet " + live.name() + " belongs to " + owner.get()
                            + ", which could recreate it or undo the change",
                    "Pause that owner, and apply a StatefulSetChange with ownerPaused: true."));
        Optional<String> stray = Json.keys(patch).stream()
                .filter(field -> !PendingChange.FIELDS.contains(field))
                .findFirst();
        if (stray.isPresent())
            return invalid(
                    "patch." + stray.get(),
                    "only " + String.join(", ", SetSpec.IMMUTABLE) + " and template can be patched",
                    "Edit the StatefulSet for anything else.");
        SetSpec patched = new SetSpec(Json.patched(live.spec(), patch));
        if (patch.has("template")
                && !resource.automatic()
                && !resource.planned()
                && !live.setSpec().holdsTemplateFor(patched))
            return invalid(
                    "patch.template",
                    "it is accepted only together with a new selector or serviceName, or a claim template that comes or goes",
                    "Edit the StatefulSet instead.");
        return spec.storage().keySet().stream()
                .sorted()
                .filter(name -> patched.claimTemplate(name)
                        .filter(found -> found.json().path("spec").isObject())
                        .isEmpty())
                .findFirst()
                .flatMap(name -> invalid(
                        "storage[" + name + "]",
                        "the StatefulSet has no such claim template",
                        "It has " + new TreeSet<>(patched.claimNames()) + "."));
    }

    private static Optional<Problem> invalid(String field, String cause, String wayOut) {
        return Optional.of(Problem.of(Reason.InvalidSpec, field, cause, wayOut));
    }
}
