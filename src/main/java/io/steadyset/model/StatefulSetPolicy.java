package io.steadyset.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.PolicySpec;
import io.steadyset.api.PolicyStatus;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives other people's StatefulSets the restarts, health checks and drains of a SteadySet. */
public record StatefulSetPolicy(ObjectNode json) implements Resource {
    @Override
    public Kind kind() {
        return Kind.POLICY;
    }

    public PolicySpec readSpec() {
        return Specs.read(spec(), PolicySpec.class);
    }

    @Override
    public PolicyStatus readStatus() {
        return StoredStatus.of(this, PolicyStatus.class).read();
    }

    /** Whether it selects the whole namespace, and so yields to any other. */
    public boolean isDefault() {
        return selector().keys().isEmpty();
    }

    /** As for a Namespace's label, a set can opt out, and a set with an owner has to opt in by itself. */
    public boolean selects(LiveSet set) {
        Map<String, String> both = new HashMap<>(set.setSpec().podLabels());
        both.putAll(set.labels());
        return !terminating()
                && !set.hasSteadySet()
                && set.setSpec().knownStrategy()
                && (set.consents() || (set.label(Keys.ENABLED).isEmpty() && !set.controlled()))
                && (selector().matches(both)
                        || (!selector().matchLabels().isEmpty()
                                && selector().matches(set.setSpec().podLabels())));
    }

    private Selector selector() {
        return new Selector(spec().path("selector"));
    }

    /** The one of these that has the set. A policy that is not stored yet is the youngest. */
    public static Optional<StatefulSetPolicy> of(LiveSet set, List<StatefulSetPolicy> policies) {
        return policies.stream()
                .filter(policy -> policy.selects(set))
                .min(Comparator.comparing(StatefulSetPolicy::isDefault)
                        .thenComparing(policy ->
                                policy.metadata().path("creationTimestamp").asText("9999"))
                        .thenComparing(Stored::name));
    }
}
