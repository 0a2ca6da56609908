package io.steadyset.migration;

import io.steadyset.model.UsageTrace;
import io.steadyset.model.WatchedClaim;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a migration gets from the process that runs it.
 *
 * @param image for the Jobs; asked for only when one is made
 * @param usage what the kubelets report of these claims, in their order. Asking begins the polls, and an empty list ends them
 */
public record Means(Supplier<String> image, Function<List<WatchedClaim>, List<UsageTrace>> usage) {
    /** Where no kubelet is asked. */
    public static Means withImage(String image) {
        return new Means(
                () -> image,
                claims -> claims.stream()
                        .map(any -> UsageTrace.NOT_ASKED.answered(null))
                        .toList());
    }
}
