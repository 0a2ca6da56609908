package io.steadyset.cli.command;

import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyTask;
import io.steadyset.api.Keys;
import io.steadyset.cli.output.Failure;
import io.steadyset.migration.copy.Copier;
import io.steadyset.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** What a migration's Job runs. The operator reads the last line of its log, and then its termination message. */
@Command(name = CopyTask.COMMAND, hidden = true)
final class CopyCommand extends PluginCommand {
    /** A copy may take days, but not stand still. */
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    @Parameters
    List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        if (!Files.isDirectory(Path.of(Keys.MOUNTS)))
            throw new Failure("this command is for the Jobs of a VolumeMigration");
        Copier copier = new Copier(Path.of(Keys.MOUNTS), program(), "0.0.0.0");
        CompletableFuture<CopyReport> copy = CompletableFuture.supplyAsync(
                () -> copier.run(CopyTask.parse(arguments)), task -> new Thread(task, "copier").start());
        long advances = -1;
        Instant printed = Instant.now();
        String certificate = "";
        Instant advanced = Instant.now();
        while (!copy.isDone() && Instant.now().isBefore(advanced.plus(PATIENCE))) {
            copy.copy()
                    .completeOnTimeout(copier.report(), 20, TimeUnit.MILLISECONDS)
                    .join();
            // The other Job is waiting for a certificate, so that is printed at once.
            if (Instant.now().isAfter(printed.plusSeconds(2))
                    || !copier.report().certificate.equals(certificate)) {
                printed = Instant.now();
                certificate = copier.report().certificate;
                screen().out().println(Json.text(copier.report()));
            }
            if (copier.advances() != advances) advanced = Instant.now();
            advances = copier.advances();
        }
        CopyReport report = copy.getNow(copier.report());
        if (!copy.isDone()) report.fault = CopyReport.Fault.NoProgress;
        Files.writeString(Path.of("/dev/termination-log"), Json.text(report));
        return report.done ? 0 : 1;
    }

    /** The binary; or java, with its own arguments. */
    private static List<String> program() {
        ProcessHandle.Info own = ProcessHandle.current().info();
        return Stream.concat(
                        own.command().stream(),
                        own.arguments().stream().flatMap(Stream::of).takeWhile(word -> !word.equals(CopyTask.COMMAND)))
                .toList();
    }
}
