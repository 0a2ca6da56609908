package io.steadyset.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.kube.Observer;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Stored;
import io.steadyset.plan.ChangeRequest;
import java.util.stream.Stream;

/** What the operator is doing to a StatefulSet, as the webhook sees it. */
record Operations(Observer observer, LiveSet set) {
    /** The status of each resource that may be at work on the set. One that a restore has brought back is not, yet. */
    Stream<JsonNode> statuses() {
        return Stream.<Stored>concat(
                        observer.changesOf(set).stream().filter(ChangeRequest::underWay),
                        observer.api().get(Kind.STEADY_SET, set.namespace(), set.name()).map(Stored.Any::new).stream())
                .filter(resource ->
                        resource.status().path("uid").asText(resource.uid()).equals(resource.uid()))
                .map(Stored::status);
    }

    boolean recreating() {
        return statuses()
                .anyMatch(status -> status.has("recreation")
                        && !status.at("/recreation/phase").asText().equals("Preparing"));
    }

    static Verdict beingRecreated(LiveSet set) {
        return Verdict.refuse("StatefulSet " + set.name()
                + " is being recreated around its pods. Try again in a few seconds. If this lasts, see what holds it up: kubectl steadyset status -n "
                + set.namespace() + " " + set.name());
    }
}
