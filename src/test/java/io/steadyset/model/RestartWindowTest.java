package io.steadyset.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.RestartOptions;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestartWindowTest {
    /** In 2030, Berlin's clocks go from 02:00 to 03:00 on 31 March, and from 03:00 back to 02:00 on 27 October. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    0 1 * * 1-4 | 4h  | 2030-01-06T23:59:59Z | 2030-01-07 01:00
    0 1 * * 1-4 | 4h  | 2030-01-07T00:00:00Z | open
    0 1 * * 1-4 | 4h  | 2030-01-07T03:59:59Z | open
    0 1 * * 1-4 | 4h  | 2030-01-07T04:00:00Z | 2030-01-08 01:00
    0 1 * * MON | 4h  | 2030-01-10T04:00:00Z | 2030-01-14 01:00
    0 23 * * 0  | 3h  | 2030-01-07T00:30:00Z | open
    0 4 * * *   | 1h  | 2030-03-30T03:30:00Z | open
    0 4 * * *   | 1h  | 2030-03-31T01:59:59Z | 2030-03-31 04:00
    0 4 * * *   | 1h  | 2030-03-31T02:00:00Z | open
    0 4 * * *   | 1h  | 2030-03-31T03:00:00Z | 2030-04-01 04:00
    0 1 * * *   | 4h  | 2030-03-31T03:59:59Z | open
    30 2 * * *  | 1h  | 2030-03-31T01:30:00Z | 2030-04-01 02:30
    0 4 * * *   | 1h  | 2030-10-27T02:30:00Z | 2030-10-27 04:00
    0 4 * * *   | 1h  | 2030-10-27T03:30:00Z | open
    30 2 * * *  | 20m | 2030-10-27T00:35:00Z | open
    30 2 * * *  | 20m | 2030-10-27T02:00:00Z | 2030-10-28 02:30
    """)
    void goesByTheClocksOfItsZone(String schedule, String duration, Instant now, String expected) {
        assertThat(new RestartWindow(new RestartOptions.Window(schedule, duration, "Europe/Berlin"))
                        .opensAfter(now)
                        .map(RestartWindow::text)
                        .orElse("open"))
                .isEqualTo(expected.equals("open") ? expected : expected + " Europe/Berlin");
    }
}
