package io.steadyset.controller;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private final List<Integer> called = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private final Turns<Integer> turns = new Turns<>(() -> now);

    @BeforeEach
    void takeEveryTurn() {
        assertThat(IntStream.range(0, Turns.AT_ONCE).boxed().toList()).allMatch(this::take);
    }

    private boolean take(int who) {
        return turns.take(who, () -> called.add(who));
    }

    @Test
    void callsThoseThatWaitInTheOrderInWhichTheyFirstCame() {
        assertThat(List.of(100, 101, 100, 102)).noneMatch(this::take);
        assertThat(take(0)).isTrue();
        assertThat(called).isEmpty();

        turns.leave(0);
        assertThat(List.of(0, 101)).noneMatch(this::take);
        assertThat(take(100)).isTrue();
        List.of(1, 2, 3).forEach(turns::leave);
        assertThat(called).containsExactly(100, 101, 102, 0);
    }

    @Test
    void keepsNoTurnForOneThatHasGone() {
        List.of(100, 101, 102).forEach(this::take);
        turns.leave(100);
        turns.leave(0);
        turns.leave(101);
        assertThat(called).containsExactly(101, 102);
    }

    @Test
    void passesOnATurnThatLastsTooLongHoweverOftenItsHolderAsks() {
        take(100);
        now = now.plus(Turns.LONGEST);
        IntStream.range(0, Turns.AT_ONCE).forEach(this::take);
        turns.advance();
        assertThat(called).isEmpty();

        now = now.plusSeconds(1);
        turns.advance();
        assertThat(called).containsExactly(100);
    }
}
