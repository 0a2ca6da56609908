package io.steadyset.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Ownership;
import io.steadyset.model.Problem;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.owned.SteadySetMandate;
import io.steadyset.set.Preview;
import io.steadyset.set.plan.Difference;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Refuses a write to any StatefulSet that the operator would otherwise undo, or that would cost it its pods. It changes none. */
record Guard(Preview preview) {
    /** A namespace that is being deleted takes the operator's resources along, which ends their recreates. */
    private static final Set<String> NAMESPACE_CONTROLLERS =
            Set.of("system:serviceaccount:kube-system:namespace-controller", "system:kube-controller-manager");

    /** A delete of the new set is honoured, and is refused only while it could leave pods that are not adopted yet. */
    private static final Duration ADOPTION = Duration.ofMinutes(1);

    private static final String EDIT_OR_PAUSE = "Edit the SteadySet, or pause it first.";

    Verdict of(JsonNode request) {
        LiveSet live = new LiveSet(Json.copy(request.path("oldObject")));
        LiveSet sent = new LiveSet(Json.copy(request.path("object")));
        String manager = request.at("/options/fieldManager").asText();
        if (live.json().isEmpty() || manager.equals(Keys.FIELD_MANAGER)) return Verdict.PASS;
        if (request.path("operation").asText().equals("DELETE")) return delete(request, live);
        if (request.path("subResource").asText().equals("scale"))
            return scale(live, sent.spec().path("replicas").asInt());
        if (replacesMidRecreate(live, sent, manager) && new Operations(preview.observer(), live).recreating())
            return Operations.beingRecreated(live);
        return live.label(Keys.OWNER).isEmpty() || live.spec().equals(sent.spec()) ? Verdict.PASS : edit(live, sent);
    }

    private Verdict delete(JsonNode request, LiveSet live) {
        boolean ours = request.at("/options/propagationPolicy").asText().equals("Orphan")
                && request.at("/options/preconditions").has("resourceVersion");

        boolean undone = live.finalizers().contains(Keys.GUARD)
                || (live.midRecreate() && preview.now().isBefore(live.created().plus(ADOPTION)));
        return undone
                        && !ours
                        && !NAMESPACE_CONTROLLERS.contains(
                                request.at("/userInfo/username").asText())
                        && new Operations(preview.observer(), live).recreating()
                ? Operations.beingRecreated(live)
                : Verdict.PASS;
    }

    /** A manifest has no finalizers. Without them the set would take its pods along, and the manifest be lost. */
    private static boolean replacesMidRecreate(LiveSet live, LiveSet sent, String manager) {
        return live.finalizers().contains(Keys.GUARD)
                && !sent.finalizers().contains(Keys.GUARD)
                && (manager.equals("kubectl-replace")
                        || (live.finalizers().contains("orphan")
                                && !sent.finalizers().contains("orphan"))
                        || !live.spec().equals(sent.spec())
                        || !live.annotation(Keys.WANTED).equals(sent.annotation(Keys.WANTED)));
    }

    /** @param scale the subresource, which has none of the set's labels */
    private Verdict scale(Stored scale, int replicas) {
        if (replicas == scale.spec().path("replicas").asInt()) return Verdict.PASS;
        return owner(scale, () -> preview.observer().set(SetName.of(scale)))
                .filter(owner -> undoes(owner, replicas))
                .map(Guard::refuseScale)
                .orElse(Verdict.PASS);
    }

    private static boolean undoes(SteadySet owner, int replicas) {
        return owner.setsReplicas() && owner.setSpec().replicas() != replicas;
    }

    private static Verdict refuseScale(Stored owner) {
        return refuse(
                owner, "replicas", "Scale the SteadySet or point the autoscaler at it, or remove its spec.replicas.");
    }

    private Verdict edit(LiveSet live, LiveSet sent) {
        SteadySet owner = owner(live, () -> live).orElse(null);
        if (owner == null || !live.setSpec().immutableChangesTo(sent.setSpec()).isEmpty()) return Verdict.PASS;
        SetSpec asked = owner.setSpec();
        if (sent.setSpec().replicas() != live.setSpec().replicas()
                && undoes(owner, sent.setSpec().replicas())) return refuseScale(owner);
        if (sent.setSpec().firstOrdinal() != live.setSpec().firstOrdinal()
                && sent.setSpec().firstOrdinal() != asked.firstOrdinal())
            return refuse(owner, "ordinals", EDIT_OR_PAUSE);
        if (live.setSpec().template().equals(sent.setSpec().template())) return Verdict.PASS;
        LiveSet target = preview.of(() -> SteadySetMandate.of(owner), sent).target();
        if (target == null) return Verdict.PASS;
        List<String> written = fields(live, sent);
        List<String> undone =
                fields(sent, target).stream().filter(written::contains).toList();
        return undone.isEmpty() ? Verdict.PASS : refuse(owner, Names.few(undone), EDIT_OR_PAUSE);
    }

    private static List<String> fields(LiveSet from, LiveSet to) {
        return Difference.between(
                        "template", from.setSpec().template(), to.setSpec().template())
                .stream()
                .map(Difference::field)
                .toList();
    }

    /** The SteadySet that is reconciling the set. */
    private Optional<SteadySet> owner(Stored named, Supplier<@Nullable LiveSet> set) {
        return preview.observer()
                .steadySet(SetName.of(named))
                .filter(owner -> !owner.terminating() && !owner.readSpec().paused())
                .filter(owner -> Optional.ofNullable(set.get())
                        .filter(found -> Ownership.owns(owner, found))
                        .isPresent());
    }

    private static Verdict refuse(Stored owner, String field, String wayOut) {
        return Verdict.refuse(Problem.of(
                        Reason.RequestRefused,
                        field,
                        "SteadySet " + owner.name() + " sets it, and would undo this",
                        wayOut)
                .message());
    }
}
