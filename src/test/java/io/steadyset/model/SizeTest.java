package io.steadyset.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizeTest {

    @ParameterizedTest
    @CsvSource({
        "1024Gi, 1099511627776",
        "1Ti, 1099511627776",
        "6G, 6000000000",
        "0.2Ti, 219902325555.2",
        "219902325555200m, 219902325555.2",
        "1073741824, 1073741824",
        "1e9, 1000000000",
        "1E9, 1000000000",
        "1E, 1000000000000000000",
        "7Ei, 8070450532247928832",
        "12k, 12000",
        "1500u, 0.0015",
        "100e6, 100000000"
    })
    void readsAQuantityExactly(String text, BigDecimal amount) {
        assertThat(Size.of(text).amount()).isEqualByComparingTo(amount);
    }
}
