package io.steadyset;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.testing.Programs;
import io.steadyset.testing.Tools;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgoHealthTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nil | Progressing
            {observedGeneration = -1} | Progressing
            {observedGeneration = 1, phase = 'Ready'} | Progressing
            {observedGeneration = 1, phase = 'Stalled'} | Progressing
            {observedGeneration = 2, phase = 'Ready'} | Healthy
            {observedGeneration = 2, phase = 'Progressing'} | Progressing
            {observedGeneration = 2, phase = 'Terminating'} | Progressing
            {observedGeneration = 2, phase = 'Paused'} | Suspended
            {observedGeneration = 2, phase = 'AwaitingApproval'} | Suspended
            {observedGeneration = 2, phase = 'Stalled', conditions = {{type = 'Stalled'}, {type = 'Ready', message = 'why'}}} | Degraded why
            """)
    void mapsTheStatusOfTheCurrentGeneration(String status, String expected) {
        String program =
                "obj = {metadata = {generation = 2}, status = %s} local health = dofile('src/main/kubernetes/argocd/health.lua') print(health.status .. ' ' .. health.message)";
        assertThat(Programs.run("", Tools.require("lua5.1", "lua"), "-e", program.formatted(status))
                        .orThrow())
                .startsWith(expected);
    }
}
