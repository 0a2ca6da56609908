package io.steadyset.operator;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Lets a few resources be worked on at a time, and the others in the order in which they came.
 *
 * <p>A set in the middle of a recreate replaces no pod that dies. With hundreds edited at once, each step
 * would wait behind all the others' in the SDK's queue, and in the controller manager's. So a recreate
 * keeps its turn between reconciles, and those that wait stand here, where they hold no thread.
 */
final class ConcurrencyLimit<K> {
    /** As many as there are threads for reconciles. */
    static final int AT_ONCE = 8;

    /** A recreate that is held up must not hold up the others for long. */
    private final Duration longest;

    private final Map<K, Instant> holders = new HashMap<>();
    private final Map<K, Runnable> line = new LinkedHashMap<>();
    private final InstantSource clock;

    ConcurrencyLimit(InstantSource clock, Duration longest) {
        this.longest = longest;
        this.clock = clock;
    }

    /** Whether it is this one's turn. If not, {@code call} is run once it is. */
    boolean take(K who, Runnable call) {
        Map<K, Runnable> admitted;
        synchronized (this) {
            if (holders.containsKey(who)) return true;
            line.put(who, call);
            admitted = admit();
        }
        boolean has = admitted.remove(who) != null;
        admitted.values().forEach(Runnable::run);
        return has;
    }

    /** Gives up the turn, or the place in line. */
    void leave(K who) {
        synchronized (this) {
            holders.remove(who);
            line.remove(who);
        }
        advance();
    }

    /** Passes on the turns that have lasted too long. */
    void advance() {
        admit().values().forEach(Runnable::run);
    }

    private synchronized Map<K, Runnable> admit() {
        Instant now = clock.instant();
        holders.values().removeIf(since -> now.isAfter(since.plus(longest)));
        Map<K, Runnable> admitted = new LinkedHashMap<>();
        line.entrySet().stream()
                .limit(AT_ONCE - holders.size())
                .forEach(next -> admitted.put(next.getKey(), next.getValue()));
        for (K next : admitted.keySet()) {
            line.remove(next);
            holders.put(next, now);
        }
        return admitted;
    }
}
