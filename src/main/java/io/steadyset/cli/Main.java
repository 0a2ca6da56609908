package io.steadyset.cli;

import static java.util.Objects.requireNonNullElse;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import io.steadyset.api.Options;
import io.steadyset.cli.command.CompletionCommand;
import io.steadyset.cli.command.RootCommand;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.migration.copy.Relay;
import io.steadyset.model.ApiError;
import io.steadyset.model.Names;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;

/** Only the operator opens a port and logs, and Quarkus must know that before it starts. */
@QuarkusMain
public final class Main implements QuarkusApplication {
    private static final int ERROR = 2;

    private final CommandLine.IFactory factory;

    Main(CommandLine.IFactory factory) {
        this.factory = factory;
    }

    public static void main(String... args) throws IOException {
        if (args.length > 3 && args[0].equals(Relay.COMMAND)) {
            Relay.main(args);
            return;
        }
        if (!List.of(args).equals(List.of("operator"))) {
            System.setProperty("quarkus.http.host-enabled", "false");
            System.setProperty("quarkus.log.console.enabled", "false");
            Connection.postpone();
        }
        Quarkus.run(Main.class, args);
    }

    @Override
    public int run(String... args) {
        CommandLine program = new CommandLine(RootCommand.class, factory)
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, Main::duration)
                .setOut(new PrintWriter(System.out, true, StandardCharsets.UTF_8))
                .setErr(new PrintWriter(System.err, true, StandardCharsets.UTF_8))
                .setParameterExceptionHandler((mistake, all) -> fail(
                        mistake.getCommandLine(),
                        mistake.getMessage() + ". See: "
                                + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help"))
                .setExecutionExceptionHandler((fault, command, parsed) -> fail(command, explain(fault)));
        if (args.length == 0 || !args[0].equals("__complete")) return program.execute(args);
        CompletionCommand.complete(program, Arrays.copyOfRange(args, 1, args.length));
        return 0;
    }

    private static Duration duration(String text) {
        try {
            return Options.duration(text);
        } catch (java.time.format.DateTimeParseException e) {
            throw new CommandLine.TypeConversionException(text + " is not a time; write it like 90s, 30m or 168h");
        }
    }

    private static String explain(Exception fault) {
        if (fault instanceof ApiError e && e.code() == 0) return "cannot reach the API server: " + e.brief();
        if (fault instanceof ApiError e && e.noSuchPath()) return "SteadySet is not installed on this cluster";
        return requireNonNullElse(fault.getMessage(), fault.toString());
    }

    private static int fail(CommandLine command, String message) {
        command.getErr().println("error: " + Names.printable(message));
        return ERROR;
    }
}
