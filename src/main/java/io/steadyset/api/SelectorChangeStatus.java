package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

/**
 * While a selector changes, our Services select the pods by a temporary label.
 *
 * @param since when the pods or the Services were last written to
 * @param keys the labels that the temporary one stands in for
 */
@RegisterForReflection
public record SelectorChangeStatus(Phase phase, String since, List<String> keys) {
    public enum Phase {
        Labelling,
        Bridged,
        Leaving
    }
}
