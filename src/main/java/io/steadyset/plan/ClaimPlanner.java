package io.steadyset.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Change.Method;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.Reason;
import io.steadyset.plan.Snapshot.StorageClass;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Plans the claim templates and the claims made from them. A size is a minimum: no claim is asked
 * to shrink. A part that is refused or not yet approved keeps its live value.
 */
final class ClaimPlanner {
    private static final String SIZE = ".spec.resources.requests.storage";

    private final Snapshot snapshot;
    private final Desired desired;
    private final Replacements replacements;
    private final Selector selector;
    private final Draft draft;
    final List<ClaimPlan> claims = new ArrayList<>();

    ClaimPlanner(Snapshot snapshot, Desired desired, Circumstances circumstances, Selector selector, Draft draft) {
        this.snapshot = snapshot;
        this.desired = desired;
        this.replacements = new Replacements(snapshot, desired, circumstances);
        this.selector = selector;
        this.draft = draft;
    }

    /** Whether a template that the set does not have yet can give every pod a claim of its own. */
    boolean admits(ClaimTemplate template, SetSpec spec) {
        String stem = template.name() + "-" + snapshot.name();
        Optional<LiveSet> rival = snapshot.rivalsFor(stem)
                .filter(other -> spec.ordinals().anyMatch(other.setSpec()::hasOrdinal))
                .findFirst();
        if (rival.isPresent()) {
            draft.refuse(
                    Reason.NameConflict,
                    template.field(),
                    "StatefulSet " + rival.get().name() + " also names its claims " + stem + "-<ordinal>",
                    "Rename the claim template or the SteadySet.");
            return false;
        }
        String className = template.storageClass();
        if (className != null
                && !className.isEmpty()
                && snapshot.storageClass(className) == StorageClass.MISSING
                && snapshot.claimsOf(template, selector).stream().noneMatch(Claim::bound)) {
            draft.refuse(
                    Reason.StorageClassNotFound,
                    template.field() + ".spec.storageClassName",
                    "there is no StorageClass " + className,
                    "Correct the name, or create the class; for volumes made by hand, one with the provisioner kubernetes.io/no-provisioner.");
            return false;
        }
        return true;
    }

    /** Returns the template that the set gets. {@code live} is {@code wanted} for a new one. */
    ClaimTemplate plan(ClaimTemplate live, ClaimTemplate wanted) {
        List<Claim> present = snapshot.claimsOf(wanted, selector).stream()
                .filter(claim -> !claim.terminating())
                .toList();
        ClaimTemplate target = withoutImmutableChanges(live, wanted, present);
        Size size = target.request();
        Change resize = Change.of(wanted.field() + SIZE, Method.Expand, Cause.VolumeSize)
                .explained("to " + size);
        Optional<String> excess = excessiveGrowth(present, size);
        if (excess.isPresent()) resize = resize.awaiting(excess.get());
        boolean grows = canGrow(wanted, live, present, size) && (excess.isEmpty() || draft.approved);
        if (!grows || size.same(live.request())) target = target.withRequest(live.request());

        List<ClaimPlan> plans = new ArrayList<>();
        for (Claim claim : present) {
            ObjectNode patch = metadataPatch(claim, live, target);
            if (grows)
                newRequest(claim, live, size)
                        .ifPresent(request ->
                                patch.withObject("/spec/resources/requests").put("storage", request.text()));
            // A claim that stays as it is must not be waited for either.
            Size minimum = grows || !claim.request().below(target.request()) ? target.request() : claim.request();
            plans.add(new ClaimPlan(
                    claim,
                    target,
                    minimum,
                    patch,
                    snapshot.podMounting(claim).map(Pod::created).orElse(null),
                    replacements.awaitsPod(claim)));
        }
        claims.addAll(plans);

        if (plans.stream().anyMatch(plan -> plan.patch().at("/spec/resources").isObject())) {
            draft.changes.add(resize);
        } else if (!target.request().same(live.request())) {
            draft.changes.add(
                    Change.of(resize.field(), Method.Recreate, Cause.VolumeSize).explained("later claims get " + size));
        }
        TemplateMerge.differences(
                        wanted.field(),
                        live.json(),
                        target.withRequest(live.request()).json())
                .forEach(field -> draft.changes.add(Change.of(field, Method.Recreate, Cause.ClaimMetadata)));
        return target;
    }

    /** A claim's class, access mode and the like can only change to what all present claims already have. */
    private ClaimTemplate withoutImmutableChanges(ClaimTemplate live, ClaimTemplate wanted, List<Claim> present) {
        ObjectNode target = Json.copy(wanted.json());
        ObjectNode spec = target.withObject("/spec");
        JsonNode before = live.json().path("spec");
        String className = wanted.storageClass();
        if (!Objects.equals(className, live.storageClass())) {
            Optional<Claim> other = present.stream()
                    .filter(claim -> className != null && !className.equals(claim.storageClass()))
                    .findFirst();
            other.ifPresent(claim -> refuseImmutable(wanted, "storageClassName", claim));
            if (other.isPresent() || !admits(wanted, desired.spec())) {
                Json.put(spec, "storageClassName", before.path("storageClassName"));
                ObjectNode annotations = Json.copy(target.at("/metadata/annotations"));
                Json.put(
                        annotations,
                        ClaimSpec.BETA_CLASS,
                        live.json().at("/metadata/annotations").path(ClaimSpec.BETA_CLASS));
                Json.putUnlessEmpty(target.withObject("/metadata"), "annotations", annotations);
            }
        }
        for (String key : Json.keys(before, spec)) {
            if (Set.of("storageClassName", "resources", ClaimSpec.ATTRIBUTES_CLASS)
                            .contains(key)
                    || before.path(key).equals(spec.path(key))) continue;
            present.stream()
                    .filter(claim -> !claim.spec().path(key).equals(spec.path(key)))
                    .findFirst()
                    .ifPresent(claim -> {
                        refuseImmutable(wanted, key, claim);
                        Json.put(spec, key, before.path(key));
                    });
        }
        return new ClaimTemplate(target);
    }

    private void refuseImmutable(ClaimTemplate template, String key, Claim claim) {
        String value = key.equals("storageClassName")
                ? String.valueOf(claim.storageClass())
                : claim.spec().path(key).toString();
        draft.refuse(
                Reason.ClaimFieldImmutable,
                template.field() + ".spec." + key,
                "Kubernetes cannot change this on the existing claim " + claim.name(),
                "Go back to " + (value.isEmpty() ? "leaving it out" : value) + ", or copy the data to a new claim.");
    }

    private static boolean tooSmall(Claim claim, Size size) {
        return claim.bound() && claim.request().max(claim.capacity()).below(size);
    }

    private Optional<String> excessiveGrowth(List<Claim> present, Size size) {
        BigDecimal factor = desired.options().maxGrowthFactor();
        return present.stream()
                .filter(claim -> tooSmall(claim, size)
                        && claim.request()
                                        .max(claim.capacity())
                                        .amount()
                                        .multiply(factor)
                                        .compareTo(size.amount())
                                < 0)
                .findFirst()
                .map(claim -> "growing " + claim.name() + " from " + claim.capacity() + " to " + size
                        + " is more than expansion.maxGrowthFactor (" + factor.toPlainString()
                        + ") and cannot be undone");
    }

    private boolean canGrow(ClaimTemplate wanted, ClaimTemplate live, List<Claim> present, Size size) {
        for (Claim claim : present) {
            if (!tooSmall(claim, size)) continue;
            String className = claim.storageClass();
            String back = "go back to " + (live.request().below(size) ? live.request() : claim.request()) + ".";
            StorageClass storageClass = snapshot.storageClass(className);
            if (storageClass == StorageClass.FIXED) {
                draft.refuse(
                        Reason.ExpansionNotSupported,
                        wanted.field(),
                        "StorageClass " + className + " cannot expand " + claim.name(),
                        "Set allowVolumeExpansion on the class, or " + back);
                return false;
            }
            if (storageClass == StorageClass.MISSING) {
                boolean named = className != null && !className.isEmpty();
                draft.refuse(
                        Reason.ExpansionNotSupported,
                        wanted.field(),
                        claim.name()
                                + (named
                                        ? " has the StorageClass " + className + ", which does not exist"
                                        : " has no StorageClass to expand it"),
                        (named ? "Create the class with allowVolumeExpansion, or " : "Enlarge its volume by hand, or ")
                                + back);
                return false;
            }
        }
        return true;
    }

    private Optional<Size> newRequest(Claim claim, ClaimTemplate live, Size size) {
        if (!claim.bound()) return Optional.empty();
        if (tooSmall(claim, size)
                || (claim.request().below(size)
                        && snapshot.storageClass(claim.storageClass()) == StorageClass.EXPANDS)) {
            return Optional.of(size);
        }
        // Kubernetes takes a lower request only while it stays above the capacity.
        Size lowest = claim.capacity().below(size) ? size : claim.capacity().plusOneByte();
        return lowest.below(claim.request()) && requestedByUs(claim, live) ? Optional.of(lowest) : Optional.empty();
    }

    /** A request that a person or an autoscaler made is not ours to take back. */
    private boolean requestedByUs(Claim claim, ClaimTemplate live) {
        ExpansionStatus expansion = desired.status().expansion;
        return claim.request().same(live.request())
                || (expansion != null
                        && expansion.claims().stream()
                                .filter(recorded -> recorded.name().equals(claim.name()))
                                .anyMatch(recorded -> Size.of(
                                                requireNonNullElse(recorded.lowering(), recorded.requested()))
                                        .same(claim.request())));
    }

    private ObjectNode metadataPatch(Claim claim, ClaimTemplate live, ClaimTemplate target) {
        ObjectNode patch = Json.object();
        for (String map : List.of("labels", "annotations")) {
            Map<String, String> has = Json.strings(claim.metadata().path(map));
            Map<String, String> wanted = target.metadata(map);
            ObjectNode edits = Json.object();
            live.metadata(map).keySet().stream()
                    .filter(key -> has.containsKey(key) && !wanted.containsKey(key))
                    .forEach(edits::putNull);
            wanted.forEach((key, value) -> {
                if (!value.equals(has.get(key))) edits.put(key, value);
            });
            // On a claim the selector's labels win over the template's.
            if (map.equals("labels")) edits.remove(selector.matchLabels().keySet());
            if (!edits.isEmpty()) patch.withObject("/metadata").set(map, edits);
        }
        String attributes = target.attributesClass();
        if (claim.bound()
                && !snapshot.ignoresAttributes()
                && !attributes.isEmpty()
                && !attributes.equals(claim.attributesClass())) {
            patch.withObject("/spec").put(ClaimSpec.ATTRIBUTES_CLASS, attributes);
        }
        return patch;
    }
}
