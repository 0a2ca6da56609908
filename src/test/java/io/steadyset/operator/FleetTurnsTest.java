package io.steadyset.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FleetTurnsTest {
    private Instant now = Instant.EPOCH;
    private final List<String> woken = new ArrayList<>();
    private final FleetTurns turns = new FleetTurns(2, () -> now);

    private boolean take(String resource, boolean begun) {
        return turns.take(resource, resource.charAt(0), begun, () -> woken.add(resource));
    }

    @Test
    void workThatHasBegunGoesFirstAfterAStart() {
        turns.noteRunning();
        assertThat(List.of(take("a", false), take("b", true), take("c", true), take("d", true)))
                .containsExactly(false, true, true, true);
        now = now.plusSeconds(60);
        turns.leave("b");
        assertThat(take("a", false)).isFalse();
        turns.leave("c");
        assertThat(woken).containsExactly("a");
        assertThat(take("a", false)).isTrue();
    }

    @Test
    void setsGoInTheirOrderAndTheResourcesOfOneShareItsTurn() {
        turns.noteRunning();
        now = now.plusSeconds(60);
        assertThat(Stream.of("a", "b", "c", "d", "a2").map(resource -> take(resource, false)))
                .containsExactly(true, true, false, false, true);
        turns.leave("a");
        assertThat(take("c", false)).isFalse();
        turns.leave("a2");
        assertThat(List.of(take("d", false), take("c", false))).containsExactly(false, true);
    }
}
