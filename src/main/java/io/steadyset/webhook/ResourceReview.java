package io.steadyset.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Reason;
import io.steadyset.change.ChangeMandate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.RestartWindow;
import io.steadyset.model.SetSpec;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.StatefulSetPolicy;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.owned.SteadySetMandate;
import io.steadyset.policy.PolicyFit;
import io.steadyset.set.Preview;
import io.steadyset.set.dryrun.Deselected;
import io.steadyset.set.plan.Mandate;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.Pruning;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a SteadySet, a StatefulSetPolicy or a StatefulSetChange at apply time. Only a new spec is looked at, so no deletion is ever in the way. */
record ResourceReview(Preview preview, Caller caller) {

    private static final Plan NOTHING = Plan.untouched(List.of(), List.of());

    Verdict of(JsonNode request) {
        Stored resource = new Stored.Any(Json.copy(request.path("object")));
        Stored old = new Stored.Any(Json.copy(request.path("oldObject")));
        if (resource.terminating()
                || resource.name().isEmpty()
                || resource.spec().equals(old.spec())) return Verdict.PASS;
        try {
            if (request.at("/kind/kind").asText().equals("SteadySet"))
                return of(
                        SteadySetMandate.of(new SteadySet(resource.json())),
                        new SteadySet(old.json()),
                        request.path("dryRun").asBoolean());
            if (request.at("/kind/kind").asText().equals(Kind.POLICY.title()))
                return of(new StatefulSetPolicy(resource.json()));
            return old.json().isEmpty() && caller.isApiServer()
                    ? of(ChangeMandate.of(new StatefulSetChange(resource.json())))
                    : Verdict.PASS;
        } catch (Refusal wrongType) {
            // The CRD's schema is checked next, and says it better.
            return Verdict.PASS;
        }
    }

    private Verdict of(SteadySetMandate mandate, SteadySet old, boolean dryRun) {
        SteadySet resource = mandate.resource();
        boolean creates = old.json().isEmpty();
        LiveSet set = preview.observer().set(mandate.set());
        // A dry run deletes nothing, and the plugin's dry run comes before it marks the set.
        if (creates
                && !dryRun
                && set != null
                && !set.hasSteadySet()
                && Stream.of(Pruning.values()).anyMatch(tool -> tool.threatens(set, resource)))
            return Verdict.refuse(Pruning.refusal(set).message());
        if (creates && !caller.isApiServer()) return ofSpecAlone(mandate);
        return Verdict.on(
                        preview.of(() -> mandate, set),
                        Reason::isBoundToFail,
                        () -> creates ? NOTHING : preview.of(() -> SteadySetMandate.of(old), set),
                        caller)
                .and(Verdict.ofSmallerClaims(old.setSpec(), resource.setSpec()))
                .and(deselected(set, resource.setSpec()));
    }

    private Verdict of(ChangeMandate mandate) {
        StatefulSetChange change = mandate.resource();
        // An automatic change fails where that can be seen. A queued change will find another set when it has its turn.
        if (change.automatic()
                || change.setName().isEmpty()
                || preview.observer().changesOf(change.set()).stream().anyMatch(StatefulSetChange::inLine))
            return Verdict.PASS;
        LiveSet set = preview.observer().set(change.set());
        if (set == null)
            return Verdict.warn(List.of("There is no StatefulSet " + change.setName() + ", so this will fail."));
        return mandate.obstacle(set)
                .map(problem -> Verdict.refuse(problem.message()))
                .orElseGet(() -> Verdict.on(mandate.preview(preview, set), Reason::isFinal, () -> NOTHING, caller)
                        .and(deselected(set, new SetSpec(change.appliedTo(set.setSpec())))));
    }

    private Verdict of(StatefulSetPolicy policy) {
        Optional<Problem> invalid = RestartWindow.problem(policy.readSpec().restarts(), preview.now());
        if (invalid.isPresent()) return Verdict.refuse(invalid.get().message());
        if (!caller.mayList(Kind.STATEFUL_SET)) return Verdict.PASS;
        PolicyFit fit = PolicyFit.of(
                policy,
                preview.cluster().findAll(Kind.STATEFUL_SET, policy.namespace(), ""),
                preview.observer().policies(policy.namespace()));
        return fit.refusal().map(Verdict::refuse).orElseGet(() -> Verdict.warn(fit.warnings()));
    }

    private List<String> deselected(@Nullable LiveSet set, SetSpec wanted) {
        return set == null ? List.of() : caller.warnOfDeselected(new Deselected(preview.cluster(), set).by(wanted));
    }

    /** Under another name, so that nothing that is there bears on the answer. */
    private Verdict ofSpecAlone(Mandate mandate) {
        try {
            preview.normaliser()
                    .normalise(
                            mandate.written(null)
                                    .named("dry-run-"
                                            + Json.digest(preview.now().toString())),
                            null,
                            null);
            return Verdict.PASS;
        } catch (Refusal refusal) {
            return refusal.problem().reason() == Reason.InvalidSpec
                    ? Verdict.refuse(refusal.problem().message())
                    : Verdict.PASS;
        }
    }
}
