package io.steadyset.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.main.QuarkusMainLauncher;
import io.quarkus.test.junit.main.QuarkusMainTest;
import org.junit.jupiter.api.Test;

@QuarkusMainTest
class CommandLineTest {

    @Test
    void printsHelpWithNoArgumentsAndNoCluster(QuarkusMainLauncher launcher) {
        var result = launcher.launch();
        assertThat(result.exitCode()).isZero();
        assertThat(result.getOutput()).contains("Usage: kubectl steadyset", "operator");
    }

    @Test
    void refusesAnUnknownCommand(QuarkusMainLauncher launcher) {
        var result = launcher.launch("operater");
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.getErrorOutput()).contains("operater");
    }
}
