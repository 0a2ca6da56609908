package io.steadyset.operation.migration;

import io.steadyset.api.CopyStage;
import io.steadyset.api.Keys;
import io.steadyset.api.Move;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Target;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.MigrationPlan;
import io.steadyset.plan.MigrationRequest;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Marks the claims, creates the new ones, and has a Job fill them beside the running pod. A refusal here only stalls. */
public final class Copying implements Operation {
    private static final String REASON = "Copying";

    @Override
    public Step next(View view) {
        Migration migration = new Migration(view);
        if (!migration.in(Move.Phase.Copying)) return Step.IDLE;
        return Step.all(migration.move().parts.stream().map(part -> prepare(migration, part)))
                .then(Step.later(() -> copy(migration)));
    }

    private static Step prepare(Migration migration, Move.Part part) {
        Claim old = migration.original(part).orElse(null);
        if (old == null) return Step.begin().acted(REASON, part.claim + " has gone");
        Step marked = mark(migration, old);
        Optional<Claim> incoming = migration.claim(part.incoming);
        boolean back = migration.request().source() == MigrationRequest.Source.Previous;
        if (incoming.filter(Claim::terminating).isPresent() || (back && incoming.isEmpty()))
            return migration.interrupted(part.incoming + " was deleted");
        if (incoming.isPresent()) return back ? marked.then(mark(migration, incoming.get())) : marked;
        ClaimTemplate template = migration
                .view()
                .presentSet()
                .setSpec()
                .claimTemplate(part.template)
                .orElseThrow();
        return marked.write(Target.created(Kind.CLAIM, Claims.incoming(migration, part.incoming, template, old)));
    }

    private static Step mark(Migration migration, Claim claim) {
        return claim.migrating()
                ? Step.IDLE
                : Step.begin()
                        .write(Target.annotation(
                                Kind.CLAIM,
                                claim,
                                Keys.MIGRATING,
                                migration.view().stored().name()));
    }

    private static Step copy(Migration migration) {
        MigrationRequest.Source source = migration.request().source();
        if (source == MigrationRequest.Source.Previous) return filled(migration);
        Move move = migration.move();
        String node = migration.pod().map(Pod::node).orElse("");
        // A Job that is left on another node would keep the volume from the pod.
        if (!node.isEmpty() && !node.equals(move.node))
            return migration
                    .edit(next -> next.node = node)
                    .then(Migration.newAttempt())
                    .acted(REASON, "following " + migration.podName() + " to its node");
        boolean beside = source == MigrationRequest.Source.Copy
                && move.parts.stream()
                        .allMatch(part -> migration
                                .original(part)
                                .filter(MigrationPlan::shareable)
                                .isPresent());
        return CopyJob.ofMove(migration, beside ? CopyStage.bulk : CopyStage.provision)
                .run(REASON, report -> filled(migration));
    }

    private static Step filled(Migration migration) {
        List<String> volumes = migration.move().parts.stream()
                .map(part -> migration
                        .claim(part.incoming)
                        .filter(Claim::bound)
                        .map(Claim::volumeName)
                        .orElse(""))
                .toList();
        if (volumes.contains("")) return migration.interrupted("a new claim has lost its volume");
        return migration
                .edit(move -> IntStream.range(0, volumes.size())
                        .forEach(index -> move.parts.get(index).to = volumes.get(index)))
                .then(migration.enter(Move.Phase.Stopping));
    }
}
