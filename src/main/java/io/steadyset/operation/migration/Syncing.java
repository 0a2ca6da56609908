package io.steadyset.operation.migration;

import io.steadyset.api.CopyStage;
import io.steadyset.api.Move;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.MigrationRequest;
import java.util.List;

/** With no writer left, a Job copies and compares what has changed. */
public final class Syncing implements Operation {
    @Override
    public Step next(View view) {
        Migration migration = new Migration(view);
        if (!migration.in(Move.Phase.Syncing)) return Step.IDLE;
        if (migration.heldPod().isEmpty()) return Stopping.lifted(migration);
        if (migration.request().source() != MigrationRequest.Source.Copy) return synced(migration);
        return Step.later(() -> CopyJob.ofMove(migration, CopyStage.sync).run("Syncing", report -> synced(migration)))
                .ifFailed(migration::lasts, migration::refused);
    }

    private static Step synced(Migration migration) {
        Step step = Step.begin();
        List<Move.Part> parts = migration.move().parts;
        for (int index = 0; index < parts.size(); index++) {
            Swap swap = Swap.read(migration, parts.get(index)).orElse(null);
            if (swap == null) return Swap.mismatch(migration, parts.get(index));
            int at = index;
            step = step.then(migration.edit(move -> {
                move.parts.get(at).newClaim = swap.newClaim();
                move.parts.get(at).previousClaim = swap.previousClaim();
            }));
        }
        return step.then(migration.enter(Move.Phase.Swapping));
    }
}
