package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * What one claim should become.
 *
 * @param size its template's size, which is a minimum
 * @param patch a JSON merge patch; empty when the claim needs none
 */
public record ClaimPlan(Claim claim, ClaimTemplate template, Size size, ObjectNode patch, boolean mounted) {

    public boolean needsPatch() {
        return !patch.isEmpty();
    }

    /** Whether the patch takes back a request that was never fulfilled. */
    public boolean lowers() {
        JsonNode request = patch.at("/spec/resources/requests/storage");
        return !request.isMissingNode() && Size.of(request).below(claim.request());
    }

    /** Capacity alone does not tell, since drivers round up. */
    public boolean oversized() {
        return size.below(claim.request()) && size.below(claim.capacity());
    }

    /** The same without the lowering, for a cluster that refuses it. */
    public ClaimPlan keepingRequest() {
        ObjectNode rest = patch.deepCopy();
        Json.putUnlessEmpty(rest, "spec", Json.copy(rest.path("spec")).without("resources"));
        return new ClaimPlan(claim, template, size, rest, mounted);
    }
}
