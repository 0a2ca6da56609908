package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.MigratedClaim;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Progress;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;

/** Applies keepPrevious: deletes the old volume's claim once its time is over, if the claim that replaced it is still there. */
final class Expiry {
    private Expiry() {}

    static Next run(Migration migration) {
        Duration keep = migration.request().keepPrevious().orElse(null);
        if (keep == null || migration.request().terminating()) return Next.IDLE;
        return Next.forEach(
                migration.status().claims.stream()
                        .filter(moved -> moved.state == MigratedClaim.State.Done)
                        .toList(),
                moved -> migration
                        .claim(moved.previous)
                        .filter(claim -> !claim.terminating()
                                && claim.annotation(Keys.PREVIOUS_OF).equals(moved.name))
                        .map(claim -> expire(
                                migration,
                                claim,
                                Instant.parse(requireNonNull(moved.movedAt)).plus(keep)))
                        .orElse(Next.IDLE));
    }

    private static Next expire(Migration migration, Claim claim, Instant due) {
        Step step = migration.step();
        if (step.now().isBefore(due))
            return new Next.Watch(Progress.SETTLED.revisitedAfter(Duration.between(step.now(), due)));
        boolean needed = claim.migrating()
                || migration
                        .claim(claim.annotation(Keys.PREVIOUS_OF))
                        .filter(successor -> successor.bound() && !successor.terminating())
                        .isEmpty()
                || step.cluster().list(Kind.POD, migration.namespace(), "").stream()
                        .anyMatch(pod -> new Pod(pod).mounts(claim.name()));
        if (needed) return Next.IDLE;
        try {
            Disposal.protect(step, claim, Disposal.Known.OURS);
            step.write(Write.deletionIfUnchanged(Kind.CLAIM, claim));
        } catch (ApiError e) {
            if (!e.refusedOnItsMerits()) throw e;
            step.announce(EventReason.ClaimsKept, e.problem("keepPrevious").message());
            return new Next.Blocked(Lock.NOTHING);
        }
        step.announceNow(EventReason.ClaimDeleted, "Deleted " + claim.name() + ", as keepPrevious says");
        return Next.IDLE;
    }
}
