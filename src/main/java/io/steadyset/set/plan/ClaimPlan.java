package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Size;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one claim should become.
 *
 * @param size its template's size, which is a minimum
 *
 * @param awaitsPod whether its pod is being replaced, and the new one is waited for to grow the file system
 * @param cannotExpand whether it is smaller than its template, and its class cannot change that
 * @param moving whether it is to get its template's size on a new volume
 * @param stopped whether a migration has its pod down
 */
public record ClaimPlan(
        Claim claim,
        ClaimTemplate template,
        Size size,
        Edit edit,
        @Nullable Instant mountedSince,
        boolean awaitsPod,
        boolean cannotExpand,
        boolean moving,
        boolean stopped) {

    /**
     * What the claim is to be edited by, together with its template.
     *
     * @param former the live claim template, whose labels and annotations go if the new template lacks them
     * @param request the size to ask for; null if the claim keeps its request
     * @param movesTo the value of the claim's {@link io.steadyset.api.Keys#MOVES_TO}
     * @param selectorLabels the labels that the claim has from the set's selector
     * @param keepsAttributes whether the cluster would not take another volumeAttributesClassName
     */
    public record Edit(
            ClaimTemplate former,
            @Nullable Size request,
            String movesTo,
            Set<String> selectorLabels,
            boolean keepsAttributes) {}

    public boolean mounted() {
        return mountedSince != null;
    }

    /** Whether it has yet to grow, once a migration has let go of it. */
    public boolean awaitsMigration() {
        return stopped && !cannotExpand && !moving && claim.request().below(template.request());
    }

    public boolean resizes() {
        return edit.request() != null;
    }

    /** Whether the new request takes back one that was never fulfilled. */
    public boolean lowers() {
        return edit.request() != null && edit.request().below(claim.request());
    }

    /** Capacity alone does not tell, since drivers round up. An autoscaler's growth is meant. */
    public boolean oversized() {
        return size.below(claim.request())
                && size.below(claim.capacity())
                && claim.autoscaled().isEmpty();
    }

    /** For a cluster that refuses to take a request back. */
    public ClaimPlan keepingRequest() {
        return with(new Edit(edit.former, null, edit.movesTo, edit.selectorLabels, edit.keepsAttributes));
    }

    /** For a cluster that refuses to take a volumeAttributesClassName back. */
    public ClaimPlan keepingAttributes() {
        return with(new Edit(edit.former, edit.request, edit.movesTo, edit.selectorLabels, true));
    }

    private ClaimPlan with(Edit other) {
        return new ClaimPlan(claim, template, size, other, mountedSince, awaitsPod, cannotExpand, moving, stopped);
    }

    /** Whether the volume has its size and only the file system has not. The condition may be left from a smaller request. */
    public boolean onlyFileSystemPending() {
        JsonNode allocated = claim.status().at("/allocatedResources/storage");
        return claim.capacity().below(size)
                && claim.isTrue("FileSystemResizePending")
                && (allocated.isMissingNode() || !Size.of(allocated).below(size));
    }
}
