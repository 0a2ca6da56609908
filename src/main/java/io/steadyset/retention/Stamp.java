package io.steadyset.retention;

import io.steadyset.api.Keys;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Kind;
import io.steadyset.plan.Claim;
import io.steadyset.plan.Json;
import io.steadyset.plan.Pod;
import io.steadyset.plan.Stored;

/**
 * What a claim says of the last time that its pod was stopped: that the pod was drained, or that
 * the claim must be kept. A scale-up clears it.
 */
final class Stamp {
    static final String KEEP = "keep";

    private Stamp() {}

    /** Bound to the resource too, so that it means nothing to a later SteadySet of the same name. */
    static String drained(Stored resource, Pod pod) {
        return drainedPrefix(resource) + pod.instance();
    }

    static boolean isDrained(Claim claim, Stored resource) {
        return of(claim).startsWith(drainedPrefix(resource));
    }

    static String of(Claim claim) {
        return claim.annotation(Keys.DRAIN);
    }

    /** @param value empty clears it */
    static void put(Api api, Claim claim, String value) {
        if (!of(claim).equals(value)) force(api, claim, value);
    }

    /** For a claim that this pass may have stamped since it was read. */
    static void force(Api api, Claim claim, String value) {
        api.patchMetadata(
                Kind.CLAIM,
                claim,
                Json.object().set("annotations", Json.object().put(Keys.DRAIN, value.isEmpty() ? null : value)));
    }

    private static String drainedPrefix(Stored resource) {
        return "drained/" + resource.uid() + "/";
    }
}
