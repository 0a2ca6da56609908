package io.steadyset.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.SetStatus;
import io.steadyset.change.ChangeMandate;
import io.steadyset.dependent.Replacement;
import io.steadyset.labelled.pending.Diffs;
import io.steadyset.labelled.pending.FieldOwners;
import io.steadyset.labelled.pending.NamespaceMarks;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.labelled.pending.Request;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Specs;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.Stored;
import io.steadyset.set.Preview;
import io.steadyset.set.dryrun.Deselected;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.WrittenSet;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lets an update of a labelled StatefulSet through with the held fields as they were, and a {@link PendingChange} of the wanted ones. */
record StatefulSetReview(Preview preview, Checks checks, Selector handled, Caller caller) {

    Verdict of(JsonNode request) {
        String manager = request.at("/options/fieldManager")
                .asText(request.at("/userInfo/username").asText());
        LiveSet set = new LiveSet(Json.copy(request.path("object")));
        LiveSet live = new LiveSet(Json.copy(request.path("oldObject")));
        boolean creates = request.path("operation").asText().equals("CREATE");
        if (manager.equals(Keys.FIELD_MANAGER))
            return request.path("dryRun").asBoolean() || !set.label(Keys.OWNER).isEmpty()
                    ? Verdict.PASS
                    : own(live, set, creates);
        if (!live.label(Keys.OWNER).isEmpty()) return Verdict.PASS;
        LiveSet marked = marked(live, NamespaceMarks.withPolicyOf(live, set));
        // Under OLM, every set comes here.
        if (!marked.optedIn() && !live.optedIn() && !set.optedIn()) return Verdict.PASS;
        if (!creates) return update(live, marked, manager).after(set, marked);
        // A set made from the manifest lacks what the live one had, and would replace the pods.
        return new Operations(preview.observer(), set).recreating()
                ? Operations.beingRecreated(set)
                : Verdict.PASS.after(set, caller.isApiServer() ? marked : set);
    }

    /** With what its Namespace says at this moment. */
    private LiveSet marked(LiveSet live, LiveSet sent) {
        if (!handled.matches(sent.labels())) return NamespaceMarks.keptFrom(live, sent);
        try {
            return new NamespaceMarks(
                            new Stored.Any(checks.preview().cluster().read(Kind.NAMESPACE.path("", sent.namespace()))))
                    .appliedTo(sent);
        } catch (ApiError unread) {
            return NamespaceMarks.keptFrom(live, sent);
        }
    }

    private Verdict update(LiveSet live, LiveSet set, String manager) {

        if (!set.optedIn()) {
            ObjectNode plain = set.json().deepCopy();
            PendingChange.removeFrom(plain);
            return Verdict.storing(
                    set,
                    plain,
                    PendingChange.wanted(live).equals(live.setSpec())
                            ? List.of()
                            : List.of(
                                    "The pending change is withdrawn, since neither the set nor its namespace has the label "
                                            + Keys.ENABLED + "."));
        }
        if (!handled.matches(set.labels())) {
            return Verdict.warn(
                    live.setSpec().immutableChangesTo(set.setSpec()).isEmpty()
                            ? List.of()
                            : List.of("This instance of SteadySet handles only sets with " + handled.query()
                                    + ", and holds nothing back for this one."));
        }
        try {
            return hold(live, set, manager);
        } catch (Refusal refusal) {
            return Verdict.refuse(refusal.problem().message());
        }
    }

    /**
     * The operator writes for the set's own writers, so the fields stay theirs. Were they ours, a server-side apply
     * would conflict with them, and would never remove one that leaves its manifest.
     */
    private Verdict own(LiveSet live, LiveSet set, boolean creates) {
        JsonNode managers = creates
                ? operations(set)
                        .flatMap(status -> Stream.ofNullable(status.recreation))
                        .filter(recreation ->
                                recreation.saved() != null && (caller.isApiServer() || Replacement.is(set, recreation)))
                        .map(recreation ->
                                recreation.savedSet(LiveSet::new).metadata().path("managedFields"))
                        .filter(JsonNode::isArray)
                        .findFirst()
                        .orElse(Json.object())
                : live.metadata().path("managedFields");

        boolean clearsMarks = !live.annotation(Keys.WANTED).isEmpty()
                && set.annotation(Keys.WANTED).isEmpty();
        if (clearsMarks) {
            ObjectNode unmarked = live.json().deepCopy();
            PendingChange.removeFrom(unmarked);
            managers = FieldOwners.withoutOurs(new LiveSet(unmarked));
        }
        if (managers.isEmpty() || (!clearsMarks && live.spec().equals(set.spec()))) return Verdict.PASS;
        ObjectNode stored = set.json().deepCopy();
        stored.withObject("/metadata").set("managedFields", managers);
        return Verdict.storing(set, stored, List.of());
    }

    private Verdict hold(LiveSet live, LiveSet set, String manager) {
        Request.Outcome outcome = new Request(live, set, manager).outcome();
        SetSpec before = PendingChange.wanted(live);
        SetSpec wanted = withDefaults(outcome.spec(), before, live, set);
        ObjectNode stored = set.json().deepCopy();
        ObjectNode spec = stored.withObject("/spec");
        PendingChange.FIELDS.forEach(
                field -> Json.put(spec, field, wanted.json().path(field)));
        if (!outcome.managers().isEmpty())
            stored.withObject("/metadata")
                    .set("managedFields", outcome.managers().deepCopy());
        List<String> warnings = new ArrayList<>();
        if (!outcome.restored().isEmpty()) {
            warnings.add("This request does not show whether the chart has " + Names.few(outcome.restored())
                    + " again. It looks like a rollback, so that stays as it is live.");
        }
        keepStrategy(live, spec).ifPresent(warnings::add);
        warnings.addAll(Verdict.ofSmallerClaims(before, wanted));
        if (!before.podLabels().equals(wanted.podLabels()))
            warnings.addAll(checks.attempt(() -> deselected(live, wanted)).orElse(List.of(Checks.UNFINISHED)));
        if (set.manualRestarts() && !set.restarts().equals("Manual"))
            warnings.add(Keys.RESTARTS + " is neither Manual nor IfRequired, and counts as Manual.");

        PendingChange pending = PendingChange.of(live, wanted, outcome.chart()).orElse(null);
        if (pending == null) {
            PendingChange.removeFrom(stored);
            if (!before.equals(live.setSpec()))
                warnings.add("This withdraws the pending change of "
                        + String.join(", ", Json.keys(Json.mergePatch(live.spec(), before.json()))) + ".");
            return storing(live, set, stored, manager, warnings);
        }
        Json.keys(pending.fields())
                .forEach(field -> Json.put(spec, field, live.spec().path(field)));
        pending.writeTo(stored);
        List<String> outstanding = pending.outstanding(live.setSpec());
        if (outstanding.isEmpty()) return storing(live, set, stored, manager, warnings);

        if (outstanding.contains("template") && releasesOutdatedPods(live, new SetSpec(spec))) {
            return Verdict.refuse(
                    "updateStrategy: it would roll pods to the live template, and then again to the one that is held. Change it once the pending change is complete.");
        }
        Verdict verdict = checks.attempt(() -> judge(pending, live, new LiveSet(stored)))
                .orElseGet(() -> unchecked(live.setSpec(), wanted));
        if (verdict.refusal() != null) return verdict;
        warnings.add(
                0,
                "SteadySet applies " + String.join(", ", outstanding) + " in the background"
                        + (outstanding.contains("template")
                                ? ", so helm --wait and --atomic do not cover the rollout"
                                : "")
                        + ". To wait: kubectl wait -n " + live.namespace() + " stschange/"
                        + pending.change(live).name()
                        + " --for=condition=Complete --timeout=30m (or, to follow later edits too: kubectl steadyset wait -n "
                        + live.namespace() + " " + live.name() + ")");
        warnings.addAll(verdict.warnings());
        if (!outcome.doubtful().isEmpty()) {
            warnings.add("This request does not show whether it takes back the pending change of "
                    + Names.few(outcome.doubtful()) + ", so that stands. If it should: kubectl steadyset cancel -n "
                    + live.namespace() + " " + live.name() + ", and send it again.");
        }
        return storing(live, set, stored, manager, warnings);
    }

    private List<String> deselected(LiveSet live, SetSpec wanted) {
        return caller.warnOfDeselected(new Deselected(checks.preview().cluster(), live).by(wanted));
    }

    /** The operator checks a held field again before it acts. A template, and a Service's name, take effect before that. */
    private static Verdict unchecked(SetSpec live, SetSpec wanted) {
        return live.template().equals(wanted.template()) && live.serviceName().equals(wanted.serviceName())
                ? Verdict.warn(List.of(Checks.UNFINISHED + " To see what becomes of it: kubectl steadyset status"))
                : Verdict.refuse(Checks.UNFINISHED + " Try again.");
    }

    private Verdict storing(LiveSet live, LiveSet sent, ObjectNode stored, String manager, List<String> warnings) {
        if (caller.request().path("dryRun").asBoolean()) Diffs.prepare(live, stored, manager);
        return Verdict.storing(sent, stored, warnings);
    }

    private boolean releasesOutdatedPods(LiveSet live, SetSpec next) {
        SetSpec spec = live.setSpec();
        // A partitioned rollout has to end before any recreate.
        if (spec.partition() > 0 && live.midRollout()) return false;
        return spec.ordinals().anyMatch(ordinal -> next.rolls(ordinal) && !spec.rolls(ordinal))
                && preview.observer()
                        .pods(live)
                        .standingPods()
                        .anyMatch(pod -> next.rolls(pod.ordinal())
                                && !spec.rolls(pod.ordinal())
                                && !pod.revision().equals(live.updateRevision()));
    }

    /** A spec that is pieced together from two needs the API server's defaults and checks anew. */
    private SetSpec withDefaults(SetSpec merged, SetSpec before, LiveSet live, LiveSet sent) {
        if (Stream.of(before, sent.setSpec())
                .anyMatch(whole -> PendingChange.FIELDS.stream()
                        .allMatch(field ->
                                whole.json().path(field).equals(merged.json().path(field))))) return merged;
        return preview.normaliser().normalise(WrittenSet.edited(live, Json.copy(merged.json())), live, null);
    }

    /** Plans a pending change that is new. The operator has a known one, so its StatefulSetChange is only looked up. */
    private Verdict judge(PendingChange pending, LiveSet live, LiveSet stored) {
        Optional<PendingChange> before = PendingChange.on(live);
        StatefulSetChange change = pending.change(live);
        if (before.filter(earlier -> earlier.id().equals(pending.id())).isPresent()) {
            return Verdict.warn(checks
                    .preview()
                    .cluster()
                    .get(Kind.CHANGE, live.namespace(), change.name())
                    .map(earlier -> new StatefulSetChange(earlier).condition("Failed"))
                    .filter(JsonNode::isObject)
                    .map(failed -> "That has failed. To try again, delete the StatefulSetChange. "
                            + (caller.mayList(Kind.CHANGE)
                                    ? failed.path("message").asText()
                                    : ""))
                    .stream()
                    .toList());
        }
        Specs.checkLimits(change.spec());
        // Approval goes by the annotation and the update strategy that come with this very request.
        ObjectNode next = live.json().deepCopy();
        next.withObject("/metadata").set("annotations", stored.metadata().path("annotations"));
        if (!live.setSpec().onDelete() || !live.midRecreate())
            UpdateStrategy.of(stored).putOn(next.withObject("/spec"));
        return Verdict.on(
                ChangeMandate.of(change).preview(checks.preview(), new LiveSet(next)),
                Reason::isFinal,
                () -> before.map(earlier ->
                                ChangeMandate.of(earlier.change(live)).preview(checks.preview(), live))
                        .orElse(Plan.untouched(List.of(), List.of())),
                caller);
    }

    /** An operation gives back the strategy that it has saved, so an edit of the strategy meanwhile would be lost. Returns a warning. */
    private Optional<String> keepStrategy(LiveSet live, ObjectNode spec) {
        UpdateStrategy sent = UpdateStrategy.of(new SetSpec(spec));
        UpdateStrategy present = UpdateStrategy.of(live);
        boolean guarded = live.finalizers().contains(Keys.GUARD);
        if (sent.equals(present) || (!guarded && !present.mayBeOverride())) return Optional.empty();
        UpdateStrategy saved = operations(live)
                .flatMap(status -> UpdateStrategy.saved(status).stream())
                .findFirst()
                .orElse(null);
        if (guarded || (saved != null && (saved.onDelete() || saved.partition() != sent.partition()))) {
            throw new Refusal(Problem.of(
                    Reason.RequestRefused,
                    "updateStrategy",
                    "it cannot change until SteadySet has finished its change",
                    "Try again then."));
        }
        if (saved == null) return Optional.empty();
        present.putOn(spec);
        return Optional.of("updateStrategy stays " + (live.setSpec().onDelete() ? "OnDelete" : "as it is")
                + " until SteadySet has finished its change.");
    }

    private Stream<SetStatus> operations(LiveSet set) {
        return new Operations(preview.observer(), set).statuses();
    }
}
