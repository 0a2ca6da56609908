package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** A StatefulSetChange's status. */
@RegisterForReflection
public final class ChangeStatus extends SetStatus {
    public @Nullable Stage stage;

    /** When the change got its turn. */
    public @Nullable String startedAt;

    public @Nullable Quiet quiet;

    /** Set once the set has the change's template. From then on, the set's writers may edit the template again. */
    public @Nullable Boolean templateLanded;

    /** Set if a rollout came with the edit that an automatic change was made for. The change ends with that rollout. */
    public @Nullable Boolean withRollout;

    /** Set once the set has all of the change, and only the pods' rollout is left. The next change then has its turn. */
    public @Nullable Boolean applied;

    /** A digest of the pod template whose restarts someone has allowed with this change. A policy does not ask again. */
    public @Nullable String allowedTemplate;

    /** With {@code followPolicy}: the set's revision that the plan is for. */
    public @Nullable String revision;

    /** The phases of a change. {@code phase} itself is the summary that every kind has. */
    public enum Stage {
        Queued,
        Applying,
        RollingOut,
        Withdrawing,
        Complete,
        Failed
    }

    /** Since when the set has been settled at this generation. */
    public record Quiet(long generation, String since) {}

    @Override
    public void forgetRestoredObjects() {
        super.forgetRestoredObjects();
        quiet = null;
    }
}
