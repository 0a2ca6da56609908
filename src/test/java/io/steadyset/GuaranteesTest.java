package io.steadyset;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GuaranteesTest {
    @Test
    void everyTestThatThePageNamesExists() throws IOException {
        Map<String, Path> sources;
        try (Stream<Path> files = Files.walk(Path.of("src/test/java"))) {
            sources = files.filter(Files::isRegularFile)
                    .collect(Collectors.toMap(file -> file.getFileName().toString(), file -> file));
        }
        assertThat(Pattern.compile("`(\\w+(?:IT|Test))\\.(\\w+)`")
                        .matcher(Files.readString(Path.of("docs/guarantees.md")))
                        .results())
                .isNotEmpty()
                .allSatisfy(test -> assertThat(sources.get(test.group(1) + ".java"))
                        .content()
                        .contains("void " + test.group(2) + "("));
    }
}
