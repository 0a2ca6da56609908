package io.steadyset.cli;

import io.javaoperatorsdk.operator.Operator;
import io.quarkus.runtime.Quarkus;
import picocli.CommandLine.Command;

@Command(
        name = "operator",
        mixinStandardHelpOptions = true,
        versionProvider = RootCommand.Version.class,
        description = "Runs the operator, on the cluster in KUBECONFIG or the one that it is a pod of.")
final class OperatorCommand implements Runnable {
    private final Operator operator;

    OperatorCommand(Operator operator) {
        this.operator = operator;
    }

    @Override
    public void run() {
        operator.start();
        Quarkus.waitForExit();
        operator.stop();
    }
}
