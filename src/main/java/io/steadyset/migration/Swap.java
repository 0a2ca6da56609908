package io.steadyset.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Move;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.step.Cluster;
import io.steadyset.step.Next;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The two claims and two volumes of a part, each seen to be bound to the other, before anything is swapped. */
record Swap(Migration migration, Move.Part part, Claim old, Claim incoming, Volume from, Volume to) {
    private static Optional<Swap> read(Migration migration, Move.Part part) {
        return migration
                .original(part)
                .flatMap(old -> migration
                        .claim(part.incoming)
                        .filter(incoming -> !incoming.terminating())
                        .flatMap(incoming -> migration
                                .volume(part.from)
                                .filter(from -> from.boundTo(old) && !from.terminating())
                                .flatMap(from -> migration
                                        .volume(part.to)
                                        .filter(to -> to.boundTo(incoming)
                                                && !to.terminating()
                                                && !to.source().overlaps(from.source()))
                                        .map(to -> new Swap(migration, part, old, incoming, from, to)))));
    }

    /** Fails the migration if a claim or a volume of the part is no longer as the move left it. */
    static Next with(Migration migration, Move.Part part, Consumer<Swap> action) {
        Optional<Swap> swap = read(migration, part);
        swap.ifPresent(action);
        return swap.isPresent()
                ? Next.IDLE
                : migration.interrupted("a claim or volume of " + part.claim + " is no longer the one that it was");
    }

    /** Reads every part before it acts on any. */
    static Next forEach(Migration migration, Consumer<Swap> action) {
        List<Swap> swaps = new ArrayList<>();
        Next reading = Next.forEach(migration.move().parts, part -> with(migration, part, swaps::add));
        if (reading.idle()) swaps.forEach(action);
        return reading;
    }

    ObjectNode newClaim() {
        return Claims.renamed(migration, old, incoming, migration.template(part));
    }

    ObjectNode previousClaim() {
        return Claims.previous(migration, part.previous, old, from);
    }

    /** The writes that give both volumes Retain, and reserve the old volume for its {@code -previous} claim. */
    List<Write> fence() {
        String namespace = migration.ownNamespace().map(Stored::uid).orElse(null);
        return List.of(
                to.with(to.retaining(migration, namespace, CarryOver.patch(from, from.ownPolicy()))),
                from.pointing(from.retaining(migration, namespace, Json.object()), part.previous, null));
    }

    /** Tries every write of the swap, and throws what is refused. */
    void dryRun() {
        Cluster cluster = migration.cluster();
        cluster.dryRun(fence());
        cluster.dryRun(Reservation.of(migration, part, to));
        if (Reservation.overstates(migration, part, to))
            cluster.dryRun(Reservation.capacityOf(incoming, to.capacity()));
        cluster.dryRun(List.of(
                Write.deletion(Kind.CLAIM, incoming),
                Write.deletion(Kind.CLAIM, old),
                Write.withoutFinalizer(Kind.CLAIM, old, Claim.PROTECTION)));
        for (ObjectNode claim : List.of(newClaim(), previousClaim())) {
            // Each create follows the delete of a claim as large, so a full quota is no obstacle.
            Optional<ApiError> error = cluster.errorOf(Write.created(Kind.CLAIM, claim))
                    .filter(found -> !found.alreadyExists() && !found.says("exceeded quota"));
            if (error.isPresent()) throw error.get();
        }
    }
}
