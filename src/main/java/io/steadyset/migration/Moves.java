package io.steadyset.migration;

import io.steadyset.api.MigrationSpec;
import io.steadyset.api.Move;
import io.steadyset.api.TargetEvidence;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.Node;
import io.steadyset.model.Pod;
import io.steadyset.model.Refusal;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.set.disruption.Scheduling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Lays out the move of one member: its parts, and the nodes on which its new volumes may be made.
 *
 * @param elsewhere for a dry run, the nodes to which the earlier members would have gone, by pod
 */
record Moves(Migration migration, Snapshot snapshot, Map<String, String> elsewhere) {
    /**
     * Throws a refusal if the member could run nowhere afterwards.
     *
     * @param items those of one ordinal
     */
    Move of(List<MigrationPlan.Item> items) {
        Move move = new Move();
        move.ordinal = items.get(0).claim().ordinal();
        move.since = migration.now().toString();
        move.node = Measurement.node(snapshot, items.get(0));
        move.evidence = TargetEvidence.None;
        move.parts = items.stream().map(this::part).toList();
        if (migration.request().source() != MigrationSpec.Source.Previous) place(move, items);
        return move;
    }

    private void place(Move move, List<MigrationPlan.Item> items) {
        ClusterStorage storage = migration.storage();
        String pod = migration.request().set().pod(move.ordinal);
        List<String> moved = items.stream().map(item -> item.claim().name()).toList();
        List<String> all = Stream.concat(
                        snapshot.pod(pod).stream().flatMap(Pod::claims),
                        snapshot.claimsOf(migration.presentSet().setSpec()).stream()
                                .filter(claim -> claim.ordinal() == move.ordinal)
                                .map(Claim::name))
                .distinct()
                .toList();
        List<Stored> classes = items.stream()
                .flatMap(item -> storage.find(Kind.STORAGE_CLASS, item.className()).stream())
                .toList();
        Predicate<Node> served = node -> classes.stream().allMatch(node::getsVolumesOf);
        Optional<Placement> placement = Placement.of(migration.request());
        Predicate<Node> wanted = node -> placement.map(asked -> asked.has(node)).orElse(true);
        Optional<Node> own = Scheduling.node(migration.cluster(), move.node);

        if (!move.node.isEmpty() && own.map(wanted::test).orElse(placement.isEmpty())) {
            if (own.filter(served.negate()).isPresent())
                throw refusal(pod, "the StorageClass makes no volumes for node " + move.node);
            // A new volume of the same class reaches as far as the old one. Of any other, that shows once it is made.
            List<String> unknown = items.stream()
                    .filter(item -> !item.target().hasClassOf(item.claim()))
                    .map(item -> item.claim().name())
                    .toList();
            scheduling(move, all.stream().filter(claim -> !unknown.contains(claim)))
                    .obstacle()
                    .ifPresent(why -> {
                        throw refusal(pod, why);
                    });
            return;
        }
        Predicate<Node> target =
                classes.stream().map(each -> hasVolumesOf(each, storage)).reduce(wanted.and(served), Predicate::and);
        // The data goes over the network only if no node will do that can mount the old volumes.
        Optional<Scheduling.Verdict> local = scheduling(move, all.stream())
                .among(target)
                .filter(verdict -> migration.copies()
                        && move.node.isEmpty()
                        && !verdict.nodes().isEmpty());
        Scheduling.Verdict verdict = local.or(() -> scheduling(
                                move, all.stream().filter(claim -> !moved.contains(claim)))
                        .among(target))
                .orElse(null);
        if (verdict == null) return;
        // The volume of a member that is scaled away stays where it is, unless a placement says otherwise.
        if (placement.isEmpty() && snapshot.pod(pod).isEmpty() && local.isEmpty()) return;
        if (verdict.nodes().isEmpty())
            throw refusal(
                    pod, verdict.refusing().isEmpty() ? "the StorageClass makes no volumes there" : verdict.why());
        move.nodes = verdict.names();
        if (migration.copies() && local.isEmpty()) move.remote = true;
    }

    /** The nodes with the class's driver, or with a free volume of it. If there is none, that may not be how the class works. */
    private Predicate<Node> hasVolumesOf(Stored storageClass, ClusterStorage storage) {
        List<? extends Stored> free = CarryOver.isByHand(storageClass)
                ? migration
                        .cluster()
                        .where(
                                Kind.VOLUME,
                                "",
                                volume -> volume.spec()
                                                .path("storageClassName")
                                                .asText()
                                                .equals(storageClass.name())
                                        && !volume.spec().has("claimRef"))
                : List.of();
        Predicate<Node> has =
                node -> node.runs(storageClass.json().path("provisioner").asText())
                        || free.stream().anyMatch(volume -> node.reaches(List.of(volume)));
        return storage.nodes().orElse(List.of()).stream().anyMatch(has) ? has : node -> true;
    }

    private Scheduling scheduling(Move move, Stream<String> claims) {
        return new Scheduling(
                migration.cluster(),
                snapshot,
                move.ordinal,
                Scheduling.volumesOf(migration.cluster(), migration.namespace(), claims),
                elsewhere);
    }

    private static Refusal refusal(String pod, String why) {
        return new Refusal(Scheduling.problem(pod, why));
    }

    private Move.Part part(MigrationPlan.Item item) {
        Move.Part part = new Move.Part();
        part.claim = item.claim().name();
        part.uid = item.claim().uid();
        part.template = item.target().name();
        part.wanted = MigrationPlan.wanted(item.target());
        part.from = item.claim().volumeName();
        String attributes = CarryOver.attributesClass(item.claim(), item.target(), migration.storage());
        if (item.previous() == null && !attributes.equals(item.target().attributesClass()))
            part.attributesClass = attributes;
        part.incoming =
                item.previous() != null ? item.previous().name() : part.claim + "-" + migration.id() + "-incoming";
        part.previous = part.claim + "-" + migration.id() + "-previous";
        return part;
    }
}
