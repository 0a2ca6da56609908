package io.steadyset.labelled.pending;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.LiveSet;
import java.util.Optional;

/** Flux and Argo CD find out whether a set has drifted by a server-side dry run of its manifest. Each needs its own answer to that. */
public final class Diffs {
    /** The field manager of Flux's HelmReleases. */
    static final String FLUX = "helm-controller";

    private static final String ARGO_CD = "argocd-controller";

    private Diffs() {}

    /** @param answer the set as the dry run would store it */
    public static void prepare(LiveSet live, ObjectNode answer, String manager) {
        LiveSet next = new LiveSet(answer);
        Optional<String> before = PendingChange.on(live).map(PendingChange::id);
        // Flux patches in whatever differs, our marks too. What is pending already has not drifted.
        if (manager.equals(FLUX)
                && before.isPresent()
                && before.equals(PendingChange.on(next).map(PendingChange::id))) {
            ApplyMarks.copy(live, answer);
            answer.withObject("/metadata/annotations").put(Keys.WANTED, live.annotation(Keys.WANTED));
        }
        // Argo CD looks only at the fields that it owns.
        // With the held ones at their live values, it would see nothing to apply.
        if (manager.equals(ARGO_CD)
                && !(PendingChange.wanted(next).equals(next.setSpec())
                        && PendingChange.wanted(live).equals(live.setSpec()))) {
            answer.withObject("/metadata/annotations").put(Keys.HELD, "true");
            next.metadata()
                    .path("managedFields")
                    .valueStream()
                    .filter(entry -> ApplyMarks.isAppliedBy(entry, ARGO_CD))
                    .forEach(entry -> ((ObjectNode) entry)
                            .withObject("/fieldsV1/f:metadata/f:annotations")
                            .putObject("f:" + Keys.HELD));
        }
    }
}
