package io.steadyset.set.disruption;

import io.steadyset.api.RestartOptions;
import io.steadyset.api.StopStatus;
import io.steadyset.model.Pod;
import io.steadyset.model.Selector;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** In which order the members of a set are stopped. The choice is made afresh before each stop. */
public final class StopOrder {
    private StopOrder() {}

    /**
     * Members that are down already go first, lowest ordinal first, since the controller brings none back above them. The
     * others go highest ordinal first, as in a rollout, with the leaders at the end.
     *
     * @param pod empty for a member that has none
     * @param down whether a pod counts as down
     */
    public static <T> Comparator<T> of(
            ToIntFunction<T> ordinal, Function<T, Optional<Pod>> pod, Predicate<Pod> down, Predicate<Pod> leader) {
        return Comparator.comparing((T member) ->
                        pod.apply(member).filter(down).isPresent() ? ordinal.applyAsInt(member) : Integer.MAX_VALUE)
                .thenComparing(member -> pod.apply(member).filter(leader).isPresent())
                .thenComparing(member -> -ordinal.applyAsInt(member));
    }

    /** The pods that have the labels of {@code lastPods} now, or on which the hook {@code leader} has last passed. */
    public static Predicate<Pod> leaders(RestartOptions options, @Nullable StopStatus record) {
        return pod -> labelledLeader(options, pod)
                || (options.leader() != null && record != null && record.leaders.contains(pod.name()));
    }

    static boolean labelledLeader(RestartOptions options, Pod pod) {
        return options.lastPods() != null && new Selector(options.lastPods()).matches(pod.labels());
    }
}
