package io.steadyset.model;

import io.steadyset.api.Keys;
import io.steadyset.api.Retention;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The evidence on which a claim may be deleted: a pod of the set mounted it while a retention policy was {@code Delete}.
 * It names the claim's UID, so it means nothing on a copy or a restore, and the SteadySet's, so it means nothing to a later one.
 */
public final class Deletable {
    private Deletable() {}

    /** The annotation's value; empty for no policy. */
    public static String text(Stored resource, Claim claim, List<Retention.When> policies) {
        return policies.isEmpty()
                ? ""
                : prefix(resource.name(), claim) + resource.uid() + "/"
                        + policies.stream().map(Enum::name).collect(Collectors.joining(","));
    }

    public static List<Retention.When> policies(Stored resource, Claim claim) {
        String start = prefix(resource.name(), claim) + resource.uid() + "/";
        String text = claim.annotation(Keys.DELETABLE);
        List<String> listed =
                text.startsWith(start) ? List.of(text.substring(start.length()).split(",")) : List.of();
        return Stream.of(Retention.When.values())
                .filter(when -> listed.contains(when.name()))
                .toList();
    }

    static boolean names(String set, Claim claim) {
        return claim.annotation(Keys.DELETABLE).startsWith(prefix(set, claim));
    }

    private static String prefix(String set, Claim claim) {
        return set + "/" + claim.uid() + "/";
    }
}
