package io.steadyset.migration;

import io.steadyset.api.Keys;
import io.steadyset.api.Move;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Size;
import io.steadyset.model.Write;

/**
 * Reserves a new volume for its claim's name. The StatefulSet controller may make that claim from the template, and would get an empty
 * volume if it asked for more than this one has. So a smaller volume states the template's size until its claim is bound.
 */
final class Reservation {

    private Reservation() {}

    static Write of(Migration migration, Move.Part part, Volume to) {
        return to.pointing(
                overstates(migration, part, to)
                        ? Volume.sized(migration.template(part).orElseThrow().request())
                        : Json.object(),
                part.claim,
                null);
    }

    static boolean overstates(Migration migration, Move.Part part, Volume to) {
        return migration
                        .template(part)
                        .filter(template -> to.capacity().below(template.request()))
                        .isPresent()
                && (to.annotation(Keys.SWAP).isEmpty() || to.record().capacity() != null);
    }

    /** Before the pod starts, since its kubelet remembers the size that it first sees. The binder copies a capacity only once. */
    static void correct(Migration migration, Move.Part part) {
        Volume to = migration.swapping(part.to).orElse(null);
        String own = to == null ? null : to.record().capacity();
        if (to == null || own == null) return;
        Size real = Size.of(own);
        if (!to.capacity().same(real)) migration.step().write(to.with(Volume.sized(real)));
        migration
                .claim(part.claim)
                .filter(claim -> to.boundTo(claim) && real.below(claim.capacity()))
                .ifPresent(claim -> migration.step().write(capacityOf(claim, real)));
    }

    static Write capacityOf(Claim claim, Size size) {
        return new Write.StatusPatched(
                Kind.CLAIM, claim, Json.object().set("capacity", Json.object().put("storage", size.text())));
    }
}
