package io.steadyset.migration;

import io.steadyset.api.MigrationSpec;
import io.steadyset.api.Reason;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.Node;
import io.steadyset.model.Problem;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import java.util.List;
import java.util.Optional;

/** What {@code spec.placement} asks for. */
public record Placement(MigrationSpec.Placement spec) {
    public static Optional<Placement> of(VolumeMigration request) {
        return Optional.ofNullable(request.readSpec().placement()).map(Placement::new);
    }

    boolean has(Node node) {
        if (spec.offNode() != null) return !node.name().equals(spec.offNode());
        return node.name().equals(spec.node()) || node.label(Node.ZONE).equals(spec.zone());
    }

    /** Whether the claim's volume keeps its pod from all of those nodes. */
    boolean excludes(Claim claim, MigrationPlan.Storage storage) {
        List<Stored> volume =
                storage.find(Kind.VOLUME, claim.volumeName()).stream().toList();
        return storage.nodes().orElse(List.of()).stream().noneMatch(node -> has(node) && node.reaches(volume));
    }

    Optional<Problem> obstacle(MigrationPlan.Storage storage) {
        List<Node> nodes = storage.nodes().orElse(null);
        if (nodes == null)
            return Optional.of(Problem.of(
                    Reason.RequestRefused,
                    "placement",
                    "nodes may not be listed",
                    "It takes that right, which the role steadyset-migration gives the operator."));
        if (nodes.stream().noneMatch(this::has))
            return Optional.of(Problem.of(
                    Reason.InvalidSpec,
                    "placement",
                    "there is no node to move " + this,
                    "See kubectl get nodes -L " + Node.ZONE + "."));
        return Optional.empty();
    }

    @Override
    public String toString() {
        return spec.offNode() != null
                ? "off node " + spec.offNode()
                : spec.node() != null ? "to node " + spec.node() : "to zone " + spec.zone();
    }
}
