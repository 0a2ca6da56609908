package io.steadyset.operation.autoscaling;

import io.steadyset.api.Reason;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.Selector;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StorageClasses;
import io.steadyset.model.Stored;
import io.steadyset.model.WatchedClaim;
import io.steadyset.operation.Lookups;
import io.steadyset.plan.autoscale.Candidate;
import io.steadyset.plan.autoscale.Member;
import io.steadyset.plan.autoscale.NewMembers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * The claims that a VolumeAutoscaler looks after. Of two that select a claim template, the older one has it.
 *
 * @param watched every claim of those templates, also one that cannot be grown now
 * @param unmatched the names in {@code volumes} that no selected set has
 */
public record Selection(
        List<Member> members, List<WatchedClaim> watched, List<Problem> overlaps, Set<String> unmatched) {

    /** @param found is told of each set before its pods and claims are read */
    public static Selection of(Stored autoscaler, Lookups cluster, Instant now, Consumer<LiveSet> found) {
        Selection selection = new Selection(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new TreeSet<>(Json.texts(autoscaler.spec().path("volumes"))));
        Comparator<Stored> age = Comparator.comparing(Stored::created).thenComparing(Stored::name);
        List<Stored> older = cluster.list(Kind.AUTOSCALER, autoscaler.namespace(), "").stream()
                .filter(other -> !other.terminating() && age.compare(other, autoscaler) < 0)
                .sorted(age)
                .toList();
        StorageClasses classes = new StorageClasses(cluster::storageClass);
        for (Stored stored : cluster.list(
                Kind.STATEFUL_SET, autoscaler.namespace(), selector(autoscaler).query())) {
            LiveSet set = new LiveSet(stored.json());
            found.accept(set);
            selection.unmatched.removeAll(set.setSpec().claimNames());
            List<ClaimTemplate> templates = new ArrayList<>();
            for (ClaimTemplate template : set.setSpec().claimTemplates()) {
                if (!selects(autoscaler, set, template)) continue;
                older.stream()
                        .filter(other -> selects(other, set, template))
                        .findFirst()
                        .ifPresentOrElse(
                                other -> selection.overlaps.add(Problem.of(
                                        Reason.Overlap,
                                        "selector",
                                        "the older VolumeAutoscaler " + other.name() + " has " + template.name()
                                                + " of StatefulSet " + set.name(),
                                        "Narrow the selector or the volumes of one of them.")),
                                () -> templates.add(template));
            }
            if (templates.isEmpty()) continue;
            Snapshot snapshot = cluster.podsAndClaims(set, set, List.of(set.setSpec()));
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
                    if (!claim.bound() || claim.terminating() || snapshot.migrating(claim.ordinal())) continue;

                    selection.members.add(new Member(
                            Candidate.of(claim, watched, classes.named(claim.storageClass()), fresh.sizeFor(claim)),
                            claim,
                            template.name(),
                            snapshot.podMounting(claim).orElse(null)));
                }
            }
        }
        return selection;
    }

    private static Selector selector(Stored autoscaler) {
        return new Selector(autoscaler.spec().path("selector"));
    }

    /** A block volume has no usage. */
    private static boolean selects(Stored autoscaler, LiveSet set, ClaimTemplate template) {
        List<String> volumes = Json.texts(autoscaler.spec().path("volumes"));
        return selector(autoscaler).matches(set.labels())
                && !template.block()
                && (volumes.isEmpty() || volumes.contains(template.name()));
    }
}
