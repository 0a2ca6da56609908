package io.steadyset.autoscaling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.steadyset.api.AutoscalerSpec;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.autoscaling.rule.Candidate;
import io.steadyset.autoscaling.rule.Member;
import io.steadyset.autoscaling.rule.NewMembers;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StorageClasses;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeAutoscaler;
import io.steadyset.model.WatchedClaim;
import io.steadyset.set.Observer;
import io.steadyset.step.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The claims that a VolumeAutoscaler looks after. Of two that select a claim template, the older one has it.
 *
 * @param watched every claim of those templates, also one that cannot be grown now
 * @param unmatched the names in {@code volumes} that no selected set has
 */
public record Selection(
        List<Member> members, List<WatchedClaim> watched, List<Problem> problems, Set<String> unmatched) {

    public static final Duration SET_AWAITED = Duration.ofMinutes(1);

    /** As long as usage is remembered. */
    private static final Duration REFILL = Duration.ofHours(6);

    /** @param found is told of each set before its pods and claims are read */
    public static Selection of(VolumeAutoscaler autoscaler, Cluster cluster, Instant now, Consumer<LiveSet> found) {
        AutoscalerSpec spec = autoscaler.readSpec();
        Selection selection =
                new Selection(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new TreeSet<>(spec.volumes()));
        Comparator<Stored> age = Comparator.comparing(Stored::created).thenComparing(Stored::name);
        List<VolumeAutoscaler> all = cluster.list(Kind.AUTOSCALER, autoscaler.namespace(), "").stream()
                .map(VolumeAutoscaler::new)
                .toList();
        Map<String, AutoscalerSpec> specs =
                all.stream().collect(Collectors.toMap(Stored::name, VolumeAutoscaler::readSpec));
        Observer observer = new Observer(cluster);
        List<VolumeAutoscaler> older = all.stream()
                .filter(other -> !other.terminating() && age.compare(other, autoscaler) < 0)
                .sorted(age)
                .toList();
        StorageClasses classes = new StorageClasses(observer::storageClass);
        List<LiveSet> everySet = cluster.list(Kind.STATEFUL_SET, autoscaler.namespace(), "").stream()
                .map(LiveSet::new)
                .toList();
        for (LiveSet set : everySet) {
            if (!selector(spec).matches(set.labels())) continue;
            found.accept(set);
            selection.unmatched.removeAll(set.setSpec().claimNames());
            List<ClaimTemplate> templates = new ArrayList<>();
            for (ClaimTemplate template : set.setSpec().claimTemplates()) {
                if (!selects(spec, set, template)) continue;
                older.stream()
                        .filter(other -> selects(requireNonNull(specs.get(other.name())), set, template))
                        .findFirst()
                        .ifPresentOrElse(
                                other -> selection.problems.add(Problem.of(
                                        Reason.Overlap,
                                        "selector",
                                        "the older VolumeAutoscaler " + other.name() + " has " + template.name()
                                                + " of StatefulSet " + set.name(),
                                        "Narrow the selector or the volumes of one of them.")),
                                () -> templates.add(template));
            }
            if (templates.isEmpty()) continue;
            Snapshot snapshot = observer.podsAndClaims(set);
            for (ClaimTemplate template : templates) {
                List<Claim> claims = snapshot.claimsOf(template, set.setSpec());
                NewMembers fresh = new NewMembers(
                        claims.stream()
                                .filter(claim -> claim.bound() && set.setSpec().hasOrdinal(claim.ordinal()))
                                .toList(),
                        autoscaler.created(),
                        now);
                for (Claim claim : claims) {
                    WatchedClaim watched = WatchedClaim.of(claim, set, snapshot);
                    selection.watched.add(watched);
                    if (!claim.bound() || claim.terminating() || snapshot.stoppedForMove(claim.ordinal())) continue;

                    selection.members.add(new Member(
                            Candidate.of(
                                    claim,
                                    watched,
                                    classes.named(claim.storageClass()),
                                    fresh.sizeFor(claim),
                                    refill(claim, claims, set, snapshot, now)),
                            claim,
                            template.name(),
                            snapshot.podMounting(claim).orElse(null)));
                }
            }
        }
        List<LiveSet> sets = everySet.stream()
                .filter(set -> set.spec().has(SetSpec.CLAIM_TEMPLATES))
                .toList();
        sets.stream()
                .filter(set -> onlyByItsPods(spec, set)
                        && specs.values().stream()
                                .noneMatch(other -> selector(other).matches(set.labels())))
                .forEach(set -> selection.problems.add(podsOnly(set)));
        if (selection.watched.isEmpty() && selection.problems.isEmpty())
            nothingSelected(autoscaler, sets, now).ifPresent(selection.problems::add);
        return selection;
    }

    private static Candidate.Refill refill(
            Claim claim, List<Claim> members, LiveSet set, Snapshot snapshot, Instant now) {
        if (now.isAfter(claim.created().plus(REFILL))) return Candidate.Refill.NONE;
        boolean emptied = !claim.annotation(Keys.EMPTIED).isEmpty();
        return new Candidate.Refill(
                members.stream()
                        .filter(other -> !other.equals(claim)
                                && (emptied
                                        || other.created()
                                                .isBefore(claim.created().minus(SET_AWAITED))))
                        .limit(3)
                        .map(other -> WatchedClaim.of(other, set, snapshot))
                        .toList(),
                emptied);
    }

    /** Empty while the namespace has no set that the autoscaler could have been meant for. */
    private static Optional<Problem> nothingSelected(VolumeAutoscaler autoscaler, List<LiveSet> sets, Instant now) {
        AutoscalerSpec spec = autoscaler.readSpec();
        if (sets.stream()
                .anyMatch(set ->
                        set.setSpec().claimTemplates().stream().anyMatch(template -> selects(spec, set, template))))
            return Optional.empty();
        for (LiveSet set : sets) {
            if (selector(spec).matches(set.labels()))
                return Optional.of(Problem.of(
                        Reason.NothingSelected,
                        "volumes",
                        "it names no claim template of StatefulSet " + set.name() + " that has a file system",
                        "The set has " + new TreeSet<>(set.setSpec().claimNames()) + "."));
        }
        return sets.isEmpty() || now.isBefore(autoscaler.created().plus(SET_AWAITED))
                ? Optional.empty()
                : Optional.of(Problem.of(
                        Reason.NothingSelected,
                        "selector",
                        "it matches no StatefulSet's own labels",
                        "See them with kubectl get statefulsets --show-labels."));
    }

    public static Problem podsOnly(LiveSet set) {
        return Problem.of(
                Reason.NothingSelected,
                "selector",
                "it matches the pods of StatefulSet " + set.name() + ", but not the set's own labels",
                "Label the StatefulSet, or select by the labels that it has.");
    }

    public static boolean onlyByItsPods(AutoscalerSpec spec, LiveSet set) {
        Map<String, String> both = new HashMap<>(set.setSpec().podLabels());
        both.putAll(set.labels());
        return selector(spec).matches(both) && !selector(spec).matches(set.labels());
    }

    private static Selector selector(AutoscalerSpec spec) {
        return new Selector(requireNonNullElseGet(spec.selector(), Json::object));
    }

    /** A block volume has no usage. */
    private static boolean selects(AutoscalerSpec spec, LiveSet set, ClaimTemplate template) {
        List<String> volumes = spec.volumes();
        return selector(spec).matches(set.labels())
                && !template.block()
                && (volumes.isEmpty() || volumes.contains(template.name()));
    }
}
