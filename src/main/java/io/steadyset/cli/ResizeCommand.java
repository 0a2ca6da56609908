package io.steadyset.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.Options;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Status;
import io.steadyset.cluster.Kind;
import io.steadyset.plan.Claim;
import io.steadyset.plan.ClaimTemplate;
import io.steadyset.plan.DataVolume;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Names;
import io.steadyset.plan.OneOff;
import io.steadyset.plan.Ordinals;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Size;
import io.steadyset.plan.Stored;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resize",
        description = "Grows the volumes of a SteadySet or any StatefulSet, and follows each claim until it is done.")
final class ResizeCommand extends PluginCommand {
    /** A pod that is failing stalls the resource too, but no volume waits for that. */
    private static final Set<String> BLOCKING = Set.of(
            "InvalidSpec",
            "QuotaExceeded",
            "RequestRefused",
            "ExpansionNotSupported",
            "ExpansionFailed",
            "ExpansionStuck",
            "NameConflict");

    @Parameters(index = "0", paramLabel = "NAME", description = "A SteadySet or a StatefulSet.")
    String name = "";

    @Parameters(index = "1", paramLabel = "SIZE", description = "Such as 20Gi.")
    String size = "";

    @Option(names = "--volume", paramLabel = "V", description = "The claim template, if there are several.")
    @Nullable
    String volume;

    @Option(names = "--timeout", defaultValue = "30m", description = "How long to follow it. The default is 30m.")
    Duration timeout = Duration.ZERO;

    @Option(
            names = "--owner-paused",
            description = "For a StatefulSet with an owner reference: that owner has been paused.")
    boolean ownerPaused;

    private final Map<String, String> shown = new HashMap<>();

    @Override
    public Integer call() {
        // A bare number is bytes, which nobody means here.
        if (!Size.isQuantity(size) || !size.matches(".*[0-9.]([KMGTPE]i|[kMGTPE])"))
            throw new Failure(size + " is not a size; write it like 20Gi or 500G");
        Connection connection = connect();
        String template =
                template(new LiveSet(connection.require(Kind.STATEFUL_SET, name).json()));
        Kind kind = connection.find(Kind.STEADY_SET, name).isPresent() ? Kind.STEADY_SET : Kind.CHANGE;
        String resource = kind == Kind.STEADY_SET ? edit(connection, template) : change(connection, template);
        await(
                "the volumes; see kubectl steadyset status " + name,
                timeout,
                () -> follow(connection.require(kind, resource), template));
        verify(connection, connection.require(kind, resource), template);
        screen().verdict("Every claim of " + template + " has " + size + " or more.", true);
        return 0;
    }

    /** A resource that is stalled on something else names only that, so the claims have the last word. */
    private void verify(Connection connection, Stored resource, String template) {
        LiveSet set = new LiveSet(connection.require(Kind.STATEFUL_SET, name).json());
        List<String> small =
                connection.observer().observe(set, set, List.of(set.setSpec())).claimsOf(set.setSpec()).stream()
                        .filter(claim -> Ordinals.stem(claim.name()).equals(template + "-" + name)
                                && claim.bound()
                                && claim.request().max(claim.capacity()).below(Size.of(size)))
                        .map(Claim::name)
                        .toList();
        if (!small.isEmpty())
            throw new Failure(Names.few(small) + " did not grow. "
                    + resource.anyCondition("Ready").path("message").asText());
    }

    private String template(LiveSet set) {
        Set<String> names = new TreeSet<>(set.setSpec().claimNames());
        if (volume != null ? names.contains(volume) : names.size() == 1)
            return volume != null ? volume : names.iterator().next();
        throw new Failure(
                names.isEmpty()
                        ? name + " has no claim templates"
                        : "choose one of " + String.join(", ", names) + " with --volume");
    }

    private String edit(Connection connection, String template) {
        await("the edit", Duration.ofSeconds(10), () -> {
            Stored resource = connection.require(Kind.STEADY_SET, name);
            if (new Options(resource.spec()).paused()) throw new Failure(name + " is paused; resume it first");
            ObjectNode spec = Json.copy(resource.spec());
            // The default data volume has no template in the spec until it is overridden.
            if (spec.has("dataVolume") && template.equals("data"))
                DataVolume.addTo(spec, spec.path("dataVolume"), true);
            ClaimTemplate claim = new SetSpec(spec)
                    .claimTemplate(template)
                    .orElseThrow(() -> new Failure("the spec of " + name + " has no claim template " + template));
            ((ObjectNode) claim.json()).withObject("/spec/resources/requests").put("storage", size);
            ObjectNode patch = Json.object();
            patch.putObject("spec").set(SetSpec.CLAIM_TEMPLATES, spec.path(SetSpec.CLAIM_TEMPLATES));
            connection.asUser().patch(Kind.STEADY_SET, resource, patch);
            return true;
        });
        return name;
    }

    private String change(Connection connection, String template) {
        ObjectNode spec = Json.object();
        spec.put("ownerPaused", ownerPaused).putObject("storage").put(template, size);
        Stored set = connection.require(Kind.STATEFUL_SET, name);
        OneOff change =
                OneOff.of(set, name + "-resize-" + UUID.randomUUID().toString().substring(0, 5), spec);

        connection.asUser().create(Kind.CHANGE, change.json());
        screen().line("Created StatefulSetChange " + change.name() + ".");
        return change.name();
    }

    private boolean follow(Stored resource, String template) {
        if (!StatusView.isObserved(resource)) return false;
        Status status = statusOf(resource);
        List<ExpansionStatus.ClaimStatus> claims = status.expansion == null
                ? List.of()
                : status.expansion.claims().stream()
                        .filter(claim -> Ordinals.stem(claim.name()).equals(template + "-" + name))
                        .toList();
        for (ExpansionStatus.ClaimStatus claim : claims) {
            String line = claim.name() + ": " + requireNonNullElse(claim.capacity(), "unbound") + " of "
                    + claim.requested() + ", " + claim.state();
            if (Size.of(claim.requested()).same(Size.of(size)) && !line.equals(shown.put(claim.name(), line)))
                screen().line(line);
        }
        JsonNode stalled = resource.condition("Stalled");
        if (BLOCKING.contains(stalled.path("reason").asText())
                || !resource.condition("Failed").isMissingNode())
            throw new Failure(stalled.path("message").asText());
        PlanStatus plan = status.plan;
        if (plan != null
                && ApproveCommand.awaits(resource)
                && plan.changes().stream()
                        .anyMatch(change -> change.approval() != null
                                && (status.origin == null || change.field().startsWith(SetSpec.CLAIM_TEMPLATES)))) {
            throw new Failure("this waits for approval; see and give it with: kubectl steadyset approve -n "
                    + resource.namespace() + " " + resource.name());
        }
        if (resource.json().path("kind").asText().equals(Kind.CHANGE.title()))
            return !resource.condition("Complete").isMissingNode();
        boolean grown = status.expansion != null
                && claims.stream()
                        .allMatch(claim -> claim.state() == ExpansionStatus.State.Done
                                && Size.of(claim.requested()).same(Size.of(size)));
        // With other changes in the same plan, the volumes are done once only those are left.
        return plan == null || plan.done() || (grown && (plan.restarts() > 0 || !stalled.isMissingNode()));
    }
}
