package io.steadyset.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Target;
import io.steadyset.plan.MigrationPlan;
import io.steadyset.plan.MigrationRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "migrate",
        description =
                "Moves a StatefulSet's data to smaller volumes or another StorageClass, one pod at a time. The old volumes stay.")
final class MigrateCommand extends PluginCommand {
    @Parameters(paramLabel = "NAME", converter = ResourceName.class, description = "A SteadySet or a StatefulSet.")
    String name = "";

    @Option(names = "--volume", paramLabel = "V", description = "The claim template. The default is all that differ.")
    @Nullable
    String volume;

    @Option(names = "--size", paramLabel = "S", description = "First give the claim template this size.")
    @Nullable
    String size;

    @Option(names = "--storage-class", paramLabel = "C", description = "First give the claim template this class.")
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
        Connection connection = connect();
        LiveSet set = new LiveSet(connection.require(Kind.STATEFUL_SET, name).json());
        MigrationRequest request = MigrationRequest.of(
                set, name + "-migrate-" + UUID.randomUUID().toString().substring(0, 5), spec());
        connection.asUser().dryRun(Target.created(Kind.MIGRATION, request.json()));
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
        MigrationPreview preview = new MigrationPreview(connection, screen());
        LiveSet edited = edit == null ? set : edit.appliedTo(set);
        MigrationPlan plan = preview.show(request, edited);
        MoveMarks marks = edit == null ? null : MoveMarks.of(connection, edited, edit.template(), plan);
        if (marks != null && !marks.growing().isEmpty())
            screen().line("The new claim template grows "
                    + Names.few(marks.growing().stream().map(Claim::name).toList())
                    + " in place, which cannot be undone.");
        if (edit != null && set.label(Keys.OWNER).isEmpty())
            screen().line("The StatefulSet is first recreated around its pods with the new claim template"
                    + (edit.labels() ? ", and labelled " + Keys.ENABLED + "=true." : "."));
        if (dryRun || (plan.items().isEmpty() && edit == null)) return 0;
        if (!yes && !confirmed()) throw new Failure("nothing was changed; answer y, or add --yes");

        if (edit != null && marks != null) edit.carryOut(marks);
        if (!plan.items().isEmpty()) {
            connection.write(Target.created(Kind.MIGRATION, request.json()));
            screen().line("Created VolumeMigration " + request.name()
                    + ". It goes on if you interrupt this; to stop it, delete it.");
            new MigrationProgress(connection, screen(), plan).follow(request.name());
        }
        if (edit != null)
            screen().line(
                            "Put the new claim template into the manifest or the chart's values too. Else the next apply gives new replicas the old one, and asks to grow smaller volumes back.");
        return 0;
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
        if (keepPrevious != null)
            spec.put("keepPrevious", keepPrevious.toString().substring(2).toLowerCase(Locale.ROOT));
        Json.putUnlessEmpty(spec, "ordinals", Json.tree(new TreeSet<>(ordinals)));
        return spec;
    }

    private boolean confirmed() throws IOException {
        screen().out().print("Go ahead? [y/N] ");
        screen().out().flush();
        String answer = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }
}
