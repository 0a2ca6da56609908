package io.steadyset.cli.output;

/** Ends a command with one line on stderr and exit code 2. */
public final class Failure extends RuntimeException {
    public Failure(String message) {
        super(message, null, false, false);
    }
}
