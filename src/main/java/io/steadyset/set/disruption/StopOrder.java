package io.steadyset.set.disruption;

import io.steadyset.api.RestartOptions;
import io.steadyset.model.Pod;
import io.steadyset.model.Selector;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** In which order the members of a set are stopped. The choice is made afresh before each stop. */
public final class StopOrder {
    private StopOrder() {}

    /**
     * Members that are down already go first, lowest ordinal first, since the controller brings none back above them. The
     * others go highest ordinal first, as in a rollout, with the user's {@code lastPods} at the end.
     *
     * @param pod empty for a member that has none
     * @param down whether a pod counts as down
     */
    public static <T> Comparator<T> of(
            ToIntFunction<T> ordinal, Function<T, Optional<Pod>> pod, Predicate<Pod> down, RestartOptions options) {
        Optional<Selector> last = Optional.ofNullable(options.lastPods()).map(Selector::new);
        return Comparator.comparing((T member) ->
                        pod.apply(member).filter(down).isPresent() ? ordinal.applyAsInt(member) : Integer.MAX_VALUE)
                .thenComparing(member -> pod.apply(member)
                        .flatMap(found -> last.filter(selector -> selector.matches(found.labels())))
                        .isPresent())
                .thenComparing(member -> -ordinal.applyAsInt(member));
    }
}
