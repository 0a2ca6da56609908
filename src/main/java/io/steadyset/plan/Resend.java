package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;

/**
 * Recognises a writer sending the same manifest again. A client sends a removal only once, so the
 * second request is the earlier wish plus whatever the held set still has, and must not replace it.
 *
 * @param request the set as it would be stored
 */
public record Resend(LiveSet live, LiveSet request, String manager) {
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    public boolean repeats(Note note) {
        if (!note.manager().equals(manager)) return false;
        if (manager.equals("kubectl-client-side-apply"))
            return live.annotation(LAST_APPLIED).equals(request.annotation(LAST_APPLIED));
        SetSpec wanted = new SetSpec(Json.patched(live.spec(), note.patch()));
        SetSpec sent = request.setSpec();
        boolean stillWants = !live.setSpec().immutableChangesTo(sent).isEmpty();
        return Note.heldFields(live.setSpec(), wanted).stream().allMatch(field -> {
            JsonNode value = sent.json().path(field);
            if (value.equals(wanted.json().path(field)) || leavesOut(field)) return true;
            // With nothing else to go by, the live value is a rollback.
            return stillWants
                    && Set.of("selector", "template").contains(field)
                    && value.equals(TemplateMerge.withLeftovers(
                            wanted.json().path(field), live.spec().path(field)));
        });
    }

    /** Only a server-side apply says which fields it names. */
    private boolean leavesOut(String field) {
        return request.metadata()
                .path("managedFields")
                .valueStream()
                .anyMatch(entry -> entry.path("manager").asText().equals(manager)
                        && entry.path("operation").asText().equals("Apply")
                        && !entry.at("/fieldsV1/f:spec").has("f:" + field));
    }
}
