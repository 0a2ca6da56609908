package io.steadyset.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.migration.MigrationPlan;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.model.Write;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "migrate",
        description =
                "Moves a StatefulSet's data to smaller volumes, another StorageClass, node or zone, one pod at a time. The old volumes stay.")
final class MigrateCommand extends PluginCommand {
    @Parameters(paramLabel = "NAME", converter = ResourceName.class, description = "A SteadySet or a StatefulSet.")
    String name = "";

    @Option(names = "--volume", paramLabel = "V", description = "The claim template. The default is all that differ.")
    @Nullable
    String volume;

    @Option(
            names = "--size",
            paramLabel = "S",
            description = "The size of the new volumes, and then of the claim template.")
    @Nullable
    String size;

    @Option(
            names = "--storage-class",
            paramLabel = "C",
            description = "The class of the new volumes, and then of the claim template.")
    @Nullable
    String storageClass;

    @Option(names = "--ordinal", paramLabel = "N", split = ",", description = "Only these members.")
    List<Integer> ordinals = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "SOURCE",
            description = "copy, the default; empty; or previous, the volume that was last moved out.")
    From from = From.copy;

    @Option(
            names = "--to-node",
            paramLabel = "NODE",
            description = "Move the volumes that cannot be mounted on this node.")
    @Nullable
    String toNode;

    @Option(
            names = "--to-zone",
            paramLabel = "ZONE",
            description = "Move the volumes that cannot be mounted in this zone.")
    @Nullable
    String toZone;

    @Option(
            names = "--off-node",
            paramLabel = "NODE",
            description = "Move the volumes that can be mounted only on this node.")
    @Nullable
    String offNode;

    @Option(
            names = "--copy-while-running",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "With false, all is copied with the pod down, for a driver that allows no second mount.")
    boolean copyWhileRunning = true;

    @Option(
            names = "--max-downtime",
            paramLabel = "TIME",
            description = "Stop no pod that would be down for longer, such as 60s.")
    @Nullable
    Duration maxDowntime;

    @Option(
            names = "--bandwidth",
            paramLabel = "BYTES",
            description = "Read at most this much in a second while the pod runs, such as 100Mi.")
    @Nullable
    String bandwidth;

    @Option(
            names = "--keep-previous",
            paramLabel = "TIME",
            description = "Delete each old volume after this long, such as 168h.")
    @Nullable
    Duration keepPrevious;

    @Option(names = "--run-as-root", description = "For files that the workload's own user cannot copy.")
    boolean runAsRoot;

    @Option(
            names = "--owner-paused",
            description = "For a StatefulSet with an owner reference: that owner has been paused.")
    boolean ownerPaused;

    @Option(names = "--dry-run", description = "Only show the plan.")
    boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    enum From {
        copy,
        empty,
        previous
    }

    @Override
    public Integer call() throws IOException {
        if (size != null) ResizeCommand.requireSize(size);
        if (from != From.copy && ordinals.isEmpty()) throw new Failure("--from " + from + " needs --ordinal");
        if (Stream.of(toNode, toZone, offNode).filter(Objects::nonNull).count() > 1)
            throw new Failure("give only one of --to-node, --to-zone and --off-node");
        Connection connection = connect();
        awaitEarlier(connection);
        LiveSet set = new LiveSet(connection.require(Kind.STATEFUL_SET, name).json());
        TemplateEdit edit = size == null && storageClass == null
                ? null
                : new TemplateEdit(
                        connection,
                        screen(),
                        set,
                        ResizeCommand.template(set, volume),
                        size,
                        storageClass,
                        ownerPaused);
        VolumeMigration request = VolumeMigration.of(
                set, name + "-migrate-" + UUID.randomUUID().toString().substring(0, 5), spec());
        connection.asUser().dryRun(Write.created(Kind.MIGRATION, request.json()));
        if (edit != null) edit.check();
        MigrationPlan plan = new MigrationPreview(connection, screen()).show(request, set);
        boolean edits = edit != null && !edit.isLive();
        if (edit != null)
            describe(edit, edits, MoveMarks.of(connection, edit.appliedTo(set), edit.template(), plan.items()), plan);
        if (dryRun || (plan.items().isEmpty() && !edits)) return 0;
        if (!yes && !confirms("Go ahead?")) throw new Failure("nothing was changed; answer y, or add --yes");
        if (!plan.items().isEmpty()) {
            request.json()
                    .withObject("/metadata/annotations")
                    .put(
                            Keys.CONFIRMED,
                            set.setSpec().claimTemplates().stream()
                                    .map(request::appliedTo)
                                    .map(MigrationPlan::wanted)
                                    .collect(Collectors.joining(",")));
            connection.write(Write.created(Kind.MIGRATION, request.json()));
            screen().line("Created VolumeMigration " + request.name()
                    + ". It goes on if you interrupt this; to stop it, delete it."
                    + (!edits ? "" : " After an interruption, run this command again to change the claim template."));
            new MigrationProgress(connection, screen(), plan).follow(request.name());
        }
        if (edit == null) return 0;
        edit.carryOut();
        if (edits)
            screen().line(
                            "Put the new claim template into the manifest or the chart's values too. Else the next apply gives new replicas the old one, and asks to grow smaller volumes back.");
        return 0;
    }

    /** What is left to move shows only once they have ended. */
    private void awaitEarlier(Connection connection) {
        for (Stored found : connection.list(Kind.MIGRATION, connection.namespace())) {
            VolumeMigration earlier = new VolumeMigration(found.json());
            if (!earlier.setName().equals(name) || earlier.finished()) continue;
            screen().line("VolumeMigration " + earlier.name() + " is under way, and "
                    + (dryRun ? "may change this plan." : "has to end first."));
            if (!dryRun) new MigrationProgress(connection, screen(), MigrationPlan.NONE).watch(earlier.name());
        }
    }

    private void describe(TemplateEdit edit, boolean edits, MoveMarks marks, MigrationPlan plan) {
        String when = plan.items().isEmpty()
                ? "The claim template changes"
                : "Once all have moved, the claim template changes too";
        if (edits)
            screen().line(when + "; no pod restarts for that."
                    + (edit.labels() ? " The StatefulSet is labelled " + Keys.ENABLED + "=true." : ""));
        if (!marks.growing().isEmpty())
            screen().line("The new claim template grows "
                    + Names.few(marks.growing().stream().map(Claim::name).toList())
                    + " in place, which cannot be undone.");
    }

    private ObjectNode spec() {
        ObjectNode spec = Json.object()
                .put(
                        "source",
                        from.name().substring(0, 1).toUpperCase(Locale.ROOT)
                                + from.name().substring(1))
                .put("allowRestarts", true)
                .put("runAsRoot", runAsRoot)
                .put("ownerPaused", ownerPaused);
        if (volume != null) spec.put("volume", volume);
        if (from != From.previous && size != null) spec.withObject("/to").put("size", size);
        if (from != From.previous && storageClass != null)
            spec.withObject("/to").put("storageClassName", storageClass);
        if (keepPrevious != null) spec.put("keepPrevious", text(keepPrevious));
        if (maxDowntime != null) spec.put("maxDowntime", text(maxDowntime));
        if (bandwidth != null) spec.put("bandwidth", bandwidth);
        if (!copyWhileRunning) spec.put("copyWhileRunning", false);
        if (toNode != null) spec.withObject("/placement").put("node", toNode);
        if (toZone != null) spec.withObject("/placement").put("zone", toZone);
        if (offNode != null) spec.withObject("/placement").put("offNode", offNode);
        Json.putUnlessEmpty(spec, "ordinals", Json.tree(new TreeSet<>(ordinals)));
        return spec;
    }

    private static String text(Duration time) {
        return time.toString().substring(2).toLowerCase(Locale.ROOT);
    }
}
