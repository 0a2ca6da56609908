package io.steadyset.set.plan;

import io.steadyset.api.Options;
import io.steadyset.api.SetStatus;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is asked of a StatefulSet, and may be done to it. That is enough for a plan; to carry one out takes a {@link ResourceMandate}. */
public interface Mandate {
    SetName set();

    SetStatus status();

    Options options();

    /** The StatefulSet that is asked for, before the API server has seen it. */
    WrittenSet written(@Nullable LiveSet live);

    /**
     * Whether the mandate states the whole spec, for as long as it exists. The engine may then carry out one part while
     * another is refused, and steers rollouts. A patch is carried out as one edit, and leaves rollouts to the set's controller.
     */
    boolean isWholeSpec();

    /** False when the count is left to whoever scales the StatefulSet. */
    default boolean setsReplicas() {
        return false;
    }

    /** Empty for a set that stays someone else's. */
    default Optional<Owner> owner() {
        return Optional.empty();
    }

    /**
     * Why restarts wait for approval, if they do.
     *
     * @param beyondStrategy whether the plan replaces pods that the set's update strategy would leave running
     */
    Optional<String> approvalGate(@Nullable LiveSet live, boolean beyondStrategy);

    ClaimScope claims(String claimTemplate);

    /** What the planner does to the existing claims of a claim template. */
    enum ClaimScope {
        /** Nothing, even if they differ from the template. */
        UNTOUCHED,
        /** They follow the template as far as their class allows. */
        WHERE_POSSIBLE,
        /** They follow the template, and a class that cannot expand is a problem. */
        FOLLOW,
        /** As {@link #FOLLOW}, and they grow even if they were to get their size from a migration. */
        GROW
    }

    /** Which fields of the live set came from this mandate earlier, and so go when it stops naming them. */
    default Applied applied(LiveSet live) {
        return Applied.on(live);
    }

    /** Adds the changes and problems of the Services, for a mandate that has any. */
    default void planServices(
            Snapshot snapshot, SetSpec from, SetSpec to, SteadySetStatus.Origin origin, Draft draft) {}

    /** @param approved false leaves out of the plan whatever waits for approval */
    default Plan plan(Snapshot snapshot, SetSpec wanted, Circumstances circumstances, boolean approved) {
        return Planner.plan(snapshot, new Wanted(this, wanted), circumstances, approved);
    }
}
