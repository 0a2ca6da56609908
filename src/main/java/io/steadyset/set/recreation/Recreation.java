package io.steadyset.set.recreation;

import io.steadyset.api.Activity;
import io.steadyset.api.RecreationStatus;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Next;
import io.steadyset.step.Progress;
import io.steadyset.step.Step;

/**
 * Deletes a StatefulSet without its pods, and creates it again.
 *
 * <ol>
 *   <li>Preparing ({@link Preparation}): dry-run the writes, and wait until no {@link Hold} applies. Nothing is touched, so
 *       this phase is stored only if it lasts.
 *   <li>{@link Orphaning}: guard the set with a finalizer, and delete it with its pods orphaned. The garbage collector misses
 *       owner references that it has not seen yet, and would later delete those pods. So strip such references while the
 *       guard keeps the set. Save the set in the status. Only then lift the guard, and only from that very version.
 *   <li>{@link Creating}: for a new selector, relabel what the old set left. While no set exists, nothing releases a pod whose
 *       labels change. Create the {@link Replacement}, on OnDelete. This phase too is stored only if it lasts.
 *   <li>{@link Adopting}: once the new set owns the pods and takes them for current, give it the user's update strategy and
 *       the old field managers.
 * </ol>
 *
 * These classes advance the phase and look after the pods. {@link StatefulSetDependent} says what the set itself is in each
 * phase. The {@link Surroundings} are protected from before the delete until the end.
 *
 * <p>Each step is decided from the status and the cluster alone, and may be made twice. A step that needs nobody else to act
 * first follows in the same reconcile.
 */
public final class Recreation {
    static final Progress SUPERSEDED = Progress.acted(Activity.Recreating, "the recreate has ended early");

    private Recreation() {}

    public static Next run(ManagedSet set, Step step) {
        RecreationStatus state = set.status().recreation;
        if (state == null) return Next.IDLE;
        RecreationRun recreate = new RecreationRun(set, step, state);
        return switch (state.phase()) {
            // Preparing needs a plan, so it runs as the operation START_RECREATE.
            case Preparing -> Next.IDLE;
            case Orphaning -> new Orphaning(recreate).advance(set.live());
            case Creating -> new Creating(recreate).advance(set.live());
            case Adopting -> new Adopting(recreate).advance(set.live());
        };
    }

    /** Whether this is how a recreate has ended that someone else's delete or create has overtaken. */
    public static boolean wasSuperseded(Progress progress) {
        return progress.equals(SUPERSEDED);
    }
}
