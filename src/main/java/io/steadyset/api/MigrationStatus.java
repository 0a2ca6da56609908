package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A VolumeMigration's status. */
@RegisterForReflection
public final class MigrationStatus extends StoppingStatus {
    /** The resource that this status was written for. It differs after a restore from a backup. */
    public @Nullable String uid;

    /** When the migration got its turn. */
    public @Nullable String startedAt;

    public @Nullable PlanStatus plan;
    public List<MigratedClaim> claims = List.of();
    public MigrationState migration = new MigrationState();

    @Override
    public Stream<OperationState> operations() {
        return Stream.ofNullable(migration.move);
    }

    @Override
    public @Nullable PlanStatus plan() {
        return plan;
    }
}
