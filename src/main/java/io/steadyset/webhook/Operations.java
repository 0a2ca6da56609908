package io.steadyset.webhook;

import io.steadyset.api.SetStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Resource;
import io.steadyset.model.SetName;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.set.Observer;
import java.util.stream.Stream;

/** What the operator is doing to a StatefulSet, as the webhook sees it. */
record Operations(Observer observer, LiveSet set) {
    /**
     * The status of each resource that may be at work on the set. A resource that a restore has just brought back does
     * not count yet.
     */
    Stream<SetStatus> statuses() {
        SetName name = SetName.of(set);
        return Stream.<Resource>concat(
                        observer.changesOf(name).stream().filter(StatefulSetChange::underWay),
                        observer.steadySet(name).stream())
                .flatMap(resource -> {
                    SetStatus status = (SetStatus) resource.readStatus();
                    return status.uid == null || status.uid.equals(resource.uid()) ? Stream.of(status) : Stream.empty();
                });
    }

    boolean recreating() {
        return statuses().anyMatch(status -> status.recreation != null && status.recreation.committed());
    }

    static Verdict beingRecreated(LiveSet set) {
        return Verdict.refuse("StatefulSet " + set.name()
                + " is being recreated around its pods. Try again in a few seconds. If this lasts, see what holds it up: kubectl steadyset status -n "
                + set.namespace() + " " + set.name());
    }
}
