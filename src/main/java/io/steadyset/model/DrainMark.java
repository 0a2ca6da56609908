package io.steadyset.model;

import io.steadyset.api.Keys;
import java.util.List;

/**
 * What a claim says of the last time that its pod was stopped: that the pod was drained, or that
 * the claim must be kept. A scale-up clears it.
 */
public final class DrainMark {
    public static final String KEEP = "keep";

    private DrainMark() {}

    /** Bound to the resource too, so that it means nothing to a later SteadySet of the same name. */
    public static String drained(Stored resource, Pod pod) {
        return drainedPrefix(resource) + pod.instance();
    }

    public static boolean isDrained(Claim claim, Stored resource) {
        return of(claim).startsWith(drainedPrefix(resource));
    }

    public static String of(Claim claim) {
        return claim.annotation(Keys.DRAIN);
    }

    /**
     * The patches for those of the claims that say something else.
     *
     * @param value empty clears it
     */
    public static List<Write> where(List<Claim> claims, String value) {
        return claims.stream()
                .filter(claim -> !of(claim).equals(value))
                .map(claim -> on(claim, value))
                .toList();
    }

    public static Write on(Claim claim, String value) {
        return Write.annotation(Kind.CLAIM, claim, Keys.DRAIN, value);
    }

    private static String drainedPrefix(Stored resource) {
        return "drained/" + resource.uid() + "/";
    }
}
