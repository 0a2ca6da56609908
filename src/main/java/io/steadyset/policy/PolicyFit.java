package io.steadyset.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Options;
import io.steadyset.api.Reason;
import io.steadyset.model.HookTarget;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.StatefulSetPolicy;
import io.steadyset.model.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a policy that may not be stored yet fits a namespace, for the webhook and {@code plan}.
 *
 * @param sets those that it would have
 * @param overlaps the sets that it selects and that an older policy has
 */
public record PolicyFit(Options options, List<LiveSet> sets, List<String> overlaps) {

    public static PolicyFit of(StatefulSetPolicy policy, List<? extends Stored> all, List<StatefulSetPolicy> stored) {
        List<StatefulSetPolicy> policies = with(stored, policy);
        List<LiveSet> sets = new ArrayList<>();
        List<String> overlaps = new ArrayList<>();
        for (LiveSet set : all.stream()
                .map(each -> new LiveSet(each.json()))
                .filter(policy::selects)
                .toList()) {
            StatefulSetPolicy winner = StatefulSetPolicy.of(set, policies).orElseThrow();
            if (winner.name().equals(policy.name())) sets.add(set);
            else if (winner.isDefault() == policy.isDefault())
                overlaps.add(overlap(winner, set).message());
        }
        return new PolicyFit(policy.readSpec().options(), sets, overlaps);
    }

    /** The policies once this one is applied. An edit leaves a policy its age. */
    public static List<StatefulSetPolicy> with(List<StatefulSetPolicy> stored, StatefulSetPolicy applied) {
        ObjectNode next = applied.json().deepCopy();
        next.withObject("/metadata").remove("creationTimestamp");
        stored.stream()
                .filter(old -> old.name().equals(applied.name()))
                .forEach(old -> next.set("metadata", old.metadata()));
        return Stream.concat(
                        stored.stream().filter(other -> !other.name().equals(applied.name())),
                        Stream.of(new StatefulSetPolicy(next)))
                .toList();
    }

    static Problem overlap(StatefulSetPolicy older, LiveSet set) {
        return Problem.of(
                Reason.Overlap,
                "selector",
                "the older StatefulSetPolicy " + older.name() + " has StatefulSet " + set.name(),
                "Narrow the selector of one of them.");
    }

    /** Set if a hook fits none of the sets. */
    public Optional<String> refusal() {
        return misfits().stream().findFirst().filter(any -> misfits().size() == sets.size());
    }

    public List<String> warnings() {
        return Stream.concat(misfits().stream(), overlaps.stream()).limit(5).toList();
    }

    private List<String> misfits() {
        return sets.stream()
                .flatMap(set ->
                        HookTarget.problem(options, set.setSpec().template().path("spec"))
                                .map(problem -> "StatefulSet " + set.name() + ": " + problem.message())
                                .stream())
                .toList();
    }
}
