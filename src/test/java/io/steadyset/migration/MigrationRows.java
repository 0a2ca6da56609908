package io.steadyset.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.MigrationStatus;
import io.steadyset.model.VolumeMigration;
import io.steadyset.step.Next;
import io.steadyset.tables.Transcript;
import java.util.Map;

/** Runs the parts of a migration for the tables. */
public final class MigrationRows {
    /** The phase that each section of the table is about; none for the time between two moves. */
    private static final Map<String, String> PHASES = Map.of(
            "CHECK",
            "",
            "COPY",
            "Copying",
            "STOP_POD",
            "Stopping",
            "SYNC",
            "Syncing",
            "SWAP",
            "Swapping",
            "START_POD",
            "Starting",
            "RETURN_POD",
            "Returning");

    private MigrationRows() {}

    public static Next run(String section, Transcript transcript) {
        Migration migration = new Migration(
                (VolumeMigration) transcript.given.stored(),
                (MigrationStatus) transcript.status(),
                transcript.given.set(),
                Means.withImage("copy:1"),
                transcript);
        if (section.equals("ALL")) return migration.advance();
        if (section.equals("INTERRUPT_MOVE")) return Interruption.run(migration);
        if (section.equals("EXPIRE_PREVIOUS")) return Expiry.run(migration);
        assertThat(migration.state().move == null ? "" : migration.move().phase.name())
                .isEqualTo(PHASES.get(section));
        return migration.runPhase();
    }
}
