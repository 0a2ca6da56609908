package io.steadyset.cli.command;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.Keys;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Reason;
import io.steadyset.api.SetStatus;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Ordinals;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Size;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resize",
        description = "Grows the volumes of a SteadySet or any StatefulSet, and follows each claim until it is done.")
final class ResizeCommand extends PluginCommand {
    /** A pod that is failing stalls the resource too, but no volume waits for that. */
    private static final Set<Reason> BLOCKING = Set.of(
            Reason.InvalidSpec,
            Reason.QuotaExceeded,
            Reason.RequestRefused,
            Reason.ExpansionNotSupported,
            Reason.ExpansionFailed,
            Reason.ExpansionStuck,
            Reason.NameConflict);

    @Parameters(
            index = "0",
            paramLabel = "NAME",
            converter = ResourceName.class,
            description = "A SteadySet or a StatefulSet.")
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
    private final List<String> withdrawn = new ArrayList<>();

    @Override
    public Integer call() {
        requireSize(size);
        Connection connection = connect();
        LiveSet set = new LiveSet(connection.require(Kind.STATEFUL_SET, name).json());
        String template = template(set, volume);
        refuseToShrink(connection, set, template);
        Kind kind = connection.find(Kind.STEADY_SET, name).isPresent() ? Kind.STEADY_SET : Kind.CHANGE;
        TemplateEdit edit = new TemplateEdit(connection, screen(), set, template, size, null, ownerPaused);
        List<Claim> kept = connection.boundClaims(set, template).stream()
                .filter(claim -> !claim.annotation(Keys.MOVES_TO).isEmpty())
                .toList();
        String resource = kind == Kind.STEADY_SET ? edit.editSteadySet() : change(connection, template, edit);
        kept.forEach(claim -> connection.write(Write.annotation(Kind.CLAIM, claim, Keys.MOVES_TO, "")));

        await("the volumes; see kubectl steadyset status " + name, timeout, () -> {
            // For those, the status may be from before: the spec has not changed.
            boolean asked = kept.isEmpty()
                    || connection.boundClaims(set, template).stream()
                            .noneMatch(claim -> claim.size().below(Size.of(size)));
            return follow(connection, connection.require(kind, resource), template) && asked;
        });
        verify(connection, connection.require(kind, resource), template);
        screen().verdict("Every claim of " + template + " has " + size + " or more.", true);
        screen().line("Put " + size + " into the manifest or the chart's values too, as volumeClaimTemplates["
                + template + "]. Else the next apply gives new replicas the old size.");
        return 0;
    }

    /** A bare number is bytes, which nobody means here. */
    static void requireSize(String size) {
        if (!Size.isQuantity(size) || !size.matches("[0-9.]+([KMGTPE]i|[kMGTPE])"))
            throw new Failure(size + " is not a size; write it like 20Gi or 500G");
    }

    /** A size below the template's is accepted only if it corrects a size that no claim has reached. */
    private void refuseToShrink(Connection connection, LiveSet set, String template) {
        Size asked = Size.of(size);
        Size has = set.setSpec().claimTemplate(template).orElseThrow().request();
        List<Claim> claims = connection.boundClaims(set, template);
        Size smallest = claims.stream()
                .map(Claim::capacity)
                .min(Comparator.comparing(Size::amount))
                .orElse(has);
        if (asked.below(has) && asked.below(smallest))
            throw new Failure(size + " is less than the " + smallest + " that " + template
                    + " has, and no volume can shrink. Nothing was changed. To move the data to smaller ones: kubectl steadyset migrate -n "
                    + set.namespace() + " " + name + " --size " + size);
    }

    /** A resource that is stalled on something else names only that, so the claims have the last word. */
    private void verify(Connection connection, Stored resource, String template) {
        LiveSet set = new LiveSet(connection.require(Kind.STATEFUL_SET, name).json());
        List<String> small = connection.boundClaims(set, template).stream()
                .filter(claim -> claim.size().below(Size.of(size)))
                .map(Claim::name)
                .toList();
        if (!small.isEmpty())
            throw new Failure(Names.few(small) + " did not grow. "
                    + resource.anyCondition("Ready").path("message").asText());
    }

    static String template(LiveSet set, @Nullable String volume) {
        Set<String> names = new TreeSet<>(set.setSpec().claimNames());
        if (volume != null ? names.contains(volume) : names.size() == 1)
            return volume != null ? volume : names.iterator().next();
        throw new Failure(
                names.isEmpty()
                        ? set.name() + " has no claim templates"
                        : "choose one of " + String.join(", ", names) + " with --volume");
    }

    private String change(Connection connection, String template, TemplateEdit edit) {
        ObjectNode spec = Json.object();
        spec.put("ownerPaused", ownerPaused).putObject("storage").put(template, size);
        Stored set = connection.require(Kind.STATEFUL_SET, name);
        StatefulSetChange change = StatefulSetChange.of(
                set, name + "-resize-" + UUID.randomUUID().toString().substring(0, 5), spec);

        replaceEarlier(connection, template);
        connection.write(Write.created(Kind.CHANGE, change.json()));
        screen().line("Created StatefulSetChange " + change.name() + ".");
        edit.optIn();
        return change.name();
    }

    /** The later size replaces one that has not begun, so that a typo does not stand in the way of its correction. */
    private void replaceEarlier(Connection connection, String template) {
        Withdrawal withdrawal = new Withdrawal(connection, name);
        SetSpec live = new SetSpec(connection.require(Kind.STATEFUL_SET, name).spec());
        for (StatefulSetChange earlier : withdrawal.waiting()) {
            SetSpec asked = new SetSpec(earlier.appliedTo(live));
            if ((asked.equals(live) && !earlier.readSpec().storage().containsKey(template))
                    || !sized(asked, template).equals(sized(live, template))) continue;
            withdrawal.of(earlier);
            withdrawn.add(earlier.name());
            screen().line("Withdrew StatefulSetChange " + earlier.name() + ", which had not begun.");
        }
    }

    /** A copy with the new size. */
    private JsonNode sized(SetSpec spec, String template) {
        ObjectNode change = Json.object();
        change.withObject("/spec/storage").put(template, size);
        return new StatefulSetChange(change).appliedTo(spec);
    }

    /** Says what it stands behind, and gives up on a change that will not move by itself. */
    private void explainQueue(Connection connection, Stored resource) {
        String why = resource.anyCondition("Ready").path("message").asText();
        if (withdrawn.stream().noneMatch(why::endsWith) && !why.equals(shown.put("", why)))
            screen().line("In line: " + why + ".");
        new Withdrawal(connection, name)
                .waiting().stream().filter(ApproveCommand::awaits).findFirst().ifPresent(first -> {
                    throw new Failure("this stays in line behind " + first.name()
                            + ", which waits for approval. Run kubectl steadyset approve or cancel -n "
                            + first.namespace() + " " + first.name());
                });
    }

    private boolean follow(Connection connection, Stored resource, String template) {
        if (!StatusView.isObserved(resource)) return false;
        if (resource.hasReason("Ready", Activity.Queued)) explainQueue(connection, resource);
        SetStatus status = (SetStatus) statusOf(resource);
        boolean owned = status instanceof SteadySetStatus steadySet && steadySet.origin != null;
        List<ExpansionStatus.ClaimStatus> claims = status.expansion == null
                ? List.of()
                : status.expansion.claims().stream()
                        .filter(claim -> Ordinals.stem(claim.name()).equals(template + "-" + name))
                        .toList();
        for (ExpansionStatus.ClaimStatus claim : claims) {
            String line = claim.name() + ": " + requireNonNullElse(claim.capacity(), "unbound") + " of "
                    + claim.requested() + ", " + stateOf(claim)
                    + (claim.error() == null ? "" : "; the driver tries again after: " + claim.error());
            if (Size.of(claim.requested()).same(Size.of(size)) && !line.equals(shown.put(claim.name(), line)))
                screen().line(line);
        }
        JsonNode stalled = resource.condition("Stalled");
        if (BLOCKING.stream().anyMatch(reason -> resource.hasReason("Stalled", reason)) || resource.isTrue("Failed"))
            throw new Failure(stalled.path("message").asText());
        PlanStatus plan = status.plan;
        if (plan != null
                && ApproveCommand.awaits(resource)
                && plan.changes().stream()
                        .anyMatch(change -> change.approval() != null
                                && (!owned || change.field().startsWith(SetSpec.CLAIM_TEMPLATES)))) {
            throw new Failure("this waits for approval: "
                    + plan.changes().stream()
                            .flatMap(change -> Stream.ofNullable(change.approval()))
                            .findFirst()
                            .orElseThrow()
                    + ". If the size is a typo, resize again. Else: kubectl steadyset approve -n "
                    + resource.namespace() + " " + resource.name());
        }
        if (resource.json().path("kind").asText().equals(Kind.CHANGE.title())) return resource.isTrue("Complete");
        boolean grown = status.expansion != null
                && claims.stream()
                        .allMatch(claim -> claim.state() == ExpansionStatus.State.Done
                                && Size.of(claim.requested()).same(Size.of(size)));
        // With other changes in the same plan, the volumes are done once only those are left.
        return plan == null || plan.done() || (grown && (plan.restarts() > 0 || !stalled.isMissingNode()));
    }

    /** The operator has nothing left to do for a claim that no pod mounts. */
    private static String stateOf(ExpansionStatus.ClaimStatus claim) {
        boolean smaller = claim.capacity() != null && Size.of(claim.capacity()).below(Size.of(claim.requested()));
        return claim.state() == ExpansionStatus.State.Done && smaller
                ? "the rest when a pod next mounts it"
                : claim.state().name();
    }
}
