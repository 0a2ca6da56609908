package io.steadyset.operator;

import jakarta.inject.Singleton;
import java.time.Clock;

/** The one place that knows the system's clock. */
final class Clocks {
    @jakarta.enterprise.inject.Produces
    @Singleton
    Clock clock() {
        return Clock.systemUTC();
    }
}
