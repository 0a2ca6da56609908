package io.steadyset.cli.command;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.MigratedClaim;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.MigrationStatus;
import io.steadyset.api.PlanStatus;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.cli.output.Screen;
import io.steadyset.migration.MigrationPlan;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.model.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Help.Ansi;

/** Follows a migration to its end: on a terminal with a bar for each claim, else with a line for each change. */
final class MigrationProgress {
    private static final int BAR = 20;

    /** More rows than this could not be redrawn on a small terminal. */
    private static final int MOST_ROWS = 12;

    /** Their messages would only repeat the lines about the claims. */
    private static final Set<Activity> SHOWN_BY_CLAIMS = Set.of(
            Activity.Applying,
            Activity.Checking,
            Activity.Copying,
            Activity.Syncing,
            Activity.Swapping,
            Activity.Starting,
            Activity.Returning,
            Activity.Failed,
            Activity.AwaitingApproval);

    private final Connection connection;
    private final Screen screen;
    private final MigrationPlan agreed;

    private final Map<String, String> shown = new HashMap<>();
    private int rowsDrawn;

    MigrationProgress(Connection connection, Screen screen, MigrationPlan agreed) {
        this.connection = connection;
        this.screen = screen;
        this.agreed = agreed;
    }

    void follow(String name) {
        PluginCommand.await("", Duration.ofDays(365), () -> {
            VolumeMigration migration = new VolumeMigration(connection
                    .find(Kind.MIGRATION, name)
                    .orElseThrow(() -> new Failure("VolumeMigration " + name
                            + " was deleted. A member whose swap had not begun is back on its old volume"))
                    .json());
            MigrationStatus status = migration.readStatus();
            show(status.claims, migration.anyCondition("Ready"), migration.finished());
            if (migration.isTrue("Failed"))
                throw new Failure(migration.condition("Failed").path("message").asText());
            if (ApproveCommand.awaits(migration)) approve(migration, requireNonNull(status.plan));
            return migration.isTrue("Complete");
        });
        sumUp(new VolumeMigration(connection.require(Kind.MIGRATION, name).json()));
    }

    private void sumUp(VolumeMigration request) {
        List<String> previous = request.readStatus().claims.stream()
                .map(claim -> claim.previous)
                .toList();
        screen.verdict("Moved " + Names.count(previous.size(), "claim") + ".", true);
        if (previous.isEmpty()) return;

        screen.line(
                request.keepPrevious().isPresent()
                        ? "The old volumes are deleted after "
                                + request.readSpec().keepPrevious() + ". To free them sooner:"
                        : request.source() == MigrationSpec.Source.Copy
                                ? "Once you trust the new volumes, free the old ones:"
                                : "The volumes that were moved out have data that the pods no longer see. If you do not need it:");
        previous.forEach(claim -> screen.line("  kubectl delete pvc -n " + connection.namespace() + " " + claim));
    }

    /** Follows a migration that this command has not made. The migration may fail or be deleted, and is not approved here. */
    void watch(String name) {
        PluginCommand.await(
                "",
                Duration.ofDays(365),
                () -> connection
                        .find(Kind.MIGRATION, name)
                        .map(migration -> {
                            boolean ended = new VolumeMigration(migration.json()).finished();
                            show(
                                    new VolumeMigration(migration.json()).readStatus().claims,
                                    migration.anyCondition("Ready"),
                                    ended);
                            if (ApproveCommand.awaits(migration))
                                throw new Failure(
                                        "it waits for approval; approve or delete VolumeMigration " + name + " first");
                            if (migration.isTrue("Complete")) sumUp(new VolumeMigration(migration.json()));
                            return ended;
                        })
                        .orElse(true));
    }

    /** The user has said yes to the plan that was shown, and to no other. */
    private void approve(Stored migration, PlanStatus plan) {
        // The notes are left out of the comparison, since they depend on what the user and the operator may read.
        if (!agreed.changes().stream()
                .map(change -> change.explained(""))
                .toList()
                .containsAll(plan.changes().stream()
                        .map(change -> change.explained(""))
                        .toList()))
            throw new Failure("the plan has changed; see it with: kubectl steadyset approve -n " + migration.namespace()
                    + " " + migration.name());
        connection.write(Write.annotation(Kind.MIGRATION, migration, Keys.APPROVE, plan.id()));
    }

    private void show(List<MigratedClaim> claims, JsonNode ready, boolean ended) {
        String message = ended ? "" : ready.path("message").asText();
        if (!Ansi.AUTO.enabled()) {
            for (MigratedClaim claim : claims) {
                String key = claim.state + " " + 10 * claim.bytesCopied / Math.max(1, claim.bytesTotal);
                String figures = figures(claim);
                if (!key.equals(shown.put(claim.name, key)))
                    screen.line(claim.name + ": " + claim.state + (figures.isEmpty() ? "" : ", " + figures));
            }
            boolean lasts = !message.isEmpty()
                    && SHOWN_BY_CLAIMS.stream()
                            .noneMatch(activity ->
                                    activity.name().equals(ready.path("reason").asText()));
            if (lasts && !message.equals(shown.put("", message))) screen.line(message);
            return;
        }
        long done = claims.stream()
                .filter(claim -> claim.state == MigratedClaim.State.Done)
                .count();
        List<List<String>> rows = claims.stream()
                .skip(Math.max(0, Math.min(done - 1, claims.size() - MOST_ROWS)))
                .limit(MOST_ROWS)
                .map(claim -> List.of(claim.name, bar(claim), claim.state.name(), figures(claim)))
                .toList();
        List<String> lines = new ArrayList<>(rows.isEmpty() ? List.of() : Screen.table(rows));
        lines.add(message);
        rowsDrawn = screen.redraw(rowsDrawn, lines);
    }

    private static String bar(MigratedClaim claim) {
        int filled = claim.state == MigratedClaim.State.Done
                ? BAR
                : (int) Math.min(BAR, BAR * claim.bytesCopied / Math.max(1, claim.bytesTotal));
        return "[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "]";
    }

    private String figures(MigratedClaim claim) {
        if (claim.secondsDown != null)
            return (claim.bytesTotal == 0 ? "" : Names.bytes(claim.bytesTotal) + ", ") + "down for " + claim.secondsDown
                    + "s";
        if (claim.state != MigratedClaim.State.Copying
                && claim.state != MigratedClaim.State.Pending
                && claim.secondsLeft == null
                && claim.estimatedSecondsDown != null)
            return "down for about " + Names.seconds(claim.estimatedSecondsDown);
        if (claim.bytesTotal == 0) return "";
        return Names.bytes(claim.bytesCopied) + " of " + Names.bytes(claim.bytesTotal)
                + (claim.secondsLeft == null ? "" : ", " + Names.seconds(claim.secondsLeft) + " left");
    }
}
