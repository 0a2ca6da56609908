package io.steadyset.dependent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimSpec;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.ClaimPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the size and the metadata of the set's claims should be now. The StatefulSet controller creates claims, and only the
 * retention policy deletes one, on its own evidence.
 */
public enum ClaimsDependent implements Dependent<ManagedSet, Claim> {
    INSTANCE;

    /** No claim changes before the phase Patching, which the expansion enters once every patch has passed its dry run. */
    @Override
    public List<Desired<Claim>> desired(ManagedSet set) {
        ExpansionStatus expansion = set.status().expansion;
        if (set.goal() != Goal.FOLLOW_PLAN || expansion == null || expansion.phase() != ExpansionStatus.Phase.Patching)
            return List.of();
        return set.plan().claims().stream()
                .map(plan -> Desired.present(planned(plan)))
                .toList();
    }

    /** The claim with the planned size, and with its template's labels, annotations and attributes. */
    public static Claim planned(ClaimPlan plan) {
        ClaimPlan.Edit edit = plan.edit();
        ObjectNode claim = plan.claim().json().deepCopy();
        if (edit.request() != null)
            claim.withObject("/spec/resources/requests")
                    .put("storage", edit.request().text());
        for (String map : List.of("labels", "annotations")) {
            // On a claim, the selector's labels win over the template's.
            Set<String> kept = map.equals("labels") ? edit.selectorLabels() : Set.of();
            Map<String, String> values = Json.strings(plan.claim().metadata().path(map));
            values.keySet().removeIf(key -> edit.former().metadata(map).containsKey(key) && !kept.contains(key));
            plan.template().metadata(map).forEach((key, value) -> {
                if (!kept.contains(key)) values.put(key, value);
            });
            if (map.equals("annotations"))
                values.compute(Keys.MOVES_TO, (key, old) -> edit.movesTo().isEmpty() ? null : edit.movesTo());
            if (!values.equals(Json.strings(plan.claim().metadata().path(map))))
                claim.withObject("/metadata").set(map, Json.tree(values));
        }
        if (!edit.keepsAttributes()) attributes(plan, claim.withObject("/spec"));
        return new Claim(claim);
    }

    private static void attributes(ClaimPlan plan, ObjectNode spec) {
        Claim claim = plan.claim();
        String wanted = plan.template().attributesClass();
        if (!wanted.isEmpty()) {
            if (claim.bound()) spec.put(ClaimSpec.ATTRIBUTES_CLASS, wanted);
        } else if (!claim.attributesClass().isEmpty()
                && claim.attributesClass().equals(plan.edit().former().attributesClass())
                && Set.of("Infeasible", "Pending")
                        .contains(
                                claim.status().at("/modifyVolumeStatus/status").asText())) {
            // The template no longer names a class that the volume never got.
            Json.put(spec, ClaimSpec.ATTRIBUTES_CLASS, claim.status().path("currentVolumeAttributesClassName"));
        }
    }

    @Override
    public boolean matches(Claim actual, Desired<Claim> desired) {
        return actual.sameAs(desired.object());
    }

    public static boolean isAsPlanned(ClaimPlan plan) {
        return INSTANCE.matches(plan.claim(), Desired.present(planned(plan)));
    }

    @Override
    public Kind kind(ManagedSet set) {
        return Kind.CLAIM;
    }

    @Override
    public Optional<Claim> actual(ManagedSet set, String name) {
        return set.snapshot().claims().stream()
                .filter(claim -> claim.name().equals(name))
                .findFirst();
    }

    @Override
    public boolean patches(Claim actual, Claim desired) {
        return true;
    }
}
