package io.steadyset.cli.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.cli.output.Yaml11;
import io.steadyset.testing.Manifests;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestFileTest {
    private static final String CLEAN = "apiVersion: v1\nkind: A\ndata:\n  a: {x: é}\n  b: {x: é}\n";

    private static List<ObjectNode> read(byte[] content) {
        return ManifestFile.parse("f.yaml", content).stream()
                .map(ManifestFile.Document::json)
                .toList();
    }

    private static List<ObjectNode> read(String text) {
        return read(text.getBytes(StandardCharsets.UTF_8));
    }

    static List<String> sameAsClean() {
        return List.of(
                CLEAN.replace("\n", "\r\n"),
                "\uFEFF" + CLEAN,
                "---\n# note\n---\n" + CLEAN + "...\n---\n",
                CLEAN.replace("kind: A", "kind: A  # note"),
                "apiVersion: v1\nkind: A\ndata:\n  a: &one {x: é}\n  b: {<<: *one}",
                "{apiVersion: v1, kind: List, items: [" + Manifests.yaml(CLEAN) + "]}",
                Manifests.yaml(CLEAN).toPrettyString().replace("  ", "\t").replace("é", "\\u00e9"));
    }

    @ParameterizedTest
    @MethodSource
    void sameAsClean(String text) {
        assertThat(read(text)).containsExactly(Manifests.yaml(CLEAN));
    }

    @Test
    void readsUtf16() {
        assertThat(read(CLEAN.getBytes(StandardCharsets.UTF_16))).isEqualTo(read(CLEAN));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0644 | 420",
                "0o644 | 420",
                "y | true",
                "off | false",
                "2024-01-02 | \"2024-01-02\"",
                "1:30 | \"1:30\"",
                "0.5 | 0.5",
                "1.2.3 | \"1.2.3\"",
                "500m | \"500m\""
            })
    void readsScalarsAsKubernetesDoes(String written, String json) {
        assertThat(read(CLEAN + "value: " + written).get(0).path("value").toString())
                .isEqualTo(json);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "y",
                "no",
                "0644",
                "08",
                "1e3",
                "0o7",
                "1.10",
                "null",
                "",
                " x",
                "a: b",
                "two\nlines\n",
                "\u001b[31m",
                "2024-01-02"
            })
    void writesTextThatReadsBackAsText(String text) {
        ObjectNode object = Manifests.yaml(CLEAN).put("value", text);
        assertThat(read(Yaml11.write(object))).containsExactly(object);
    }

    @Test
    void namesTheFileTheLineAndTheCause() {
        assertThatThrownBy(() -> read(CLEAN + "kind: B")).hasMessageContainingAll("f.yaml:6", "duplicate key kind");
        assertThatThrownBy(() -> read(CLEAN + "\tc: d")).hasMessageContainingAll("f.yaml:6", "TAB");
        assertThatThrownBy(() -> read(CLEAN + "---\nname: x"))
                .hasMessageContainingAll("f.yaml:7", "apiVersion and kind");
        assertThatThrownBy(() -> read(CLEAN.getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("not UTF-8");
    }

    @Test
    void refusesWhatIsPastTheLimits() {
        assertThatThrownBy(() -> read(new byte[17 << 20])).hasMessageContaining("16 MiB");
        assertThatThrownBy(() -> read("- a\n".repeat(3_000_000))).hasMessageContaining("150000 values");
        assertThatThrownBy(() -> read("a: " + "x".repeat(15 << 20))).hasMessageContaining("1.5 MiB");
        assertThatThrownBy(() -> read("a: &a " + "x".repeat(100_000) + "\nb: [" + "*a,".repeat(20_000) + "]"))
                .hasMessageContainingAll("aliases", "16 MiB");
        assertThatThrownBy(() -> read("[".repeat(5000))).hasMessageContaining("100");
        assertThatThrownBy(() -> read("a: &a [*a]")).hasMessageContaining("100 levels");
        String laughs = IntStream.range(1, 12)
                .mapToObj(level -> "a" + level + ": &a" + level + " [" + ("*a" + (level - 1) + ",").repeat(9) + "]\n")
                .collect(Collectors.joining());
        assertThatThrownBy(() -> read("a0: &a0 x\n" + laughs)).hasMessageContaining("aliases");
    }
}
