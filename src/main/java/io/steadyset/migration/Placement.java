package io.steadyset.migration;

import io.steadyset.api.MigrationSpec;
import io.steadyset.api.Reason;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.Node;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code spec.placement} asks for. */
public record Placement(MigrationSpec.Placement spec) {
    static final String FREE =
            "A pod whose volumes can be mounted there moves with kubectl drain, or with a nodeSelector.";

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

    /** A pod follows its volumes only as far as they are tied to nodes. */
    Optional<Problem> missedBy(Pod pod, MigrationPlan.Storage storage) {
        return storage.nodes().orElse(List.of()).stream()
                .filter(node -> node.name().equals(pod.node()) && !has(node))
                .findFirst()
                .map(node -> Problem.of(
                        Reason.PlacementNotMet,
                        "placement",
                        "the volumes have moved and let " + pod.name() + " go " + this
                                + ", but they also let it run on " + node.name() + ", where it is",
                        FREE));
    }

    /** @param claims those that may have to move */
    Optional<Problem> obstacle(VolumeMigration request, Stream<Claim> claims, MigrationPlan.Storage storage) {
        List<Node> nodes = storage.nodes().orElse(null);
        if (nodes == null) return Optional.of(unreadable("nodes may not be listed"));
        if (nodes.stream().noneMatch(this::has))
            return Optional.of(Problem.of(
                    Reason.InvalidSpec,
                    "placement",
                    "there is no node to move " + this,
                    "See kubectl get nodes -L " + Node.ZONE + "."));
        // The node may be removed as soon as its last member has left.
        if (spec.offNode() != null
                && request.source() == MigrationSpec.Source.Copy
                && !request.planned()
                && nodes.stream().allMatch(this::has))
            return Optional.of(Problem.of(
                    Reason.InvalidSpec, "placement", "there is no node " + spec.offNode(), "See kubectl get nodes."));
        return claims.filter(Claim::bound)
                .flatMap(claim -> unlocated(claim, storage).stream())
                .findFirst();
    }

    private static Optional<Problem> unlocated(Claim claim, MigrationPlan.Storage storage) {
        Stored volume = storage.find(Kind.VOLUME, claim.volumeName()).orElse(null);
        if (volume == null)
            return Optional.of(unreadable("PersistentVolume " + claim.volumeName() + " cannot be read"));
        return Optional.of(
                        Problem.of(
                                Reason.InvalidSpec,
                                "placement",
                                "PersistentVolume " + volume.name()
                                        + " is a hostPath that does not say on which node its data is",
                                "Give it a nodeAffinity for that node first. On any other node, its pod would start without the data."))
                .filter(any -> volume.spec().has("hostPath") && !volume.spec().has("nodeAffinity"));
    }

    private static Problem unreadable(String cause) {
        return Problem.of(
                Reason.RequestRefused,
                "placement",
                cause,
                "Get that right. A VolumeMigration that you apply yourself needs only the operator to have it, by the role steadyset-migration.");
    }

    @Override
    public String toString() {
        return spec.offNode() != null
                ? "off node " + spec.offNode()
                : spec.node() != null ? "to node " + spec.node() : "to zone " + spec.zone();
    }
}
