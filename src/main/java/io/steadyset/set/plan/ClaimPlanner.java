package io.steadyset.set.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Change.Method;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimSpec;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Size;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Snapshot.StorageClass;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Plans the claim templates and the claims made from them. A size is a minimum: no claim is asked
 * to shrink. A part that is refused or not yet approved keeps its live value.
 */
final class ClaimPlanner {
    private static final String SIZE = ".spec.resources.requests.storage";
    private static final String VOLUME_MODE = "volumeMode";

    private final Snapshot snapshot;
    private final Wanted desired;
    private final Replacements replacements;
    private final SetSpec from;
    private final Draft draft;
    final List<ClaimPlan> claims = new ArrayList<>();

    ClaimPlanner(Snapshot snapshot, Wanted desired, Circumstances circumstances, SetSpec from, Draft draft) {
        this.snapshot = snapshot;
        this.desired = desired;
        this.replacements = new Replacements(snapshot, desired, circumstances);
        this.from = from;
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
        return snapshot.claimsOf(template, from).stream().anyMatch(Claim::bound) || classExists(template);
    }

    private boolean classExists(ClaimTemplate template) {
        String className = template.storageClass();
        if (className != null && !className.isEmpty() && snapshot.storageClass(className) == StorageClass.MISSING) {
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
        List<Claim> present = snapshot.claimsOf(wanted, from).stream()
                .filter(claim -> !claim.terminating())
                .toList();
        ClaimTemplate target = withoutRefusedChanges(live, wanted, present);
        Size size = target.request();
        ClaimTemplate planned = target;
        List<Claim> fixed = present.stream()
                .filter(claim -> tooSmall(claim, size) && !canExpand(claim))
                .toList();
        Mandate.ClaimScope scope = desired.mandate().claims(wanted.name());
        if (!fixed.isEmpty() && scope != Mandate.ClaimScope.WHERE_POSSIBLE) reportFixed(wanted, fixed.get(0));

        List<Claim> moving = present.stream()
                .filter(claim -> ((claim.movesTo(size) && !isKeptAfterAll(claim, live, planned))
                                || isToBeLeft(claim, live, planned))
                        && scope != Mandate.ClaimScope.GROW)
                .toList();
        Optional<String> excess = excessiveGrowth(
                present.stream()
                        .filter(claim -> !fixed.contains(claim) && !moving.contains(claim))
                        .toList(),
                size);
        boolean allowed = excess.isEmpty() || draft.approved;
        if (!allowed || size.same(live.request())) target = target.withRequest(live.request());

        List<ClaimPlan> plans = new ArrayList<>();
        for (Claim claim : present) {

            String marks =
                    allowed ? marks(claim, live, planned, moving.contains(claim)) : claim.annotation(Keys.MOVES_TO);

            boolean stopped = snapshot.stoppedForMove(claim.ordinal());
            boolean grows = allowed
                    && !stopped
                    && !moving.contains(claim)
                    && !fixed.contains(claim)
                    && (claim.bound() || target.hasClassOf(claim));
            ClaimPlan.Edit edit = new ClaimPlan.Edit(
                    live,
                    grows ? newRequest(claim, live, size).orElse(null) : null,
                    marks,
                    from.selector().matchLabels().keySet(),
                    snapshot.ignoresAttributes());
            // A claim that stays as it is must not be waited for either.
            Size minimum = grows || !claim.request().below(target.request()) ? target.request() : claim.request();
            plans.add(new ClaimPlan(
                    claim,
                    target,
                    minimum,
                    edit,
                    snapshot.podMounting(claim).map(Pod::created).orElse(null),
                    replacements.awaitsPod(claim),
                    fixed.contains(claim),
                    moving.contains(claim),
                    stopped));
        }
        claims.addAll(plans);

        resize(live, size, plans)
                .map(resize -> excess.map(resize::awaiting).orElse(resize))
                .ifPresent(draft.changes::add);
        Difference.between(
                        wanted.field(),
                        live.json(),
                        target.withRequest(live.request()).json())
                .forEach(difference -> draft.changes.add(difference.as(Method.Recreate, Cause.ClaimMetadata)));
        return target;
    }

    /** One edit asks for a larger size and for another kind of volume. Growing the present one would be in vain, and cannot be undone. */
    private boolean isToBeLeft(Claim claim, ClaimTemplate live, ClaimTemplate target) {
        return tooSmall(claim, target.request())
                && canExpand(claim)
                && live.hasKindOf(claim)
                && !target.hasKindOf(claim);
    }

    /** The template goes back to the claim's own kind of volume. */
    private static boolean isKeptAfterAll(Claim claim, ClaimTemplate live, ClaimTemplate target) {
        return !live.hasKindOf(claim)
                && target.hasKindOf(claim)
                && claim.annotation(Keys.SHRUNK_FROM).isEmpty();
    }

    /** The claim's {@link Keys#MOVES_TO}. A size goes from it when the template leaves that size. */
    private static String marks(Claim claim, ClaimTemplate live, ClaimTemplate target, boolean moving) {
        Size size = target.request();
        String kept =
                claim.movesTo(live.request()) && (!size.same(live.request()) || isKeptAfterAll(claim, live, target))
                        ? claim.movesToWithout(live.request())
                        : claim.annotation(Keys.MOVES_TO);
        return moving && !claim.movesTo(size) ? (kept.isEmpty() ? "" : kept + ",") + size : kept;
    }

    private static Optional<Change> resize(ClaimTemplate live, Size size, List<ClaimPlan> plans) {
        List<ClaimPlan> patched = plans.stream().filter(ClaimPlan::resizes).toList();
        boolean resized =
                plans.stream().anyMatch(plan -> !plan.template().request().same(live.request()))
                        || (plans.isEmpty() && !size.same(live.request()));
        if (patched.isEmpty() && !resized) return Optional.empty();
        Change change =
                Change.of(live.field() + SIZE, patched.isEmpty() ? Method.Recreate : Method.Expand, Cause.VolumeSize);
        if (resized) change = change.between(live.request().text(), size.text());
        if (patched.isEmpty()) return Optional.of(change.explained("only for later claims"));
        if (patched.stream().allMatch(ClaimPlan::lowers))
            return Optional.of(change.explained("takes back a request that was not met"));
        boolean plain = live.request().below(size) && patched.size() == plans.size();
        return Optional.of(
                plain
                        ? change
                        : change.explained("grows "
                                + Names.few(patched.stream()
                                        .map(plan -> plan.claim().name())
                                        .toList()) + " to " + size));
    }

    /** A template says what later claims get, so it may differ from the present ones in all but the way that pods mount them. */
    private ClaimTemplate withoutRefusedChanges(ClaimTemplate live, ClaimTemplate wanted, List<Claim> present) {
        ObjectNode target = Json.copy(wanted.json());
        ObjectNode spec = target.withObject("/spec");
        JsonNode before = live.json().path("spec");

        if (!Objects.equals(wanted.storageClass(), live.storageClass())
                && present.stream().noneMatch(claim -> claim.bound() && wanted.hasClassOf(claim))
                && !classExists(wanted)) {
            Json.put(spec, "storageClassName", before.path("storageClassName"));
            ObjectNode annotations = Json.copy(target.at("/metadata/annotations"));
            Json.put(
                    annotations,
                    ClaimSpec.BETA_CLASS,
                    live.json().at("/metadata/annotations").path(ClaimSpec.BETA_CLASS));
            Json.putUnlessEmpty(target.withObject("/metadata"), "annotations", annotations);
        }

        JsonNode mode = spec.path(VOLUME_MODE);
        present.stream()
                .filter(claim -> !mode.equals(before.path(VOLUME_MODE))
                        && !mode.equals(claim.spec().path(VOLUME_MODE)))
                .findFirst()
                .ifPresent(claim -> {
                    draft.refuse(
                            Reason.ClaimFieldImmutable,
                            wanted.field() + ".spec." + VOLUME_MODE,
                            "Kubernetes cannot change this on the existing claim " + claim.name(),
                            "Go back to " + claim.spec().path(VOLUME_MODE).asText()
                                    + ", or copy the data to a new claim.");
                    Json.put(spec, VOLUME_MODE, before.path(VOLUME_MODE));
                });
        return new ClaimTemplate(target);
    }

    private static boolean tooSmall(Claim claim, Size size) {
        return claim.bound() && claim.size().below(size);
    }

    private Optional<String> excessiveGrowth(List<Claim> present, Size size) {
        BigDecimal factor = desired.options().maxGrowthFactor();
        return present.stream()
                .filter(claim -> tooSmall(claim, size)
                        && claim.size().amount().multiply(factor).compareTo(size.amount()) < 0)
                .findFirst()
                .map(claim -> "growing " + claim.name() + " from " + claim.capacity() + " to " + size
                        + " is more than expansion.maxGrowthFactor (" + factor.toPlainString()
                        + ") and cannot be undone")
                // The manifest from before the migration asks for the old size again.
                .or(() -> present.stream()
                        .filter(claim -> tooSmall(claim, size) && claim.shrunkFrom(size))
                        .findFirst()
                        .map(claim -> "growing " + claim.name() + " back to " + size + " undoes its migration"));
    }

    private boolean canExpand(Claim claim) {
        return snapshot.storageClass(claim.storageClass()).mayExpand();
    }

    private void reportFixed(ClaimTemplate wanted, Claim claim) {
        String className = requireNonNullElse(claim.storageClass(), "");
        String cause = claim.name() + " has no StorageClass to expand it";
        String remedy = "Enlarge its volume by hand";
        if (snapshot.storageClass(className) == StorageClass.FIXED) {
            cause = "StorageClass " + className + " cannot expand " + claim.name();
            remedy = "Set allowVolumeExpansion on the class";
        } else if (!className.isEmpty()) {
            cause = claim.name() + " has the StorageClass " + className + ", which does not exist";
            remedy = "Create the class with allowVolumeExpansion";
        }
        draft.refuse(
                Reason.ExpansionNotSupported,
                wanted.field(),
                cause,
                remedy + ", move it with kubectl steadyset migrate, or go back to " + claim.request() + ".");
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
        if (claim.autoscaled().isPresent()) return false;
        ExpansionStatus expansion = desired.status().expansion;
        return claim.request().same(live.request())
                || (expansion != null
                        && expansion.claims().stream()
                                .filter(recorded -> recorded.name().equals(claim.name()))
                                .anyMatch(recorded -> Size.of(
                                                requireNonNullElse(recorded.lowering(), recorded.requested()))
                                        .same(claim.request())));
    }
}
