package io.steadyset.cli.command;

import io.steadyset.api.DrainStatus;
import io.steadyset.api.Keys;
import io.steadyset.api.Move;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.SetStatus;
import io.steadyset.api.Status;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Screen;
import io.steadyset.kube.Writer;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ownership;
import io.steadyset.model.SetName;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Removes one resource and leaves its StatefulSet running, whether or not the operator is there to do its part. */
record Release(Connection connection, LocalFinish finish, Screen screen, boolean dryRun) {
    /** A live operator goes first: it can cancel a drain, and it keeps the counters. */
    private static final Duration HEAD_START = Duration.ofSeconds(2);

    /** As long as an admission webhook may hold one of its writes, by default. */
    private static final Duration LONG_HEAD_START = Duration.ofSeconds(10);

    void of(Kind kind, Stored resource) {
        String title = kind.title() + " " + resource.namespace() + "/" + resource.name();
        Status status = PluginCommand.statusOf(resource);
        if (dryRun) {
            screen.line("Would remove " + title + " and leave its StatefulSet running"
                    + (status.operations()
                                    .anyMatch(
                                            operation -> operation instanceof RecreationStatus && operation.committed())
                            ? ", after finishing its recreate."
                            : status.operations().anyMatch(Move.class::isInstance)
                                    ? ", after finishing or taking back its move."
                                    : "."));
            return;
        }
        try {
            if (kind == Kind.STEADY_SET)
                connection.patch(
                        kind, resource, Json.object().set("spec", Json.object().put("deletionPolicy", "Orphan")));
            new Writer(connection.api())
                    .write(new Write.Absent(kind, resource, kind == Kind.STEADY_SET ? "Orphan" : "Background", false));
        } catch (ApiError e) {
            // The operator removes an automatic change by itself, once nothing is pending.
            if (e.code() != 404
                    || connection
                            .api()
                            .get(kind, resource.namespace(), resource.name())
                            .isPresent()) throw e;
        }

        Instant ourTurn = Instant.now()
                .plus(drain(resource).isPresent() || mayBeGainingASet(resource) ? LONG_HEAD_START : HEAD_START);
        PluginCommand.await(title + " to go", Duration.ofMinutes(12), () -> {
            Stored now = connection
                    .api()
                    .get(kind, resource.namespace(), resource.name())
                    .map(Stored.Any::new)
                    .filter(found -> found.uid().equals(resource.uid()))
                    .orElse(null);
            if (now == null || !now.finalizers().contains(Keys.FINALIZER)) return true;
            if (Instant.now().isBefore(ourTurn)) return false;
            drain(now)
                    .ifPresent(drain -> screen.verdict(
                            "The drain of " + drain.pod() + " could not be cancelled; do that by hand.", false));
            return finish.step(connection.cluster(), kind, now).settled();
        });
        screen.line("Removed " + title
                + switch (kind) {
                    case MIGRATION -> "; the old volumes stay.";
                    case POLICY -> "; Kubernetes replaces the pods of its sets again.";
                    case AUTOSCALER -> "; the claims keep their sizes.";
                    default -> "; its StatefulSet goes on as a plain one.";
                });
    }

    /** A create or a takeover that is in flight would land after our hand-back, which finds nothing to write. */
    private boolean mayBeGainingASet(Stored resource) {
        if (!(PluginCommand.statusOf(resource) instanceof SteadySetStatus status) || status.recreation != null)
            return false;
        LiveSet set = connection.observer().set(SetName.of(resource));
        return set == null || !Ownership.owns(resource, set);
    }

    private static Optional<DrainStatus> drain(Stored resource) {
        return Optional.ofNullable(PluginCommand.statusOf(resource) instanceof SetStatus status ? status.drain : null);
    }
}
