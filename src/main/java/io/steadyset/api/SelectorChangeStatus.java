package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;

/**
 * While a selector changes, our Services select the pods by a temporary label.
 *
 * @param since when the pods or the Services were last written to
 * @param keys the labels that the temporary one stands in for
 */
@RegisterForReflection
public record SelectorChangeStatus(Phase phase, String since, List<String> keys) implements OperationState {
    public enum Phase {
        Labelling,
        Bridged,
        Leaving
    }

    @Override
    public String title() {
        return "selector change";
    }

    /** After a write that the endpoints controller has to see. */
    public SelectorChangeStatus writtenAt(Instant now) {
        return new SelectorChangeStatus(phase, now.toString(), keys);
    }
}
