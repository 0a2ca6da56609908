package io.steadyset.set.dryrun;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.steadyset.api.Reason;
import io.steadyset.model.ApiError;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Size;
import io.steadyset.model.Write;
import io.steadyset.set.plan.DataVolume;
import io.steadyset.set.plan.Defaults;
import io.steadyset.set.plan.WrittenSet;
import io.steadyset.step.Cluster;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has the API server validate a spec and fill in its defaults, by strict dry runs. The server is
 * the only judge of its own version: it knows fields that our client does not, drops those behind a
 * closed feature gate, and has its own spelling for each quantity. Comparing its answer with the
 * live set therefore shows real differences only.
 *
 * @param dryRuns false for a user who may only read, for whom {@link Defaults} stands in
 */
public record Normaliser(Cluster cluster, boolean dryRuns) {
    public Normaliser(Cluster cluster) {
        this(cluster, true);
    }

    /** @param known what an update is known to make of the mutable fields, if that was asked before */
    public SetSpec normalise(WrittenSet resource, @Nullable LiveSet live, @Nullable SetSpec known) {
        ObjectNode written = resource.spec().deepCopy();
        written.put(
                "replicas",
                written.path("replicas").asInt(live == null ? 1 : live.setSpec().replicas()));
        Optional<Problem> misplaced = resource.dataVolume() != null
                ? DataVolume.addTo(written, resource.dataVolume(), isOpenShift())
                : Optional.empty();
        if (misplaced.isPresent()) throw new Refusal(misplaced.get());
        if (!dryRuns) {
            badQuantity("", written, false).ifPresent(problem -> {
                throw new Refusal(problem);
            });
            return checked(Defaults.filledIn(written, live == null ? Json.object() : live.spec()));
        }
        try {
            return live == null ? created(resource, written) : updated(resource, new SetSpec(written), live, known);
        } catch (ApiError e) {
            if (!e.refused()) throw e;
            throw new Refusal(
                    e.says("quantit")
                            ? badQuantity("", written, false).orElseGet(() -> e.problem("spec"))
                            : e.problem("spec"));
        }
    }

    /**
     * An update is the truer dry run: it has the set's own name, needs no room in a quota, and is what
     * every later process will ask, whatever a webhook adds to creates alone.
     */
    private SetSpec updated(WrittenSet resource, SetSpec written, LiveSet live, @Nullable SetSpec known) {
        SetSpec current = live.setSpec();
        SetSpec immutable =
                current.immutableChangesTo(withUsualDefaults(written)).isEmpty()
                        ? current
                        : replacement(resource, written, current);
        // This template is valid only together with the new selector or claim templates, which no update can carry.
        if (!immutable.sameStructure(current)) return immutable;
        if (known != null) return new SetSpec(known.withImmutableOf(immutable));
        if (written.withImmutableOf(current).equals(live.spec()))
            return new SetSpec(current.withImmutableOf(immutable));

        ObjectNode update = live.json().deepCopy();
        update.withObject("/metadata").remove("resourceVersion");
        update.set("spec", written.withImmutableOf(current));
        return new SetSpec(new LiveSet(cluster.dryRun(Write.replaced(Kind.STATEFUL_SET, update)))
                .setSpec()
                .withImmutableOf(immutable));
    }

    /** A quota with no room for one more StatefulSet holds up the recreate, which says so, and not the claims. */
    private SetSpec replacement(WrittenSet resource, SetSpec written, SetSpec current) {
        try {
            return created(resource.named(resource.name().name() + "-dry-run"), Json.copy(written.json()));
        } catch (ApiError e) {
            if (!e.says("exceeded quota")
                    || !written.sameStructure(current)
                    || !written.claimTemplates().stream().allMatch(ClaimTemplate::hasSize)) throw e;
            return withUsualDefaults(written);
        }
    }

    private SetSpec created(WrittenSet resource, ObjectNode spec) {
        ObjectNode set = resource.name().skeleton();
        set.withObject("/metadata").set("labels", Json.copy(resource.labels()));
        set.withObject("/metadata").set("annotations", Json.tree(resource.annotations()));
        set.set("spec", spec);
        return checked(new LiveSet(cluster.dryRun(Write.created(Kind.STATEFUL_SET, set))).setSpec());
    }

    private static SetSpec checked(SetSpec normalised) {
        // A StatefulSet is accepted with claim templates from which no claim can be made.
        for (ClaimTemplate template : normalised.claimTemplates()) {
            if (!Size.ZERO.below(template.request())) {
                throw new Refusal(Problem.of(
                        Reason.InvalidSpec,
                        template.field() + ".spec.resources.requests.storage",
                        "a size above zero is required",
                        "Correct the spec."));
            }
        }
        if (normalised.claimNames().size() < normalised.claimTemplates().size()
                || normalised.claimNames().contains("")) {
            throw new Refusal(Problem.of(
                    Reason.InvalidSpec,
                    SetSpec.CLAIM_TEMPLATES,
                    "each needs a metadata.name of its own",
                    "Correct the spec."));
        }
        return normalised;
    }

    /** Fills in enough defaults to recognise unchanged immutable fields in most manifests. A miss only costs a dry run. */
    private static SetSpec withUsualDefaults(SetSpec written) {
        ObjectNode spec = Json.copy(written.json());
        spec.putIfAbsent("podManagementPolicy", TextNode.valueOf("OrderedReady"));
        spec.putIfAbsent("revisionHistoryLimit", IntNode.valueOf(10));
        spec.putIfAbsent("serviceName", TextNode.valueOf(""));
        for (JsonNode template : spec.path(SetSpec.CLAIM_TEMPLATES)) {
            if (template instanceof ObjectNode claim && claim.path("spec") instanceof ObjectNode claimSpec) {
                claim.put("apiVersion", "v1")
                        .put("kind", "PersistentVolumeClaim")
                        .putObject("status")
                        .put("phase", "Pending");
                claimSpec.putIfAbsent("volumeMode", TextNode.valueOf("Filesystem"));
            }
        }
        return new SetSpec(spec);
    }

    /** The server refuses a bad quantity without saying where it is. */
    private static Optional<Problem> badQuantity(String path, JsonNode node, boolean quantity) {
        if (quantity && node.isValueNode() && !Size.isQuantity(node.asText())) {
            return Optional.of(Problem.of(
                    Reason.InvalidSpec,
                    path.substring(1),
                    node + " is not a quantity",
                    "Write it like 500Mi, 2Gi or 2G."));
        }
        Stream<Optional<Problem>> below = node.isArray()
                ? node.valueStream()
                        .map(item -> badQuantity(
                                path + "["
                                        + item.path("name")
                                                .asText(item.at("/metadata/name")
                                                        .asText()) + "]",
                                item,
                                false))
                : node.propertyStream()
                        .map(field -> badQuantity(
                                path + "." + field.getKey(),
                                field.getValue(),
                                path.endsWith(".requests")
                                        || path.endsWith(".limits")
                                        || field.getKey().equals("sizeLimit")));
        return below.flatMap(Optional::stream).findFirst();
    }

    private boolean isOpenShift() {
        return cluster.read("apis").path("groups").findValuesAsText("name").contains("security.openshift.io");
    }
}
