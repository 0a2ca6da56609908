package io.steadyset.oneoff;

import io.steadyset.api.Activity;
import io.steadyset.model.Kind;
import io.steadyset.model.OneOff;
import io.steadyset.model.Resource;
import io.steadyset.model.SetName;
import io.steadyset.step.Cluster;
import io.steadyset.step.Progress;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Changes take turns on a set, and so do migrations. No other reconcile of the set runs between this look and the stored turn. */
public final class Turns {
    private Turns() {}

    /** Empty if it is this resource's turn. The resource that has started is first, and then the oldest. */
    public static Optional<Progress> await(OneOff resource, Cluster cluster) {
        return ofKind(resource.kind(), resource.set(), cluster)
                .filter(OneOff::inLine)
                .min(Comparator.comparing((OneOff each) -> !each.started())
                        .thenComparing(each -> ChangeRecord.of(each).created())
                        .thenComparing(OneOff::name))
                .filter(first -> !first.uid().equals(resource.uid()))
                .map(first -> new Progress(
                        Activity.Queued,
                        "waiting for " + first.kind().title() + " " + first.name(),
                        Duration.ofSeconds(2)));
    }

    public static Stream<OneOff> ofKind(Kind kind, SetName set, Cluster cluster) {
        return cluster.list(kind, set.namespace(), "").stream()
                .map(json -> (OneOff) Resource.of(kind, json))
                .filter(each -> each.setName().equals(set.name()));
    }
}
