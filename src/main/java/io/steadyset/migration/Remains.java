package io.steadyset.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.MigrationStatus;
import io.steadyset.api.Move;
import io.steadyset.job.HelperJob;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.MigrationMarks;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.model.StoredStatus;
import io.steadyset.model.VolumeMigration;
import io.steadyset.model.Write;
import io.steadyset.set.disruption.ControllerHold;
import io.steadyset.step.Step;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Clears what a migration leaves when it is removed by force, or comes back from a backup without it: a held pod, a placeholder, a Job, an
 * incoming claim, or a mark on a claim.
 */
public final class Remains {

    private Remains() {}

    /** A migration stores its move before it marks anything, so read the object first and the migrations second. */
    public static boolean isNeeded(Stored object, List<VolumeMigration> migrations) {
        return migrations.stream().filter(migration -> !migration.finished()).anyMatch(migration -> {
            if (!object.label(Keys.MIGRATION).isEmpty())
                return object.label(Keys.MIGRATION).equals(migration.uid());
            if (MigrationMarks.onlyHeld(object))
                return Ordinals.stem(object.name()).equals(migration.setName());
            MigrationStatus status = migration.readStatus();
            Move move = status.migration.move;
            // A status that this version cannot read may have any move.
            if (StoredStatus.of(migration, MigrationStatus.class).obstacle().isPresent()) return true;
            return move != null
                    && migration.uid().equals(status.uid)
                    && (migration.set().pod(move.ordinal).equals(object.name())
                            || move.parts.stream()
                                    .anyMatch(part ->
                                            part.claim.equals(object.name()) || part.incoming.equals(object.name())));
        });
    }

    static void clear(Pod pod, Step step) {
        if (MigrationMarks.onlyHeld(pod)) {
            ControllerHold.MIGRATION.label(step, pod, false);
            return;
        }
        boolean ofJob = !pod.label(Keys.MIGRATION).isEmpty();
        if (ofJob) HelperJob.deleteAll(step, pod.namespace(), HelperJob.ofMigration(pod.label(Keys.MIGRATION)));
        if (!ofJob && pod.keepsName()) step.write(Write.withoutFinalizer(Kind.POD, pod, Keys.MIGRATION));
        else if ((ofJob || Placeholder.is(pod)) && !pod.terminating()) step.write(Write.deletion(Kind.POD, pod));
    }

    /** A copy is deleted only while the claim that it was taken from exists. A claim that is younger than the copy is another claim. */
    static void clear(Claim claim, Step step) {
        if (claim.terminating()) return;
        Matcher incoming = Pattern.compile("(.+)-[0-9a-f]{8}-incoming").matcher(claim.name());
        boolean copy = !claim.label(Keys.MIGRATION).isEmpty()
                && incoming.matches()
                && step.cluster()
                        .find(Kind.CLAIM, claim.namespace(), incoming.group(1))
                        .filter(original ->
                                !original.terminating() && !original.created().isAfter(claim.created()))
                        .isPresent();
        if (copy) {
            Disposal.protect(step, claim, Disposal.Known.NOTHING);
            step.write(Write.deletionIfUnchanged(Kind.CLAIM, claim));
            return;
        }
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations").putNull(Keys.MIGRATING).putNull(Keys.TOUCHED);
        if (!claim.label(Keys.MIGRATION).isEmpty())
            patch.withObject("/metadata/labels").putNull(Keys.MIGRATION).putNull(Keys.NO_BACKUP);
        step.write(Write.patchIfUnchanged(Kind.CLAIM, claim, patch));
    }
}
