package io.steadyset.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.faults.Chronicle.End;
import io.steadyset.model.SetSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the user did between two moments at which all was settled, and so what may have happened to pods and claims. */
final class Round {
    final List<String> steps = new ArrayList<>();
    final Set<String> evicted = new HashSet<>();
    /** The sets that the user deleted around their pods, unless a recreate had begun to. */
    final Set<String> orphaned = new HashSet<>();
    /** Edits that no running pod can take. */
    int restartingEdits;

    int rolloutRestarts;
    /** Whether the user had the pods go with their set. */
    boolean setDeleted;

    boolean resourceDeleted;
    /** Whether that deletion may take the set along. */
    boolean cascades;
    /** Whether anything but an edit of the resource has touched the pods. */
    boolean disturbed;

    private int fewestReplicas = Integer.MAX_VALUE;
    private final IntSummaryStatistics firstOrdinals = new IntSummaryStatistics();
    private final Set<String> deleting = new HashSet<>();
    private final long since;

    Round(long since) {
        this.since = since;
    }

    /** To be called with each spec that is in force for a moment. */
    void note(JsonNode spec) {
        fewestReplicas = Math.min(fewestReplicas, spec.path("replicas").asInt());
        firstOrdinals.accept(spec.at("/ordinals/start").asInt());
        Stream.of("whenScaled", "whenDeleted")
                .filter(when -> spec.path(SetSpec.RETENTION).path(when).asText().equals("Delete"))
                .forEach(deleting::add);
    }

    /** Whether the ordinal was wanted throughout. An autoscaler's count may meet either first ordinal. */
    boolean keeps(int ordinal) {
        return ordinal >= firstOrdinals.getMax() && ordinal - firstOrdinals.getMin() < fewestReplicas;
    }

    List<End> stopped(Chronicle chronicle) {
        return chronicle.pods.values().stream()
                .filter(end -> end.version() > since)
                .toList();
    }

    /** The pods that were stopped neither by the user's own hand nor by scaling. */
    List<End> replaced(Chronicle chronicle) {
        return stopped(chronicle).stream()
                .filter(end -> !setDeleted && !evicted.contains(end.uid()) && keeps(end.ordinal()))
                .filter(end -> !missedByTheCollector(end, chronicle))
                .toList();
    }

    /** A pod that is created or adopted as the user orphans its set can keep its reference, and goes once the set has. */
    private boolean missedByTheCollector(End end, Chronicle chronicle) {
        return end.owners().stream()
                .anyMatch(set -> orphaned.contains(set) && chronicle.lastVersion(set) < end.version());
    }

    void assertNoNeedlessRestart(Chronicle chronicle) {
        replaced(chronicle).stream().collect(Collectors.groupingBy(End::name)).forEach((pod, ends) -> {
            assertThat(ends)
                    .as("restarts of %s, against the steps that need one", pod)
                    .hasSizeLessThanOrEqualTo(restartingEdits + rolloutRestarts);
            assertThat(ends)
                    .filteredOn(end -> chronicle.plans.stream().noneMatch(plan -> announces(plan, end)))
                    .as("restarts that no plan announced, against those that the user asked for")
                    .hasSizeLessThanOrEqualTo(rolloutRestarts);
        });
        assertThat(chronicle.mounts)
                .as("every mount there has been")
                .allMatch(mount -> mount.matches("(\\S+) /(\\S+) \\2-\\1"));
    }

    /** A plan to replace pods cannot name one that was absent when it was made. */
    private boolean announces(Chronicle.Plan plan, End end) {
        return plan.version() > since
                && plan.version() < end.version()
                && (plan.pods().contains(end.name())
                        || (end.born() > since
                                && plan.json().findValuesAsText("method").stream()
                                        .anyMatch(Set.of("RollingUpdate", "Replace")::contains)));
    }

    /** @param undrainable the ordinal whose drain never succeeds */
    void assertNoLostVolume(Chronicle chronicle, int undrainable) {
        chronicle.claims.values().stream().filter(end -> end.version() > since).forEach(end -> {
            assertThat((deleting.contains("whenScaled") && !keeps(end.ordinal()))
                            || (deleting.contains("whenDeleted") && resourceDeleted && setDeleted))
                    .as("the policy lets %s go", end)
                    .isTrue();
            assertThat(end.bound() && end.ordinal() == undrainable)
                    .as("%s went undrained", end)
                    .isFalse();
        });
    }

    @Override
    public String toString() {
        return steps.toString();
    }
}
