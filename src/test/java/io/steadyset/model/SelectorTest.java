package io.steadyset.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "'' | true",
                "tier | true",
                "!tier | false",
                "!zone | true",
                "tier=gold | true",
                "tier == gold | true",
                "tier!=gold | false",
                "zone!=a | true",
                "tier in (gold, tin) | true",
                "tier notin (gold,tin) | false",
                "tier in (gold,tin),zone | false",
                "a.io/b=c, !zone | true",
                "empty= | true",
                "tier= | false"
            })
    void readsALabelSelectorAsKubectlWritesIt(String query, boolean matches) {
        assertThat(Selector.parse(query).matches(Map.of("tier", "gold", "a.io/b", "c", "empty", "")))
                .isEqualTo(matches);
    }
}
