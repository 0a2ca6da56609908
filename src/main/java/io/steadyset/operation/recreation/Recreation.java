package io.steadyset.operation.recreation;

import io.steadyset.api.RecreationStatus;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;

/**
 * Deletes a StatefulSet without its pods and creates it again.
 *
 * <ol>
 *   <li>Preparing ({@link Preparation}): dry-run the writes, and wait until no {@link Hold} applies. Nothing is touched, so it is stored only if it lasts.
 *   <li>{@link Orphaning}: guard the set with a finalizer and delete it with its pods orphaned. The garbage
 *       collector misses references that it has not seen yet, so strip those. Save the set in status;
 *       only then lift the guard, and only from that very version.
 *   <li>{@link Creating}: for a new selector, relabel what the old set left. Create the {@link Replacement}.
 *   <li>{@link Adopting}: once it owns the pods and takes them for current, give it its update strategy and
 *       its field managers back.
 * </ol>
 *
 * The {@link Surroundings} are protected from before the delete until the end. Each step is decided from the status and
 * the cluster alone, and may be made twice. A step that needs nobody else to act first follows in the same reconcile.
 */
public final class Recreation implements Operation {
    @Override
    public Step next(View view) {
        RecreationStatus state = view.status().recreation;
        if (state == null) return Step.IDLE;
        Recreate recreate = new Recreate(view, state);
        return switch (state.phase()) {
            case Preparing -> Step.IDLE;
            case Orphaning -> new Orphaning(recreate).next(view.set());
            case Creating -> new Creating(recreate).next(view.set());
            case Adopting -> new Adopting(recreate).next(view.set());
        };
    }
}
