package io.steadyset.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConcurrencyLimitTest {
    private final List<Integer> called = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private final ConcurrencyLimit<Integer> limit = new ConcurrencyLimit<>(() -> now, Duration.ofSeconds(10));

    @BeforeEach
    void takeEveryTurn() {
        assertThat(IntStream.range(0, ConcurrencyLimit.AT_ONCE).boxed().toList())
                .allMatch(this::take);
    }

    private boolean take(int who) {
        return limit.take(who, () -> called.add(who));
    }

    @Test
    void callsThoseThatWaitInTheOrderInWhichTheyFirstCame() {
        assertThat(List.of(100, 101, 100, 102)).noneMatch(this::take);
        assertThat(take(0)).isTrue();
        assertThat(called).isEmpty();

        limit.leave(0);
        assertThat(List.of(0, 101)).noneMatch(this::take);
        assertThat(take(100)).isTrue();
        List.of(1, 2, 3).forEach(limit::leave);
        assertThat(called).containsExactly(100, 101, 102, 0);
    }

    @Test
    void keepsNoTurnForOneThatHasGone() {
        List.of(100, 101, 102).forEach(this::take);
        limit.leave(100);
        limit.leave(0);
        limit.leave(101);
        assertThat(called).containsExactly(101, 102);
    }

    @Test
    void passesOnATurnThatLastsTooLongHoweverOftenItsHolderAsks() {
        take(100);
        now = now.plusSeconds(10);
        IntStream.range(0, ConcurrencyLimit.AT_ONCE).forEach(this::take);
        limit.advance();
        assertThat(called).isEmpty();

        now = now.plusSeconds(1);
        limit.advance();
        assertThat(called).containsExactly(100);
    }
}
