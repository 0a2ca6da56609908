package io.steadyset.cli.command;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Status;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.cli.output.Screen;
import io.steadyset.model.ApiError;
import io.steadyset.model.Names;
import io.steadyset.model.Resource;
import io.steadyset.model.Stored;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What every plugin command has: kubectl's flags, a screen, and a way to wait. */
abstract class PluginCommand implements java.util.concurrent.Callable<Integer> {
    @CommandLine.Spec
    CommandLine.Model.@Nullable CommandSpec command;

    Screen screen() {
        return new Screen(requireNonNull(command).commandLine().getOut());
    }

    /** On standard error. */
    void warn(String text) {
        requireNonNull(command).commandLine().getErr().println("warning: " + Names.printable(text));
    }

    /** Asks on standard input. No answer means no. */
    boolean confirms(String question) throws IOException {
        screen().text(Names.printable(question) + " [y/N] ");
        String answer = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }

    RootCommand root() {
        return (RootCommand) requireNonNull(command).root().userObject();
    }

    Connection connect() {
        return Connection.open(root().kubeconfig, root().context, root().namespace);
    }

    /** Empty for a StatefulSet. */
    static Status statusOf(Stored resource) {
        return Resource.of(resource).map(Resource::readStatus).orElseGet(Status::new);
    }

    /** Asks twice a second until the answer is yes. An object that changed under the asking is asked about again. */
    static void await(String what, Duration timeout, BooleanSupplier done) {
        Instant end = Instant.now().plus(timeout);
        while (true) {
            try {
                if (done.getAsBoolean()) return;
            } catch (ApiError e) {
                if (!e.outdated()) throw e;
            }
            if (Instant.now().isAfter(end)) throw new Failure("timed out waiting for " + what);
            java.util.concurrent.locks.LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500));
        }
    }
}
