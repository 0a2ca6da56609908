package io.steadyset.cli.inventory;

import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Pod;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One claim in the inventory.
 *
 * @param template null for a claim that no live template accounts for
 * @param pod the one that mounts it, if any
 * @param disposable whether it is known to be left over, so that deleting it may be proposed
 */
public record Holding(
        Claim claim,
        String set,
        State state,
        @Nullable ClaimTemplate template,
        @Nullable Pod pod,
        boolean disposable) {
    public enum State {
        InUse,
        ScaledAway,
        Orphaned,
        Previous
    }

    /** An autoscaler's growth is meant, and no difference. */
    public List<String> differences() {
        List<String> found = new ArrayList<>();
        if (template == null) return found;
        if (smaller() || larger()) found.add("template has " + template.request());
        if (!template.hasClassOf(claim)) found.add("template has class \"" + template.storageClass() + "\"");
        if (!template.accessModes().equals(claim.accessModes()))
            found.add("template has " + String.join("+", template.accessModes()));
        return found;
    }

    boolean smaller() {
        return template != null && claim.size().below(template.request());
    }

    /** Capacity alone does not tell, since drivers round up. */
    boolean larger() {
        return template != null
                && template.request().below(claim.request())
                && claim.autoscaled().isEmpty();
    }

    boolean otherKind() {
        return template != null && !template.hasKindOf(claim);
    }
}
