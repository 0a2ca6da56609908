package io.steadyset.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

/**
 * What the StatefulSet has been under this resource, so that its claims can be found and judged
 * after pods, or the set itself, have gone.
 *
 * @param ordinals the ranges that it has covered, each as its first ordinal and the one after its last
 */
@RegisterForReflection
public record LastKnownSet(ObjectNode selector, List<String> claimTemplates, List<List<Integer>> ordinals) {

    public boolean covered(int ordinal) {
        return ordinals.stream().anyMatch(range -> range.get(0) <= ordinal && ordinal < range.get(1));
    }
}
