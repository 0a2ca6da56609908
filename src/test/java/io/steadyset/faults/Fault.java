package io.steadyset.faults;

import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.ApiProxy.Fate;

/** What befalls one of the operator's writes. */
@SuppressWarnings("ImmutableEnumChecker") // A fate is a record of two primitives.
enum Fault {
    /** The write is stored, and the process is killed before it hears of that. */
    KILL(new Fate(true, 0)),
    /** The write is stored, but answered with a timeout. */
    LOST_ANSWER(new Fate(true, 504)),
    CONFLICT(new Fate(false, 409)),
    THROTTLED(new Fate(false, 429)),
    SERVER_ERROR(new Fate(false, 500)),
    /** As from an API server that has not loaded its roles yet. */
    UNAUTHORISED(new Fate(false, 403)),
    /** As by an admission policy: this write, and each like it or its dry run, until the test ends the fault. */
    REFUSED(Fate.DENY),
    /** From this write on the watches miss everything, and then expire. */
    EXPIRED_WATCH(Fate.PASS),
    /** The write is stored, and the API server is killed before it answers. */
    SERVER_RESTART(new Fate(true, 0));

    final Fate fate;

    Fault(Fate fate) {
        this.fate = fate;
    }

    /** A dry run can be refused like any write, but leaves nothing that a crash could interrupt. */
    boolean counts(ApiProxy.Request request) {
        // With the status refused, there is nowhere to say so.
        if (this == REFUSED && request.path().endsWith("/status")) return false;
        return request.writes() && !(request.dryRun() && fate.reachesServer());
    }

    /** Whether the operator gets no further until the test ends the fault. */
    boolean cutsOff() {
        return fate.code() == 0;
    }
}
