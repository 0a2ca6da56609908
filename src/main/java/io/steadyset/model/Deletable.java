package io.steadyset.model;

import io.steadyset.api.Keys;
import java.util.List;

/**
 * The evidence on which a claim may be deleted: a pod of the set mounted it while a retention policy was {@code Delete}.
 * It names the claim's UID, so it means nothing on a copy or a restore, and the SteadySet's, so it means nothing to a later one.
 */
public final class Deletable {
    public static final String WHEN_SCALED = "whenScaled";
    public static final String WHEN_DELETED = "whenDeleted";

    private Deletable() {}

    /** The annotation's value; empty for no policy. */
    public static String text(Stored resource, Claim claim, List<String> policies) {
        return policies.isEmpty()
                ? ""
                : prefix(resource.name(), claim) + resource.uid() + "/" + String.join(",", policies);
    }

    public static List<String> policies(Stored resource, Claim claim) {
        String start = prefix(resource.name(), claim) + resource.uid() + "/";
        String text = claim.annotation(Keys.DELETABLE);
        return text.startsWith(start) ? List.of(text.substring(start.length()).split(",")) : List.of();
    }

    static boolean names(String set, Claim claim) {
        return claim.annotation(Keys.DELETABLE).startsWith(prefix(set, claim));
    }

    private static String prefix(String set, Claim claim) {
        return set + "/" + claim.uid() + "/";
    }
}
